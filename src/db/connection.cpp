#include "db/connection.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "db/database.hpp"

namespace annals::db {
namespace {

// A reader that may not write needs the WAL's files to be there. Without them nobody has the
// database open, and it is read as it lies.
bool has_live_wal(const std::string& path) {
  const std::optional<FileStamp> wal = stamp_of_file(path + "-wal");
  return wal && (wal->size > 0 || exists(path + "-shm"));
}

std::string read_only_uri(const std::string& path) {
  std::string uri = "file:";
  for (const char c : path) {
    uri += is_alnum(c) || c == '/' ? std::string(1, c)
                                   : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri + (has_live_wal(path) ? "?mode=ro&readonly_shm=1" : "?immutable=1");
}

// When SQLite fails to open a file for writing, it tries reading, and forgets the first reason.
Error not_opened_for_writing(ErrorCode code, const std::string& path) {
  return {code, path + ": it or its log could not be opened for writing",
          "check the disk and the permissions of the store's files"};
}

}  // namespace

bool can_write(const std::string& path) {
  if (!exists(path)) return true;  // If it cannot be made, that is the error to report.
  // Only trying shows a sandbox's rules; access() does not.
  const int lock = open((path + ".lock").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  if (lock < 0) {
    if (errno == EIO || errno == EMFILE || errno == ENFILE)
      throw system_error("write", path + ".lock");
    return false;
  }
  close(lock);
  return access(path.c_str(), W_OK) == 0;
}

Connection::Connection(std::string path, bool writable) : path_(std::move(path)) {
  // Counting allocations takes a mutex on each.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);

  // SQLite would take it for a new database, and drop the log.
  if (stamp_of_file(path_).value_or(FileStamp{.size = 1}).size == 0 &&
      stamp_of_file(path_ + "-wal").value_or(FileStamp{}).size > 0)
    throw Error(ErrorCode::damaged, path_ + " has been emptied", salvage_hint);

  const int mode = writable ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY | SQLITE_OPEN_URI;
  sqlite3* opened = nullptr;
  const int result = sqlite3_open_v2((writable ? path_ : read_only_uri(path_)).c_str(), &opened,
                                     mode | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(opened);
  check(result);
  check(sqlite3_db_config(opened, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr));
  check(sqlite3_wal_autocheckpoint(opened, 0));
  wait_at_most(busy_timeout_ms);
}

void Connection::wait_at_most(std::int64_t ms) const {
  check(sqlite3_busy_timeout(handle(),
                             static_cast<int>(std::min<std::int64_t>(ms, busy_timeout_ms))));
}

Connection::~Connection() {
  for (const auto& [sql, statement] : idle_) sqlite3_finalize(statement);
}

sqlite3_stmt*& Connection::idle_statement(std::string_view sql) {
  const auto found = idle_.find(sql);
  return found != idle_.end() ? found->second : idle_[std::string(sql)];
}

sqlite3_stmt* Connection::prepare(std::string_view sql) const {
  sqlite3_stmt* statement = nullptr;
  check(
      sqlite3_prepare_v2(handle(), sql.data(), static_cast<int>(sql.size()), &statement, nullptr));
  return statement;
}

void Connection::run_script(const std::string& sql) const {
  check(sqlite3_exec(handle(), sql.c_str(), nullptr, nullptr, nullptr));
}

Error Connection::error(int result) const {
  std::string message = fmt::format("{}: {}", path_, sqlite3_errmsg(handle()));
  switch (result & 0xFF) {
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
      return {ErrorCode::busy, message, "another process is using the store; try again"};
    case SQLITE_READONLY:
      return not_opened_for_writing(ErrorCode::read_only, path_);
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      return {ErrorCode::damaged, message, salvage_hint};
    case SQLITE_FULL:
      return {ErrorCode::io, message, "free some disk space and try again; nothing was lost"};
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
      if (sqlite3_system_errno(handle()) == ENOENT && exists(path_))
        return not_opened_for_writing(ErrorCode::io, path_);
      if (const int cause = sqlite3_system_errno(handle()); cause != 0)
        message += fmt::format(" ({})", std::generic_category().message(cause));
      return {ErrorCode::io, message, "check the disk's space and the folder's permissions"};
    default:
      return {ErrorCode::internal, message};
  }
}

}  // namespace annals::db
