#include "db/database.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <utility>

#include "base/os/lock.hpp"
#include "db/connection.hpp"
#include "db/format_version.hpp"
#include "db/migrated_view.hpp"
#include "db/server.hpp"
#include "db/wal.hpp"

namespace annals::db {
namespace {

bool has_writer(const std::string& path) {
  return exists(path + ".lock") && !File::open_to_read(path + ".lock").try_lock();
}

}  // namespace

Tuning Tuning::with(const Config& config) const {
  const auto chosen = [](std::int64_t set, std::int64_t own) { return set != 0 ? set : own; };
  return {chosen(config.cache_mb, cache_mb), chosen(config.mmap_mb, mmap_mb),
          chosen(config.checkpoint_mb, checkpoint_mb)};
}

Transaction::Transaction(Database& database, const std::string& begin, std::optional<File> lock)
    : Transaction(database, std::move(lock)) {
  // The delegated constructor has finished, so if this throws, the destructor rolls back.
  database.run_script(begin);
}

Transaction::Transaction(Transaction&& other) noexcept
    : database_(std::exchange(other.database_, nullptr)), lock_(std::move(other.lock_)) {}

Transaction::~Transaction() {
  if (database_ == nullptr) return;
  try {
    database_->run_script("ROLLBACK");
  } catch (const std::exception&) {
    return;  // The failure that led here has ended it already.
  }
}

void Transaction::commit() {
  database_->run_script("COMMIT");
  Database& database = *std::exchange(database_, nullptr);
  if (lock_) database.checkpoint_if_due();
  lock_.reset();
}

Database::Database(std::string path, const Schema& schema, std::int64_t patience_ms)
    : path_(std::move(path)), patience_ms_(patience_ms), is_writable_(can_write(path_)) {
  connect(schema);
  check_wal_tail();
  if (version() != std::ssize(schema.migrations) ||
      integer("PRAGMA application_id") != application_id) {
    migrate_or_view(schema);
  }
}

void Database::connect(const Schema& schema) {
  // A new file is created and put in WAL mode under the lock, as several processes may race to it.
  std::optional<File> first_opener;
  if (is_writable_ && size_of_file(path_) == 0) {
    first_opener = lock();
    if (!exists(path_)) {
      remove_tree(path_ + "-wal");  // Left by a database that was moved aside.
      File::open_to_write(path_).write({});
    }
  }
  connection_ = std::make_unique<Connection>(path_, is_writable_);
  connection_->wait_at_most(patience_ms_);
  if (first_opener) connection_->run_script("PRAGMA journal_mode = WAL");
  first_opener.reset();

  try {
    // Deleted text that must leave the file is removed by vacuum().
    connection_->run_script(fmt::format("PRAGMA secure_delete = OFF; PRAGMA synchronous = {}",
                                        schema.sync_each_commit ? "FULL" : "NORMAL"));
  } catch (const Error&) {
    // A full disk has no room even for the WAL's index. A mere reader can keep that in memory.
    if (sqlite3_extended_errcode(connection_->handle()) != SQLITE_IOERR_SHMSIZE &&
        sqlite3_extended_errcode(connection_->handle()) != SQLITE_IOERR_SHMOPEN)
      throw;
    connection_.reset();
    connection_ = std::make_unique<Connection>(path_, false);
    is_writable_ = false;
    disk_fault_.emplace(ErrorCode::io, fmt::format("{} cannot be written: its disk is full", path_),
                        "free some disk space and try again; nothing was lost");
  }
}

// Reading the version makes SQLite read the WAL. Only if it ignored a tail is there anything to
// check.
void Database::check_wal_tail() {
  std::ignore = version();
  const std::int64_t size = size_of_file(path_ + "-wal");
  if (size <= wal_header_bytes || size <= connection_->committed_wal_bytes().value_or(0)) return;
  // That part may be a writer's open transaction, and a long one.
  if (!has_writer(path_)) require_sound_wal(path_);
}

// Cuts off the frames that a failed write left behind: they would look like damage once new ones
// were written before them. Call it in a write transaction.
void Database::drop_wal_tail() {
  const std::string wal = path_ + "-wal";
  const std::int64_t size = size_of_file(wal);
  if (size <= wal_header_bytes) return;
  const std::int64_t committed = connection_->committed_wal_bytes().value_or(size);
  if (size <= committed) return;
  require_sound_wal(path_);
  if (truncate(wal.c_str(), committed) != 0) throw system_error("shorten", wal);
}

Database::Database(std::unique_ptr<Server> server, std::string take_turn)
    : path_(server->name()),
      patience_ms_(usual_patience_ms),
      server_(std::move(server)),
      take_turn_(std::move(take_turn)) {}

Database::~Database() = default;

void Database::run_script(const std::string& sql) {
  if (server_) {
    server_->run_script(sql);
  } else {
    connection_->run_script(sql);
  }
}

void Database::for_each_with(std::string_view sql, const std::vector<std::int64_t>& ids,
                             const std::function<void(const Rows&)>& visit) {
  if (ids.empty()) return;
  const std::string whole = fmt::format("{} = {}", sql, server_ ? "ANY(?)" : "?");
  const auto visit_all = [&](Rows rows) {
    while (rows.next()) visit(rows);
  };
  if (server_) {
    visit_all(query(whole, ids));
  } else {
    for (const std::int64_t id : ids) visit_all(query(whole, id));
  }
}

// If an older file cannot be written, it is read through a view that is migrated in memory.
void Database::migrate_or_view(const Schema& schema) try {
  migrate(schema);
} catch (const Error& error) {
  const bool cannot_write = error.code() == ErrorCode::io || error.code() == ErrorCode::read_only;
  if (!cannot_write || version() < 1 || version() > std::ssize(schema.migrations)) throw;
  if (error.code() == ErrorCode::io) disk_fault_ = error;
  is_writable_ = false;
  connection_.reset();
  connection_ = open_migrated_view(path_, schema);
}

// Throws if the header contradicts the tables. Otherwise a file with a damaged header would be
// taken for another program's, or be migrated a second time.
void Database::require_sound_header(const Schema& schema) {
  const Definitions definitions = definitions_in(*connection_);
  if (definitions.empty()) return;
  const FormatMatch match = match_format(schema, definitions);
  const bool has_our_id = integer("PRAGMA application_id") == application_id;
  const std::int64_t stated = version();
  const bool is_impossible = stated < 1 || stated > max_format_version;
  const bool is_belied =
      stated != match.version && stated <= std::ssize(schema.migrations) && match.is_exact;
  // With our id, the version must be plausible. Without it, our exact tables mean that the id was
  // lost.
  if (has_our_id ? is_impossible || is_belied : match.is_exact)
    throw Error(ErrorCode::damaged, fmt::format("the header of {} is damaged", path_),
                salvage_hint);
}

void Database::migrate(const Schema& schema) {
  Transaction transaction = is_writable_ ? write() : snapshot();
  require_sound_header(schema);
  if (integer("PRAGMA application_id") != application_id &&
      integer("SELECT count(*) FROM sqlite_schema") > 0) {
    throw Error(ErrorCode::damaged, fmt::format("{} is not a database of Annals", path_),
                "choose another folder with --store");
  }
  const std::int64_t newest = std::ssize(schema.migrations);
  // Read under the lock: another process may have just migrated it.
  const std::int64_t found = version();
  if (found > newest) {
    throw Error(
        ErrorCode::newer_format,
        fmt::format("{} has format version {}, from a newer release; this one reads up to {}",
                    path_, found, newest),
        "upgrade Annals; the file was not changed");
  }
  if (found == newest) return;
  require_writable();
  for (const char* migration : schema.migrations.subspan(static_cast<std::size_t>(found))) {
    connection_->run_script(migration);
  }
  connection_->run_script(
      fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, newest));
  transaction.commit();
}

void Database::require_writable() const {
  if (is_writable_) return;
  if (disk_fault_) throw Error(*disk_fault_);
  throw Error(ErrorCode::read_only, fmt::format("{} cannot be written", path_),
              "run this outside the sandbox, or as the store's owner");
}

File Database::lock() {
  require_writable();
  std::optional<File> taken = take_lock(path_ + ".lock", Stop().within(patience_ms_));
  if (!taken) {
    throw Error(ErrorCode::busy, fmt::format("another process keeps {} locked", path_),
                "try again when it has finished");
  }
  return std::move(*taken);
}

// On a server, READ COMMITTED lets a writer that had to wait see what the one before it committed.
Transaction Database::write() {
  if (server_) return {*this, "BEGIN ISOLATION LEVEL READ COMMITTED; " + take_turn_};
  Transaction transaction(*this, "BEGIN IMMEDIATE", lock());
  drop_wal_tail();
  return transaction;
}

Transaction Database::snapshot() {
  return {*this,
          std::string(server_ ? "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" : "BEGIN")};
}

void Database::tune(const Tuning& tuning) {
  if (server_) return;
  tuning_ = tuning;
  // A negative cache size is in KiB.
  connection_->run_script(fmt::format("PRAGMA cache_size = {}; PRAGMA mmap_size = {}",
                                      -tuning.cache_mb * 1024, tuning.mmap_mb << 20));
}

void Database::checkpoint() {
  const File held = lock();
  checkpoint_if_due();
}

void Database::checkpoint_if_due() {
  if (size_of_file(path_ + "-wal") < tuning_.checkpoint_mb << 20) return;
  sqlite3* const handle = connection_->handle();
  connection_->wait_at_most(0);  // Do not wait for readers.
  // If it fails, the commits are still safe in the WAL, and the next writer tries again.
  sqlite3_wal_checkpoint_v2(handle, nullptr, SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
  connection_->wait_at_most(patience_ms_);
}

std::int64_t Database::steps() const { return connection_->steps; }

void Database::vacuum() {
  const File held = lock();
  connection_->run_script("VACUUM");
}

bool Database::empty_wal(std::int64_t patience_ms) {
  const File held = lock();
  connection_->wait_at_most(patience_ms);
  const int result = sqlite3_wal_checkpoint_v2(connection_->handle(), nullptr,
                                               SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
  if (result != SQLITE_BUSY) connection_->check(result);
  connection_->wait_at_most(patience_ms_);
  return result == SQLITE_OK;
}

}  // namespace annals::db
