#include "history/import/import.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "history/import/backlog.hpp"
#include "history/import/deduplicator.hpp"
#include "history/import/upkeep.hpp"
#include "history/redaction.hpp"

namespace annals::history {
namespace {

// Each commit makes a segment of the word index, so they are large; but readers should see
// progress, and a crash should cost little.
constexpr std::int64_t log_bytes_a_commit = std::int64_t{64} << 20;
constexpr std::int64_t max_commit_interval_ms = 2000;
constexpr std::int64_t bulk_import_bytes = std::int64_t{4} << 20;

// Repairs take the importer's lock for this much at a time, so that new logs need not wait long.
constexpr std::int64_t repair_bytes_a_turn = std::int64_t{16} << 20;
constexpr std::int64_t ms_between_repair_turns = 25;

// Whether the store should learn of the caller's repository, or of a change in it.
bool is_news(Store& store, const Workspace& caller) {
  if (!caller.is_repository || is_excluded(store.config(), caller.path)) return false;
  const auto facts_of = [](const Workspace& one) {
    return std::tie(one.id, one.path, one.remote, one.is_repository, one.identity, one.since);
  };
  for (const Workspace& known : known_workspaces(store)) {
    if (facts_of(known) == facts_of(caller)) return false;
  }
  std::string names = caller.path + " " + caller.remote;
  if (redactor_for(store.config(), caller.path).apply(names) > 0) return false;
  return store.db().integer("SELECT 1 FROM sessions WHERE " +
                            scope_of(store, caller).condition()) != 0;
}

// Takes in one backlog. The caller is the importer.
class ImportRun {
 public:
  ImportRun(Store& store, const ImportRequest& request, std::vector<PendingLog> backlog,
            ImportReport& report)
      : store_(&store),
        request_(&request),
        report_(&report),
        backlog_(std::move(backlog)),
        policies_(store, request.caller.workspace),
        deduplicator_(store, policies_) {
    for (const PendingLog& log : backlog_) {
      bytes_in_all_ +=
          std::max<std::int64_t>(0, log.source.stamp.size - log.position.cursor.offset);
    }
  }

  void run() {
    const bool is_bulk = bytes_in_all_ > bulk_import_bytes;
    if (is_bulk) store_->tune_for(Job::bulk_write);
    read_in_parallel(backlog_, policies_, request_->stop, [this](Delivery& next) { take(next); });
    if (!new_sessions_.empty()) {
      begin();
      deduplicator_.settle(new_sessions_);
    }
    if (transaction_) deduplicator_.flush();
    const bool knows_caller = !is_news(*store_, request_->caller.workspace);
    if (deduplicator_.placed_any() || !knows_caller) {
      begin();
      if (!knows_caller) remember(*store_, request_->caller);
      adopt_orphans(*store_);
    }
    commit();
    if (is_bulk) {
      store_->tune_for(Job::lookup);
      store_->db().checkpoint();
    }
    report_->sessions += deduplicator_.sessions_added();
    report_->events += deduplicator_.events_added();
    for (auto& [log, notes] : problems_) report_->notes.push_back(std::move(notes));
  }

 private:
  void take(Delivery& delivery) {
    if (delivery.batch.is_last) --report_->files_left;
    if (!delivery.failure.empty()) {
      report_->failures.push_back(redacted(delivery.failure));
      return;
    }
    begin();
    store_batch(delivery.log, delivery.batch);
    report_->bytes += delivery.bytes_read;
    if (request_->on_progress) request_->on_progress(report_->bytes, bytes_in_all_);
    if (report_->bytes - bytes_at_begin_ >= log_bytes_a_commit ||
        steady_ms() - begun_ms_ >= max_commit_interval_ms) {
      commit();
    }
  }

  void store_batch(std::size_t log, PreparedBatch& batch) {
    const hosts::Source& source = backlog_[log].source;
    SourceRecord record = batch.restarted ? SourceRecord() : load_source(*store_, source);
    record.position = std::move(batch.position);
    if (batch.is_last) record.position.finished_size = source.stamp.size;
    Rereading* const rereading = rereading_of(log, batch);
    bool is_left_out = false;
    for (PreparedSession& session : batch.sessions) {
      const Hash key = session_key(session.info);
      if (backlog_[log].position.finished_size == 0) new_sessions_.insert(key);
      // A log that holds several sessions has the key zero.
      const bool is_first = batch.restarted && &session == batch.sessions.data();
      record.session_key = is_first || record.session_key == key ? key : 0;
      const Deduplicator::Verdict verdict = deduplicator_.take(std::move(session), rereading);
      record.has_excluded = record.has_excluded || verdict == Deduplicator::Verdict::excluded;
      is_left_out = is_left_out || verdict != Deduplicator::Verdict::taken;
    }
    if (is_left_out) {
      record.position.cursor.state.erase(hosts::cwd_key);
      record.position.calls = {};
    } else {
      note(log, batch.notes, record);
    }
    if (batch.is_last && !batch.notes.host.empty()) ++report_->files;
    // A repair that is cut short must start over.
    const bool is_mid_repair = rereading != nullptr && rereading->is_active() && !batch.is_last;
    record.reader_version = is_mid_repair ? 0 : reader_version_for(source);
    save_source(*store_, source, record, batch.is_last);
    if (rereading != nullptr && batch.is_last) {
      deduplicator_.finish(*rereading);
      rereadings_.erase(log);
    }
  }

  // Null unless this run has read the log from its start.
  Rereading* rereading_of(std::size_t log, const PreparedBatch& batch) {
    if (const hosts::Host* host = hosts::host_named(batch.notes.host);
        host != nullptr && batch.restarted)
      rereadings_.try_emplace(log,
                              deduplicator_.rereading(*host, backlog_[log].is_for_newer_reader));
    const auto found = rereadings_.find(log);
    return found != rereadings_.end() ? &found->second : nullptr;
  }

  void note(std::size_t log, LogNotes& notes, SourceRecord& record) {
    notes.path = redacted(backlog_[log].source.path);
    record.notes.add(notes);
    report_->skipped_lines += notes.skipped_lines;
    if (!notes.problems.empty()) problems_[log].add(notes);
  }

  [[nodiscard]] std::string redacted(std::string text) const {
    policies_.user_redactor().apply(text);
    return text;
  }

  void begin() {
    if (transaction_) return;
    transaction_.emplace(store_->db().write());
    begun_ms_ = steady_ms();
    bytes_at_begin_ = report_->bytes;
  }

  void commit() {
    if (!transaction_) return;
    deduplicator_.flush();
    transaction_->commit();
    transaction_.reset();
  }

  Store* store_;
  const ImportRequest* request_;
  ImportReport* report_;
  std::vector<PendingLog> backlog_;
  WorkspacePolicies policies_;
  Deduplicator deduplicator_;
  std::map<std::size_t, Rereading> rereadings_;  // Both by their logs' places in the backlog.
  std::map<std::size_t, LogNotes> problems_;
  std::set<Hash> new_sessions_;  // Of the logs that had never been read to their end.
  std::int64_t bytes_in_all_ = 0;

  std::optional<db::Transaction> transaction_;
  std::int64_t begun_ms_ = 0;
  std::int64_t bytes_at_begin_ = 0;
};

void record_named_paths(Store& store, const std::vector<std::string>& paths) {
  if (paths.empty()) return;
  db::Transaction transaction = store.db().write();
  const redact::Redactor redactor(store.config().redaction);
  for (const std::string& named : paths) {
    if (std::string path = real_path(named); redactor.apply(path) == 0) add_named_path(store, path);
  }
  transaction.commit();
}

// They are read first and by themselves, so that their newest events are known to be forgotten
// before a fork replays them.
std::vector<PendingLog> take_forgotten_logs(Store& store, std::vector<PendingLog>& backlog) {
  std::vector<PendingLog> forgotten;
  if (store.setting("has_forgotten") == 0) return forgotten;
  const auto taken = std::ranges::stable_partition(backlog, [&](const PendingLog& log) {
    return store.db().integer("SELECT 1 FROM left_out WHERE key = ? AND until > 0",
                              load_source(store, log.source).session_key) == 0;
  });
  std::ranges::move(taken, std::back_inserter(forgotten));
  backlog.erase(taken.begin(), taken.end());
  return forgotten;
}

// From the end of `repairs`, and at least one log.
std::vector<hosts::Source> take_turn_of(std::vector<hosts::Source>& repairs) {
  std::vector<hosts::Source> turn;
  for (std::int64_t bytes = 0; !repairs.empty() && bytes < repair_bytes_a_turn;
       repairs.pop_back()) {
    bytes += repairs.back().stamp.size;
    turn.push_back(std::move(repairs.back()));
  }
  return turn;
}

struct DueLogs {
  std::vector<hosts::Source> at_once;
  std::vector<hosts::Source> long_repairs;  // For a newer reader, if they take more than one turn.
};

DueLogs due_among(Store& store, std::vector<hosts::Source> sources) {
  // Other settings may let in logs that have not changed.
  if (exclusions_have_changed(store)) return {.at_once = std::move(sources)};
  std::vector<hosts::Source> changed = changed_sources(store, std::move(sources));
  std::vector<hosts::Source> repairs = take_repairs(store, changed);
  std::int64_t repair_bytes = 0;
  for (const hosts::Source& source : repairs) repair_bytes += source.stamp.size;
  if (repair_bytes <= repair_bytes_a_turn)
    std::ranges::move(take_turn_of(repairs), std::back_inserter(changed));
  return {.at_once = std::move(changed), .long_repairs = std::move(repairs)};
}

// Returns false if another importer kept the lock until the request's stop.
bool import_sources(Store& store, const ImportRequest& request, std::vector<hosts::Source> sources,
                    ImportReport& report) {
  const std::optional<File> importer = store.lock_for_import(request.stop);
  if (!importer) return false;
  begin_upkeep(store);
  if (request.keeps_up_with_paths) record_named_paths(store, request.paths);
  // Whoever had the lock may have read some of them.
  std::vector<PendingLog> backlog =
      backlog_of(store, std::move(sources), request.caller.workspace.path);
  report.files_left = std::ssize(backlog);
  if (std::vector<PendingLog> first = take_forgotten_logs(store, backlog); !first.empty())
    ImportRun(store, request, std::move(first), report).run();
  ImportRun(store, request, std::move(backlog), report).run();
  finish_upkeep(store, request.stop);
  return true;
}

void repair_in_turns(Store& store, const ImportRequest& request, std::vector<hosts::Source> repairs,
                     ImportReport& report) {
  while (!repairs.empty() && !request.stop.requested()) {
    sleep_ms(ms_between_repair_turns);
    report.was_locked_out = !import_sources(store, request, take_turn_of(repairs), report);
    report.has_repairs_left = !repairs.empty() || report.was_locked_out;
  }
  report.files_left += std::ssize(repairs);
}

}  // namespace

void import_events(Store& store, hosts::SessionEvents events, const Stop& stop) {
  const std::optional<File> importer = store.lock_for_import(stop);
  if (!importer) throw Error(ErrorCode::busy, "an import keeps the store busy");
  begin_upkeep(store);
  WorkspacePolicies policies(store);
  OpenCalls calls;
  TermCounter counter;
  PreparedBatch batch = prepare({.sessions = {std::move(events)}}, policies, calls, counter);
  Deduplicator deduplicator(store, policies);
  db::Transaction transaction = store.db().write();
  std::ignore = deduplicator.take(std::move(batch.sessions.front()));
  deduplicator.flush();
  transaction.commit();
}

std::int64_t count_changed_logs(Store& store, const Environment& environment,
                                const Placement& caller) {
  hosts::Discovery found = discover_all(store, environment, project_folders(store, caller));
  return std::ssize(changed_sources(store, std::move(found.sources)));
}

ImportReport import_logs(Store& store, const Environment& environment,
                         const ImportRequest& request) {
  hosts::Discovery found =
      request.paths.empty()
          ? discover_all(store, environment, project_folders(store, request.caller))
          : discover_named(request.paths);
  DueLogs due = due_among(store, std::move(found.sources));
  ImportReport report{.failures = std::move(found.errors),
                      .files_left = std::ssize(due.at_once),
                      .has_repairs_left = !due.long_repairs.empty(),
                      .repository_has_changed = is_news(store, request.caller.workspace)};
  if (!store.db().is_writable() || request.stop.requested()) return report;

  const bool names_paths = request.keeps_up_with_paths && !request.paths.empty();
  if (!due.at_once.empty() || names_paths || upkeep_is_due(store) || report.repository_has_changed)
    report.was_locked_out = !import_sources(store, request, std::move(due.at_once), report);
  if (!request.leaves_long_repairs)
    repair_in_turns(store, request, std::move(due.long_repairs), report);
  report.has_upkeep_left = request.stop.requested() && upkeep_is_due(store);
  return report;
}

}  // namespace annals::history
