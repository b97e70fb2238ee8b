// The parameters that the board's operations share. Private to src/api.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <span>
#include <string>

#include "api/operation_rows.hpp"
#include "base/text.hpp"

namespace annals::api {

inline constexpr Parameter task_id_parameter{"id", Type::count, "ID", "the task's number",
                                             Use::required};
inline constexpr Parameter run_parameter{
    "run", Type::text, "RUN", "the effort that this is part of (default: the agent's session)"};
inline constexpr Parameter no_run_parameter{"no-run", Type::flag, "", "part of no run"};
inline constexpr Parameter only_run_parameter{"run", Type::text, "RUN", "only rows of this run"};
inline constexpr Parameter only_no_run_parameter{"no-run", Type::flag, "",
                                                 "only rows without a run"};

[[nodiscard]] board::Actor actor_of(Context& context, const Arguments& arguments);

// Of a new row.
[[nodiscard]] std::string run_of(Context& context, const Arguments& arguments);

// Nothing: rows of any run.
[[nodiscard]] std::optional<std::string> only_run(const Arguments& arguments);

// Zero if it is not given. Throws `not_found` for an id of zero.
[[nodiscard]] std::int64_t id_in(const Arguments& arguments, std::string_view name);

// The place of the argument's value in `names`. Throws `usage` for any other.
template <class Choice>
[[nodiscard]] Choice choice_of(const Arguments& arguments, std::string_view name,
                               std::span<const std::string_view> names, Choice otherwise) {
  if (!arguments.has(name)) return otherwise;
  const auto found = std::ranges::find(names, to_lower(arguments.text(name)));
  if (found != names.end()) return static_cast<Choice>(found - names.begin());
  throw Error(ErrorCode::usage, fmt::format("there is no {} \"{}\"", name, arguments.text(name)),
              fmt::format("--{} takes {}", name, fmt::join(names, ", ")));
}

// The actor has typed or read the task's verify command, which from now on runs for it unasked.
void approve_command(Context& context, const board::Task& task, const board::Actor& actor);
[[nodiscard]] bool is_approved(Context& context, const board::Task& task,
                               const board::Actor& actor);

[[nodiscard]] TaskAnswer answer_with(Context& context, const board::Task& task,
                                     std::string outcome);

}  // namespace annals::api
