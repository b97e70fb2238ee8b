#include "ops/operations.hpp"

#include <algorithm>
#include <array>

// The one list of operations. ROW(why) stands for `why_operation`, which is defined beside its
// handler. It is a macro so that one line both declares a row and puts it in the table.
// Help lists it under the GROUP above it.
// clang-format off
#define ANNALS_OPERATIONS(GROUP, ROW) \
  GROUP("Every day") \
  ROW(status) \
  ROW(search) \
  ROW(sessions) \
  ROW(show) \
  ROW(resume) \
  ROW(blame) \
  ROW(why) \
  ROW(fix) \
  ROW(handoff) \
  ROW(serve) \
  GROUP("Cost and speed") \
  ROW(usage) \
  ROW(statusline) \
  ROW(profile) \
  ROW(profile_prefix) \
  ROW(profile_compare) \
  ROW(profile_gate) \
  ROW(record) \
  ROW(guard) \
  ROW(affected) \
  GROUP("Tasks and facts") \
  ROW(board) \
  ROW(task_add) \
  ROW(task_list) \
  ROW(task_show) \
  ROW(task_edit) \
  ROW(task_claim) \
  ROW(task_release) \
  ROW(task_reassign) \
  ROW(task_handoff) \
  ROW(task_verify) \
  ROW(task_submit) \
  ROW(task_accept) \
  ROW(task_done) \
  ROW(task_reject) \
  ROW(task_cancel) \
  ROW(task_lead) \
  ROW(fact_add) \
  ROW(fact_show) \
  ROW(board_import) \
  ROW(board_export) \
  GROUP("Graphs") \
  ROW(query) \
  ROW(graph_create) \
  ROW(graph_load) \
  ROW(graph_schema) \
  ROW(graph_list) \
  ROW(graph_alter) \
  ROW(graph_purge) \
  ROW(graph_drop) \
  GROUP("Teams") \
  ROW(team_init) \
  ROW(team_push) \
  ROW(team_grant) \
  GROUP("The store") \
  ROW(index) \
  ROW(export) \
  ROW(forget) \
  ROW(redact) \
  ROW(workspace_list) \
  ROW(workspace_merge) \
  ROW(backup) \
  ROW(salvage) \
  GROUP("Setting up") \
  ROW(setup) \
  ROW(doctor) \
  ROW(model_install) \
  ROW(model_status) \
  ROW(model_remove) \
  ROW(hook) \
  ROW(mcp)
// clang-format on

namespace annals::ops {

#define ANNALS_SKIP(title)
#define ANNALS_DECLARE(name) extern const Operation name##_operation;
ANNALS_OPERATIONS(ANNALS_SKIP, ANNALS_DECLARE)
#undef ANNALS_DECLARE

std::span<const Operation* const> operations() {
#define ANNALS_ADDRESS(name) &name##_operation,
  static constexpr std::array table{ANNALS_OPERATIONS(ANNALS_SKIP, ANNALS_ADDRESS)};
#undef ANNALS_ADDRESS
#undef ANNALS_SKIP
  return table;
}

std::vector<OperationGroup> operation_groups() {
  struct Line {
    std::string_view title;
    const Operation* operation = nullptr;
  };
#define ANNALS_TITLE(text) Line{.title = (text)},
#define ANNALS_MEMBER(name) Line{.operation = &name##_operation},
  static constexpr std::array lines{ANNALS_OPERATIONS(ANNALS_TITLE, ANNALS_MEMBER)};
#undef ANNALS_TITLE
#undef ANNALS_MEMBER
  static_assert(!lines.front().title.empty(), "every ROW needs a GROUP above it");
  std::vector<OperationGroup> groups;
  for (const Line& line : lines) {
    if (line.operation == nullptr) {
      groups.push_back({.title = line.title});
    } else {
      groups.back().operations.push_back(line.operation);
    }
  }
  return groups;
}

const Operation* operation_named(std::string_view name) {
  const auto found = std::ranges::find(operations(), name, &Operation::name);
  return found != operations().end() ? *found : nullptr;
}

}  // namespace annals::ops
