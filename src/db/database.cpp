#include "db/database.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/os/lock.hpp"
#include "db/connection.hpp"
#include "db/server.hpp"

namespace annals::db {
namespace {

std::int64_t size_of(const std::string& path) {
  return stamp_of_file(path).value_or(FileStamp{}).size;
}

}  // namespace

Tuning Tuning::with(const Config& config) const {
  const auto chosen = [](std::int64_t set, std::int64_t own) { return set != 0 ? set : own; };
  return {chosen(config.cache_mb, cache_mb), chosen(config.mmap_mb, mmap_mb),
          chosen(config.checkpoint_mb, checkpoint_mb)};
}

Transaction::Transaction(Database& database, const std::string& begin, std::optional<File> lock)
    : Transaction(database, std::move(lock)) {
  // The object is whole by now, so a failure here is rolled back too.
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
  std::optional<File> first_opener;
  if (is_writable_ && size_of(path_) == 0) {
    first_opener = lock();
    if (!exists(path_)) {
      remove_tree(path_ + "-wal");  // Of one that was moved aside.
      File::open_to_write(path_).write({});
    }
  }
  connection_ = std::make_unique<Connection>(path_, is_writable_);
  connection_->wait_at_most(patience_ms_);
  if (first_opener) connection_->run_script("PRAGMA journal_mode = WAL");
  first_opener.reset();

  try {
    // What must really go is removed by vacuum().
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
    is_disk_full_ = true;
  }
  if (version() != std::ssize(schema.migrations) ||
      integer("PRAGMA application_id") != application_id) {
    migrate(schema);
  }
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

void Database::migrate(const Schema& schema) {
  Transaction transaction = is_writable_ ? write() : snapshot();
  if (integer("PRAGMA application_id") != application_id &&
      integer("SELECT count(*) FROM sqlite_schema") > 0) {
    throw Error(ErrorCode::damaged, fmt::format("{} is not a database of Annals", path_),
                "choose another folder with --store");
  }
  const std::int64_t newest = std::ssize(schema.migrations);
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
  if (is_disk_full_) {
    throw Error(ErrorCode::io, fmt::format("{} cannot be written: its disk is full", path_),
                "free some disk space and try again; nothing was lost");
  }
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

// After its turn has come, each statement must see what the writer before it committed.
Transaction Database::write() {
  if (server_) return {*this, "BEGIN ISOLATION LEVEL READ COMMITTED; " + take_turn_};
  return {*this, "BEGIN IMMEDIATE", lock()};
}

Transaction Database::snapshot() {
  return {*this,
          std::string(server_ ? "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" : "BEGIN")};
}

void Database::tune(const Tuning& tuning) {
  if (server_) return;
  tuning_ = tuning;
  connection_->run_script(fmt::format("PRAGMA cache_size = {}; PRAGMA mmap_size = {}",
                                      -tuning.cache_mb * 1024, tuning.mmap_mb << 20));
}

void Database::checkpoint() {
  const File held = lock();
  checkpoint_if_due();
}

void Database::checkpoint_if_due() {
  if (size_of(path_ + "-wal") < tuning_.checkpoint_mb << 20) return;
  sqlite3* const handle = connection_->handle();
  connection_->wait_at_most(0);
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
