#include "ops/operations.hpp"

#include <algorithm>
#include <array>

// The one list of operations. ROW(why) stands for `why_operation`, which is defined beside its
// handler. It is a macro so that one line both declares a row and puts it in the table.
// clang-format off
#define ANNALS_OPERATIONS(ROW) \
  ROW(status) \
  ROW(search) \
  ROW(blame) \
  ROW(why) \
  ROW(fix) \
  ROW(handoff) \
  ROW(show) \
  ROW(sessions) \
  ROW(serve) \
  ROW(usage) \
  ROW(statusline) \
  ROW(profile) \
  ROW(profile_prefix) \
  ROW(profile_compare) \
  ROW(profile_gate) \
  ROW(record) \
  ROW(affected) \
  ROW(board) \
  ROW(board_import) \
  ROW(board_export) \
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
  ROW(query) \
  ROW(graph_create) \
  ROW(graph_load) \
  ROW(graph_schema) \
  ROW(team_init) \
  ROW(team_push) \
  ROW(team_grant) \
  ROW(index) \
  ROW(export) \
  ROW(forget) \
  ROW(redact) \
  ROW(workspace_list) \
  ROW(workspace_merge) \
  ROW(backup) \
  ROW(salvage) \
  ROW(doctor) \
  ROW(model_install) \
  ROW(model_status) \
  ROW(model_remove) \
  ROW(setup) \
  ROW(guard) \
  ROW(hook) \
  ROW(mcp)
// clang-format on

namespace annals::ops {

#define ANNALS_DECLARE(name) extern const Operation name##_operation;
ANNALS_OPERATIONS(ANNALS_DECLARE)
#undef ANNALS_DECLARE

std::span<const Operation* const> operations() {
#define ANNALS_ADDRESS(name) &name##_operation,
  static constexpr std::array table{ANNALS_OPERATIONS(ANNALS_ADDRESS)};
#undef ANNALS_ADDRESS
  return table;
}

const Operation* operation_named(std::string_view name) {
  const auto found = std::ranges::find(operations(), name, &Operation::name);
  return found != operations().end() ? *found : nullptr;
}

}  // namespace annals::ops
