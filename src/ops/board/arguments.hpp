// The arguments that the operations on tasks, facts and the board share, and who acts in them.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "base/text.hpp"
#include "board/board.hpp"
#include "ops/context/context.hpp"
#include "ops/core/binding.hpp"

namespace annals::ops {

struct RunArguments {
  std::optional<std::string> run;
  bool no_run = false;
};

// For an operation that adds a row.
inline constexpr auto run_parameter = option<&RunArguments::run>(
    "run", "RUN", "a label that groups one piece of work (default: the agent's session)");

inline constexpr auto no_run_parameter =
    flag<&RunArguments::no_run>("no-run", "give it no run label");

// For one that chooses rows.
inline constexpr auto only_run_parameter = option<&RunArguments::run>(
    "run", "RUN", "only rows with this run label, usually an agent's session id");

inline constexpr auto only_no_run_parameter =
    flag<&RunArguments::no_run>("no-run", "only rows without a run label");

// --actor, else ANNALS_ACTOR, else the calling agent's session, else the system's user.
[[nodiscard]] board::Actor actor_of(Context& context);

// The run of a new row; empty for none.
[[nodiscard]] std::string run_of(Context& context, const RunArguments& arguments);
// Nothing: rows of any run. Empty: rows without one.
[[nodiscard]] std::optional<std::string> only_run(const RunArguments& arguments);

// Zero if it is not given. Throws `not_found` for an id of zero, which the board takes for "none".
[[nodiscard]] std::int64_t row_id(std::optional<std::int64_t> given);

// The place in `names` of the value of the option `name`. Throws `usage` for any other value.
template <class Choice>
[[nodiscard]] Choice choice_of(const std::optional<std::string>& value, std::string_view name,
                               std::span<const std::string_view> names, Choice otherwise) {
  if (!value) return otherwise;
  const auto found = std::ranges::find(names, to_lower(*value));
  if (found != names.end()) return static_cast<Choice>(found - names.begin());
  throw Error(ErrorCode::usage, fmt::format("there is no {} \"{}\"", name, *value),
              fmt::format("--{} takes {}", name, fmt::join(names, ", ")));
}

}  // namespace annals::ops
