// What each operation returns. A door renders it; JSON is rendered here, once for all doors.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/error.hpp"
#include "history/import.hpp"
#include "history/redaction.hpp"
#include "history/usage.hpp"
#include "recall/outline.hpp"
#include "recall/search.hpp"
#include "recall/show.hpp"

namespace annals::api {

struct SessionView {
  history::Session session;
  std::string short_id;
  logs::Tokens tokens;
  std::string resume;  // The host's own command; may be empty.
};

// What an answer did not look at.
struct Coverage {
  std::int64_t logs_left = 0;                    // Changed, and not yet imported.
  std::optional<std::int64_t> other_workspaces;  // Counted where their absence could mislead.
};

struct SearchAnswer {
  recall::SearchResult result;
  std::map<history::SessionId, SessionView> sessions;  // Of the hits.
  Coverage coverage;

  [[nodiscard]] bool is_complete() const {
    return result.findings.stopped == StopReason::none && coverage.logs_left == 0;
  }
};

struct ShowAnswer {
  SessionView session;
  std::optional<std::int64_t> target;
  std::variant<recall::Excerpt, recall::Outline> content;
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
  Coverage coverage;
};

struct ExportReport {
  std::int64_t sessions = 0;
  std::int64_t events = 0;
  std::string written_to;
  std::vector<std::string> records;  // JSON; only if they went neither to a file nor to a stream.
  Coverage coverage;
};

struct ForgetReport {
  std::vector<SessionView> sessions;
  bool is_dry_run = false;
};

struct RedactReport {
  history::RedactionReport changes;
  bool is_dry_run = false;
};

struct WorkspaceList {
  std::vector<history::WorkspaceSummary> workspaces;
  history::WorkspaceId current = 0;
};

struct MergeReport {
  std::string from;
  std::string into;
  std::int64_t sessions = 0;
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

struct Checkup {
  std::string store;
  std::int64_t format_version = 0;
  std::int64_t store_bytes = 0;
  bool is_writable = true;
  std::vector<std::string> damage;  // Empty if the store is sound.
  std::string config;               // Empty if there is no file.
  std::int64_t sessions_under_old_rules = 0;
  std::vector<HostHealth> hosts;
  std::vector<std::string> named_paths;
  std::vector<history::LogNotes> troubled_logs;
  std::vector<std::string> failures;
  Coverage coverage;
};

using Result =
    std::variant<SearchAnswer, ShowAnswer, SessionList, UsageReport, history::ImportReport,
                 ExportReport, ForgetReport, RedactReport, WorkspaceList, MergeReport, Checkup>;

// One object each, on one line.
[[nodiscard]] std::string to_json(const Result& result);
[[nodiscard]] std::string to_json(const Error& error);

[[nodiscard]] std::string_view name_of(recall::SearchMode mode);

}  // namespace annals::api
