// What each operation returns. A frontend renders it; JSON is rendered here, once for all
// frontends.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "answers/brief.hpp"
#include "answers/fixes.hpp"
#include "answers/why.hpp"
#include "base/error.hpp"
#include "board/beads/beads.hpp"
#include "board/views.hpp"
#include "graph/graph.hpp"
#include "graph/storage/load.hpp"
#include "guard/replay.hpp"
#include "history/import/import.hpp"
#include "history/redaction.hpp"
#include "history/salvage.hpp"
#include "history/store/usage.hpp"
#include "impact/core/run.hpp"
#include "profile/comparison.hpp"
#include "profile/prefix.hpp"
#include "search/outline.hpp"
#include "search/search.hpp"
#include "search/show.hpp"
#include "setup/setup.hpp"
#include "team/board_move.hpp"
#include "team/push.hpp"
#include "team/server.hpp"

namespace annals::api {

struct SessionView {
  history::Session session;
  std::string short_id;
  Tokens tokens;
  std::string resume;  // The host's own command; may be empty.
};

// What an answer did not look at.
struct Coverage {
  std::int64_t logs_left = 0;                    // Changed, and not yet imported.
  std::optional<std::int64_t> other_workspaces;  // Counted where their absence could mislead.
  std::vector<history::Loss> damaged;            // Sessions of which events were skipped.

  [[nodiscard]] bool is_complete() const { return logs_left == 0 && damaged.empty(); }
};

struct SearchAnswer {
  search::SearchResult result;
  std::map<history::SessionId, SessionView> sessions;  // Of the hits.
  Coverage coverage;

  [[nodiscard]] bool is_complete() const {
    return result.findings.stopped == StopReason::none && coverage.is_complete();
  }
};

struct ShowAnswer {
  SessionView session;
  std::optional<std::int64_t> target;
  std::variant<search::Excerpt, search::Outline> content;
  std::string written_to;
  Coverage coverage;
};

struct SessionList {
  std::vector<SessionView> sessions;
  std::int64_t total = 0;
  Coverage coverage;
};

struct UsageReport {
  history::Usage usage;
  bool wants_csv = false;
  std::int64_t hook_tokens = 0;  // An estimate of what Annals itself added.
  Coverage coverage;
};

struct WrittenLines {
  std::string file;
  std::vector<std::string> records;  // JSON; only if they went neither to a file nor to a stream.
};

struct ExportReport {
  std::int64_t sessions = 0;
  std::int64_t events = 0;
  WrittenLines lines;
  Coverage coverage;
};

struct TaskAnswer {
  board::TaskDetail detail;  // In full only if there is no outcome.
  std::string outcome;       // "Claimed"
  bool has_failed = false;   // Its verify command did.
};

struct TaskList {
  std::vector<board::TaskLine> tasks;
};

// The board's lists, in their order, and then the summary.
inline constexpr auto view_names = std::to_array<std::string_view>(
    {"tasks", "ready", "late", "blockers", "facts", "handoffs", "summary"});

[[nodiscard]] inline std::string_view name_of(const board::View& view) {
  return view.selection ? view_names.at(static_cast<std::size_t>(view.selection->list))
                        : view_names.back();
}

struct BoardImport {
  std::string file;
  board::BeadsReport report;
};

struct BoardExport {
  std::int64_t tasks = 0;
  WrittenLines lines;
};

struct ForgetReport {
  std::vector<SessionView> sessions;
  bool is_dry_run = false;
  std::vector<std::string> left;  // What stays, though the request may have meant it.
};

struct RedactReport {
  history::RedactionReport changes;
  bool is_dry_run = false;
  std::int64_t board_secrets = 0;
};

struct WorkspaceList {
  std::vector<history::WorkspaceSummary> workspaces;
  history::WorkspaceId current = 0;
};

struct MergeReport {
  std::string from;
  std::string into;
  std::int64_t sessions = 0;
  bool moved_board = false;
};

struct HostHealth {
  struct Folder {
    std::string path;
    bool exists = false;
    std::int64_t logs = 0;
  };
  std::string name;
  std::string title;
  std::vector<Folder> folders;
  std::int64_t sessions = 0;
  std::int64_t skipped_lines = 0;
  std::map<std::string, std::int64_t> unknown_records;
};

struct AffectedAnswer {
  impact::Plan plan;
  std::string fingerprint;
  std::string caller_folder;     // From the top of the repository.
  std::optional<char> path_end;  // Where only paths are wanted.
  std::optional<impact::CacheCounts> stats;
  std::optional<impact::RunReport> run;
  bool is_shadow = false;
};

struct ProfileAnswer {
  profile::Profile profile;
  std::optional<profile::Floor> floor;
  bool is_brief = false;
  bool wants_markdown = false;
};

struct PrefixAnswer {
  std::string session;
  std::vector<profile::Family> families;
  bool wants_markdown = false;
};

struct ComparisonAnswer {
  profile::Comparison comparison;
  bool wants_markdown = false;
};

struct QueryAnswer {
  graph::Answer answer;
  bool wants_csv = false;
  std::string sql;  // These two in place of rows, for --explain.
  std::string plan;
};

struct GraphSchema {
  std::string name;
  graph::Schema schema;
  bool is_new = false;
};

struct GraphLoad {
  std::vector<graph::LoadedFile> files;
};

struct WhyAnswer {
  answers::Why why;
  std::vector<SessionView> sessions;  // As in `why`.
  Coverage coverage;
};

struct FixAnswer {
  std::string error;  // The line that was looked for.
  std::vector<answers::Fix> fixes;
  std::vector<SessionView> sessions;  // One a fix.
  bool was_stopped = false;
  Coverage coverage;
};

struct BriefAnswer {
  answers::Brief brief;
  SessionView session;
};

struct StatusReport {
  std::string workspace;
  SessionList latest;
  board::Totals totals;
  std::vector<board::Task> ready;
  std::vector<std::pair<std::string, std::string>>
      next;  // A command's arguments, and what it gives.
};

struct SharedPage {
  std::string file;
  std::string html;  // Unless it went to a file.
};

struct GuardReport {
  SessionView session;
  std::vector<guard::Occasion> occasions;
  Coverage coverage;
};

struct SetupReport {
  std::vector<hosts::HostPlan> plans;
  bool is_removal = false;
  bool is_dry_run = false;
  bool was_shown = false;  // The changes, in a question.
};

struct DoctorReport {
  std::string store;
  std::int64_t format_version = 0;
  std::int64_t store_bytes = 0;
  bool is_writable = true;
  std::vector<std::string> damage;  // Empty if the store is sound.
  std::vector<history::Loss> lost_sessions;
  std::string config;  // Empty if there is no file.
  std::int64_t sessions_under_old_rules = 0;
  std::vector<HostHealth> hosts;
  std::vector<setup::HookCheck> hooks;
  std::vector<std::string> hook_problems;
  std::vector<std::string> named_paths;
  std::vector<history::LogNotes> troubled_logs;
  std::vector<std::string> failures;
  Coverage coverage;
};

struct Backup {
  std::string folder;
  std::vector<std::string> files;  // Below it.
  std::int64_t bytes = 0;
  Coverage coverage;
};

struct Salvage {
  std::string folder;
  std::string store;  // That was read.
  std::int64_t sessions = 0;
  std::vector<history::Loss> lost_sessions;
  std::vector<std::string> other_losses;  // Of the board and the graphs.
};

struct PushReport {
  std::string server;
  bool is_dry_run = false;
  std::vector<team::Pushed> workspaces;
  std::int64_t forgotten = 0;
  std::optional<team::BoardMove> board;  // In place of those two.
  Coverage coverage;
};

struct GrantList {
  std::string workspace;
  std::vector<team::Grant> grants;
};

using Result =
    std::variant<SearchAnswer, ShowAnswer, SessionList, UsageReport, history::ImportReport,
                 ExportReport, ForgetReport, RedactReport, WorkspaceList, MergeReport, DoctorReport,
                 TaskAnswer, TaskList, board::Fact, board::Handoff, board::View, BoardImport,
                 BoardExport, GuardReport, SetupReport, AffectedAnswer, ProfileAnswer, PrefixAnswer,
                 ComparisonAnswer, profile::Gate, QueryAnswer, GraphSchema, GraphLoad, WhyAnswer,
                 FixAnswer, BriefAnswer, StatusReport, SharedPage, team::ServerSetup, PushReport,
                 GrantList, Backup, Salvage>;

// What others wrote, which a model must be told is data.
[[nodiscard]] bool holds_stored_text(const Result& result);
[[nodiscard]] bool is_of_board(const Result& result);

// Though it has a result, the command may have failed.
[[nodiscard]] int exit_status_of(const Result& result);

// One object each, on one line.
[[nodiscard]] std::string to_json(const Result& result);
[[nodiscard]] std::string to_json(const Error& error);

[[nodiscard]] std::string_view name_of(search::SearchMode mode);

}  // namespace annals::api
