// The argument and the result that most operations on one task have.
#pragma once

#include <cstdint>
#include <string>

#include "board/views.hpp"
#include "ops/context/context.hpp"
#include "ops/core/binding.hpp"
#include "ops/output/json.hpp"
#include "ops/output/text.hpp"

namespace annals::ops {

struct TaskArguments {
  std::int64_t id = 0;
};

inline constexpr auto task_id_parameter =
    positional<&TaskArguments::id>("id", "ID", "the task's number", Use::required);

// For an operation that takes nothing else.
inline constexpr auto task_id_parameters = parameters_of<TaskArguments>(task_id_parameter);

struct TaskAnswer {
  board::TaskDetail detail;  // In full only if there is no outcome.
  std::string outcome;       // "Claimed"
  bool has_failed = false;   // Its verify command did.

  static constexpr bool stays_whole = true;
  [[nodiscard]] int exit_status() const { return has_failed ? 1 : 0; }
};

// The short answer after a change. `outcome` starts its sentence.
[[nodiscard]] TaskAnswer answer_with(Context& context, const board::Task& task,
                                     std::string outcome);

[[nodiscard]] Json to_json(const TaskAnswer& answer);
[[nodiscard]] TextOutput to_text(const TaskAnswer& answer, const Style& style);

}  // namespace annals::ops
