#include "db/connection.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "db/database.hpp"
#include "db/wal.hpp"

namespace annals::db {
namespace {

// A read-only connection needs the WAL's files to exist. Without them nobody has the database open,
// so the file is read as immutable.
bool has_live_wal(const std::string& path) {
  const std::optional<FileStamp> wal = stamp_of_file(path + "-wal");
  // A failed first write leaves only the WAL's header, on which a read-only connection retries for
  // ever.
  if (wal && wal->size == wal_header_bytes) return false;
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

// The header of the WAL's index, which starts with two copies of it: sqlite.org/walformat.html.
struct WalIndexHeader {
  std::array<std::uint32_t, 3> versions;
  std::uint8_t is_initialised;
  std::uint8_t is_big_endian;
  std::uint16_t page_bytes;  // 1 stands for 65536.
  std::uint32_t committed_frames;
  std::array<std::uint32_t, 7> rest;
  bool operator==(const WalIndexHeader&) const = default;
};
constexpr int wal_index_region_bytes = 32768;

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
  if (writable) {
    open_handle(path_, SQLITE_OPEN_READWRITE);
  } else {
    open_handle(read_only_uri(path_), SQLITE_OPEN_READONLY | SQLITE_OPEN_URI);
  }
}

Connection::Connection(std::string path, Attached /*tag*/) : path_(std::move(path)) {
  open_handle(":memory:", SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI);
  run_script(fmt::format("ATTACH '{}' AS stored", read_only_uri(path_)));
}

void Connection::open_handle(const std::string& name, int mode) {
  // Counting allocations takes a mutex on each.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);

  // An empty file with a WAL is damage. SQLite would take it for a new database, and drop the WAL.
  const std::optional<FileStamp> stamp = stamp_of_file(path_);
  if (stamp && stamp->size == 0 && size_of_file(path_ + "-wal") > 0)
    throw Error(ErrorCode::damaged, path_ + " has been emptied", salvage_hint);

  sqlite3* opened = nullptr;
  const int result = sqlite3_open_v2(name.c_str(), &opened, mode | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(opened);
  check(result);
  // Only Database checkpoints, under its lock.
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

// Uses SQLite's own mapping, as opening and closing the index would drop this process's POSIX locks
// on it.
std::optional<std::int64_t> Connection::committed_wal_bytes() const {
  sqlite3_file* file = nullptr;
  check(
      sqlite3_file_control(handle(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file)));
  volatile void* index = nullptr;
  if (file->pMethods == nullptr || file->pMethods->xShmMap == nullptr) return std::nullopt;
  const int result = file->pMethods->xShmMap(file, 0, wal_index_region_bytes, 0, &index);
  if ((result != SQLITE_OK && result != SQLITE_READONLY) || index == nullptr) return std::nullopt;

  std::array<WalIndexHeader, 2> copies{};
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the two copies show a torn read.
  std::memcpy(copies.data(), const_cast<void*>(index), sizeof copies);
  const WalIndexHeader& header = copies[0];
  if (header != copies[1] || header.is_initialised == 0) return std::nullopt;
  const std::int64_t page_bytes = header.page_bytes == 1 ? 65536 : header.page_bytes;
  return wal_header_bytes + header.committed_frames * (frame_header_bytes + page_bytes);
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
      // A format number in the header that SQLite has never had.
      if (message.ends_with("unsupported file format"))
        return {ErrorCode::damaged, message, salvage_hint};
      return {ErrorCode::internal, message};
  }
}

}  // namespace annals::db
