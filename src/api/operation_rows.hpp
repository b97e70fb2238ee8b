// Each row of the table is defined beside its handler. Private to src/api.
#pragma once

#include "api/operations.hpp"

namespace annals::api {

extern const Operation status_operation;
extern const Operation why_operation;
extern const Operation fix_operation;
extern const Operation handoff_operation;
extern const Operation search_operation;
extern const Operation show_operation;
extern const Operation sessions_operation;
extern const Operation usage_operation;
extern const Operation task_add_operation;
extern const Operation task_list_operation;
extern const Operation task_show_operation;
extern const Operation task_edit_operation;
extern const Operation task_claim_operation;
extern const Operation task_release_operation;
extern const Operation task_reassign_operation;
extern const Operation task_handoff_operation;
extern const Operation task_verify_operation;
extern const Operation task_submit_operation;
extern const Operation task_accept_operation;
extern const Operation task_reject_operation;
extern const Operation task_cancel_operation;
extern const Operation task_lead_operation;
extern const Operation fact_add_operation;
extern const Operation fact_show_operation;
extern const Operation board_operation;
extern const Operation board_import_operation;
extern const Operation board_export_operation;
extern const Operation index_operation;
extern const Operation export_operation;
extern const Operation forget_operation;
extern const Operation redact_operation;
extern const Operation workspace_list_operation;
extern const Operation workspace_merge_operation;
extern const Operation backup_operation;
extern const Operation salvage_operation;
extern const Operation doctor_operation;
extern const Operation query_operation;
extern const Operation graph_create_operation;
extern const Operation graph_load_operation;
extern const Operation graph_schema_operation;

extern const Operation team_init_operation;
extern const Operation team_push_operation;
extern const Operation team_grant_operation;

extern const Operation profile_operation;
extern const Operation profile_prefix_operation;
extern const Operation profile_compare_operation;
extern const Operation profile_gate_operation;
extern const Operation record_operation;

extern const Operation affected_operation;
extern const Operation setup_operation;
extern const Operation guard_operation;
extern const Operation hook_operation;
extern const Operation mcp_operation;
extern const Operation serve_operation;

inline constexpr Parameter host_parameter{"host", Type::text, "HOST",
                                          "only this agent's: claude, codex, gemini, ..."};
inline constexpr Parameter since_parameter{"since", Type::time, "TIME",
                                           "from this time: 2026-03-14, yesterday, 3d"};
inline constexpr Parameter until_parameter{"until", Type::time, "TIME",
                                           "up to this time; a date includes its day"};
inline constexpr Parameter dry_run_parameter{"dry-run", Type::flag, "",
                                             "say what would happen, and change nothing"};

inline constexpr std::string_view has_pushed_setting = "has_pushed";

// From the scope, and from the first three parameters above.
[[nodiscard]] history::SessionFilter session_filter(Context& context, const Arguments& arguments);
[[nodiscard]] SessionView view_of(history::Store& store, history::Session session);
using LineWriter = std::function<void(const std::string& line)>;

// To the file of --out, else to the caller's stream, else into the result.
[[nodiscard]] WrittenLines write_lines(Context& context, const Arguments& arguments,
                                       const std::function<void(const LineWriter&)>& produce);

// The caller's, for saying where nothing was found.
[[nodiscard]] Coverage coverage_of(Context& context, bool found_nothing);

}  // namespace annals::api
