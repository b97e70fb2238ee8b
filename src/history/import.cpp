#include "history/import.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "history/backlog.hpp"
#include "history/intake.hpp"
#include "history/scrub.hpp"

namespace annals::history {
namespace {

// Each commit makes a segment of the word index, so they are large; but readers should see
// progress, and a crash should cost little.
constexpr std::int64_t log_bytes_a_commit = std::int64_t{64} << 20;
constexpr std::int64_t max_commit_interval_ms = 2000;
constexpr std::int64_t bulk_import_bytes = std::int64_t{4} << 20;

Hash exclusions_of(const Config& config) {
  return config.excluded_folders.empty() ? 0 : hash_text(join(config.excluded_folders, "\n"));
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
        sites_(store),
        intake_(store) {
    report.files_left = std::ssize(backlog_);
    for (const PendingLog& log : backlog_) {
      bytes_in_all_ +=
          std::max<std::int64_t>(0, log.source.stamp.size - log.position.cursor.offset);
    }
  }

  void run() {
    const bool is_bulk = bytes_in_all_ > bulk_import_bytes;
    if (is_bulk) store_->tune_for(Job::bulk_write);
    read_in_parallel(backlog_, sites_, request_->stop, [this](Delivery& next) { take(next); });
    if (intake_.placed_any()) {
      begin();
      intake_.flush();
      adopt_into_repositories();
    }
    commit();
    if (is_bulk) {
      store_->tune_for(Job::lookup);
      store_->db().checkpoint();
    }
    report_->sessions = intake_.sessions_added();
    report_->events = intake_.events_added();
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
    const logs::Source& source = backlog_[log].source;
    SourceRecord record = batch.restarted ? SourceRecord() : load_source(*store_, source);
    record.position = std::move(batch.position);
    if (batch.is_last) record.position.finished_size = source.stamp.size;
    bool is_left_out = false;
    for (PreparedSession& session : batch.sessions) {
      const Hash key = session_key(session.info);
      const bool is_first = batch.restarted && &session == batch.sessions.data();
      record.session_key = is_first || record.session_key == key ? key : 0;
      const Intake::Verdict verdict = intake_.take(std::move(session));
      record.has_excluded = record.has_excluded || verdict == Intake::Verdict::excluded;
      is_left_out = is_left_out || verdict != Intake::Verdict::taken;
    }
    if (is_left_out) {
      record.position.cursor.state.erase(logs::cwd_key);
      record.position.calls = {};
    } else {
      note(log, batch.notes, record);
    }
    if (batch.is_last && !batch.notes.host.empty()) ++report_->files;
    save_source(*store_, source, record, batch.is_last);
  }

  void note(std::size_t log, LogNotes& notes, SourceRecord& record) {
    notes.path = redacted(backlog_[log].source.path);
    record.notes.add(notes);
    report_->skipped_lines += notes.skipped_lines;
    if (!notes.problems.empty()) problems_[log].add(notes);
  }

  void adopt_into_repositories() {
    Placement caller = request_->caller;
    Workspace& workspace = caller.workspace;
    const bool may_be_kept = !is_excluded(store_->config(), workspace.path) &&
                             redacted(workspace.path) == workspace.path;
    if (workspace.is_repository && may_be_kept) remember(*store_, caller);
    adopt_orphans(*store_);
  }

  [[nodiscard]] std::string redacted(std::string text) const {
    sites_.user_redactor().apply(text);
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
    intake_.flush();
    transaction_->commit();
    transaction_.reset();
  }

  Store* store_;
  const ImportRequest* request_;
  ImportReport* report_;
  std::vector<PendingLog> backlog_;
  Sites sites_;
  Intake intake_;
  std::map<std::size_t, LogNotes> problems_;
  std::int64_t bytes_in_all_ = 0;

  std::optional<db::Transaction> transaction_;
  std::int64_t begun_ms_ = 0;
  std::int64_t bytes_at_begin_ = 0;
};

void record_settings(Store& store, const std::vector<std::string>& paths) {
  const Hash exclusions = exclusions_of(store.config());
  if (paths.empty() && store.setting("exclusions") == exclusions) return;
  db::Transaction transaction = store.db().write();
  if (store.setting("exclusions") != exclusions) reconsider_excluded(store);
  store.set("exclusions", exclusions);
  const redact::Redactor redactor(store.config().redaction);
  for (const std::string& named : paths) {
    if (std::string path = real_path(named); redactor.apply(path) == 0) add_named_path(store, path);
  }
  transaction.commit();
}

}  // namespace

void import_events(Store& store, logs::SessionEvents events, const Stop& stop) {
  const std::optional<File> importer = store.become_importer(stop);
  if (!importer) throw Error(ErrorCode::busy, "an import keeps the store busy");
  finish_upkeep(store);
  Sites sites(store);
  OpenCalls calls;
  TermCounter counter;
  PreparedBatch batch = prepare({.sessions = {std::move(events)}}, sites, calls, counter);
  Intake intake(store);
  db::Transaction transaction = store.db().write();
  std::ignore = intake.take(std::move(batch.sessions.front()));
  intake.flush();
  transaction.commit();
}

ImportReport import_logs(Store& store, const Environment& environment,
                         const ImportRequest& request) {
  logs::Discovery found =
      request.paths.empty()
          ? discover_all(store, environment, project_folders(store, request.caller))
          : discover_named(request.paths);
  ImportReport report{.failures = std::move(found.errors)};
  // Other settings may let in logs that have not changed.
  const bool settings_changed = store.setting("exclusions") != exclusions_of(store.config());
  if (!settings_changed) found.sources = changed_sources(store, std::move(found.sources));
  report.files_left = std::ssize(found.sources);

  const bool has_work =
      !found.sources.empty() || settings_changed || !request.paths.empty() || upkeep_is_due(store);
  if (!has_work || !store.db().is_writable() || request.stop.requested()) return report;
  const std::optional<File> importer = store.become_importer(request.stop);
  if (!importer) {
    report.was_locked_out = true;
    return report;
  }
  finish_upkeep(store);
  record_settings(store, request.paths);
  // Whoever had the lock may have read some of them.
  ImportRun(store, request,
            backlog_of(store, std::move(found.sources), request.caller.workspace.path), report)
      .run();
  return report;
}

}  // namespace annals::history
