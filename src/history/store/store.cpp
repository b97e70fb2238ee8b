#include "history/store/store.hpp"

#include <array>
#include <utility>

#include "base/os/lock.hpp"
#include "db/server.hpp"

namespace annals::history {
namespace {

// Columns named `key`, and workspaces' ids, are hashes: what was forgotten or redacted can still be
// recognised without being kept.
//
// Tables whose rows are a block's must differ in their columns' types, by which `salvage` tells
// them apart when the list of tables is lost.
//
// The main tables:
//   sources                    each log, and how far it has been read
//   blocks, block_bodies       the entries; bodies are apart so that ranking need not read them
//   block_steps                each block's prompts, calls and results in brief (block_steps.cpp)
//   block_filters              the sequences of bytes that each block holds (block_filter.cpp)
//   originals                  where the event with each key is stored whole
//   replays                    where other sessions hold a stub of it
//   usage                      tokens and cost, summed by session, quarter hour and model
//   word_segments, word_pages  the word index (index/segments.cpp)
//   vectors                    the embedded passages of each block (index/vectors.cpp)
//   redaction_queue            sessions to which the rules must be applied again
constexpr std::array<const char*, 3> migrations{R"sql(
CREATE TABLE settings(name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE named_paths(path TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE sources(
  key INTEGER PRIMARY KEY, stamp INTEGER NOT NULL, session_key INTEGER NOT NULL,
  has_excluded INTEGER NOT NULL, position BLOB NOT NULL, notes BLOB NOT NULL);
CREATE INDEX sources_by_stamp ON sources(stamp);
CREATE INDEX sources_by_session ON sources(session_key);

CREATE TABLE workspaces(
  id INTEGER PRIMARY KEY, path TEXT NOT NULL, remote TEXT NOT NULL, is_repository INTEGER NOT NULL);
CREATE TABLE folders(key INTEGER PRIMARY KEY, workspace INTEGER NOT NULL, is_merged INTEGER NOT NULL);

CREATE TABLE sessions(
  id INTEGER PRIMARY KEY, key INTEGER UNIQUE, workspace INTEGER, started INTEGER, ended INTEGER,
  entries INTEGER, events INTEGER, searchable INTEGER, words INTEGER, prompts INTEGER,
  tool_calls INTEGER, rules INTEGER, created INTEGER, is_subagent INTEGER, host TEXT, name TEXT,
  parent TEXT, agent_type TEXT, cwd TEXT, remote TEXT, branch TEXT, title TEXT, first_prompt TEXT);
CREATE INDEX sessions_by_name ON sessions(name);
CREATE INDEX sessions_by_workspace
  ON sessions(workspace, key, started, ended, entries, searchable, words, host);
CREATE TABLE left_out(key INTEGER PRIMARY KEY, until INTEGER NOT NULL, is_excluded INTEGER NOT NULL);

CREATE TABLE blocks(
  id INTEGER PRIMARY KEY, session INTEGER NOT NULL, first_position INTEGER NOT NULL,
  first_seq INTEGER NOT NULL, facts BLOB NOT NULL);
CREATE UNIQUE INDEX blocks_by_session ON blocks(session, first_position);
CREATE TABLE block_bodies(id INTEGER PRIMARY KEY, body BLOB NOT NULL);

CREATE TABLE originals(key INTEGER PRIMARY KEY, session INTEGER NOT NULL, position INTEGER NOT NULL);
CREATE TABLE replays(
  key INTEGER, session INTEGER, position INTEGER NOT NULL, PRIMARY KEY(key, session)) WITHOUT ROWID;

CREATE TABLE usage(
  session INTEGER, quarter_hour INTEGER, model TEXT, has_cost INTEGER, calls INTEGER NOT NULL,
  input INTEGER NOT NULL, output INTEGER NOT NULL, cache_read INTEGER NOT NULL,
  cache_write INTEGER NOT NULL, cost_nano_usd INTEGER NOT NULL,
  PRIMARY KEY(session, quarter_hour, model, has_cost)) WITHOUT ROWID;

CREATE TABLE word_segments(id INTEGER PRIMARY KEY, shelf INTEGER NOT NULL, size INTEGER NOT NULL);
CREATE TABLE word_pages(id INTEGER PRIMARY KEY, body BLOB NOT NULL);
)sql",
                                                R"sql(
CREATE TABLE copied_sessions(session INTEGER PRIMARY KEY);
)sql",
                                                R"sql(
ALTER TABLE workspaces ADD COLUMN git_folder INTEGER NOT NULL DEFAULT 0;
ALTER TABLE workspaces ADD COLUMN created_ns INTEGER NOT NULL DEFAULT 0;
ALTER TABLE workspaces ADD COLUMN first_commit TEXT NOT NULL DEFAULT '';
ALTER TABLE workspaces ADD COLUMN folder_born_ns INTEGER NOT NULL DEFAULT 0;
ALTER TABLE workspaces ADD COLUMN since INTEGER NOT NULL DEFAULT 0;
ALTER TABLE workspaces ADD COLUMN seen INTEGER NOT NULL DEFAULT 0;
UPDATE workspaces SET seen = min(1000 * strftime('%s', 'now') + 999, (
  SELECT coalesce(max(max(ended, created)), 0) FROM sessions WHERE workspace = workspaces.id))
  WHERE is_repository;
CREATE TABLE future_times(session INTEGER PRIMARY KEY, earliest INTEGER NOT NULL);

CREATE TABLE exclusions(key INTEGER, reason INTEGER, PRIMARY KEY(key, reason)) WITHOUT ROWID;
INSERT INTO exclusions SELECT key, 0 FROM left_out WHERE is_excluded;
DELETE FROM left_out WHERE is_excluded;
ALTER TABLE left_out DROP COLUMN is_excluded;

CREATE TABLE session_aliases(alias INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE redaction_queue(session INTEGER PRIMARY KEY, has_moved INTEGER NOT NULL);
ALTER TABLE sources ADD COLUMN reader_version INTEGER NOT NULL DEFAULT 0;
CREATE TABLE readings(
  session INTEGER PRIMARY KEY, reader_version INTEGER NOT NULL, entries_before INTEGER);
CREATE TABLE withdrawn(session INTEGER, key INTEGER, PRIMARY KEY(session, key)) WITHOUT ROWID;
CREATE TABLE forgotten_in_forks(key INTEGER PRIMARY KEY, until INTEGER NOT NULL);
CREATE TABLE vectors(
  block INTEGER PRIMARY KEY, session INTEGER NOT NULL, slots INTEGER NOT NULL, body BLOB NOT NULL);
CREATE TABLE block_steps(id INTEGER PRIMARY KEY, version INTEGER NOT NULL, body BLOB NOT NULL);
CREATE TABLE block_filters(id INTEGER PRIMARY KEY, body BLOB NOT NULL, version INTEGER NOT NULL);
CREATE TABLE lost_events(key INTEGER PRIMARY KEY);
INSERT INTO settings SELECT 'has_forgotten', 1 FROM left_out LIMIT 1;
)sql"};

std::string database_in(const std::string& folder) {
  make_private_folder(folder);
  return Store::path_in(folder);
}

}  // namespace

db::Schema Store::schema() { return {.migrations = migrations}; }

Store::Store(std::string folder, Config config, std::int64_t patience_ms)
    : folder_(std::move(folder)),
      config_(std::move(config)),
      database_(database_in(folder_), schema(), patience_ms) {
  tune_for(Job::lookup);
}

Store::Store(std::unique_ptr<db::Server> server, Config config)
    : config_(std::move(config)), database_(std::move(server), "SELECT take_turn('history')") {}

void Store::tune_for(Job job) {
  // Small, as a lookup seldom reads a page twice, and `serve` has a cache for each open request.
  db::Tuning tuning{.cache_mb = 1};
  if (job == Job::scan) tuning.mmap_mb = 2047;
  if (job == Job::bulk_write) tuning = {.cache_mb = 32, .checkpoint_mb = 64};
  database_.tune(tuning.with(config_));
}

std::optional<File> Store::lock_for_import(const Stop& stop) {
  database_.require_writable();
  return take_lock(folder_ + "/import.lock", stop);
}

bool Store::is_idle(const std::string& folder) {
  return File::open_to_write(folder + "/import.lock").try_lock();
}

std::uint64_t Store::setting(std::string_view name) {
  return static_cast<std::uint64_t>(
      database_.integer("SELECT value FROM settings WHERE name = ?", name));
}

void Store::set(std::string_view name, std::uint64_t value) {
  database_.execute(
      "INSERT INTO settings VALUES (?, ?) ON CONFLICT(name) DO UPDATE SET value = excluded.value",
      name, value);
}

}  // namespace annals::history
