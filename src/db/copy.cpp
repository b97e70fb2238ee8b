#include "db/copy.hpp"

#include <fmt/core.h>

#include "base/os/files.hpp"
#include "db/connection.hpp"
#include "db/database.hpp"
#include "db/wal.hpp"

namespace annals::db {
namespace {

void copy_pages(const std::string& from, const std::string& to) {
  const Connection source(from, can_write(from));
  const Connection copy(to, true);
  copy.run_script("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
  sqlite3_backup* backup = sqlite3_backup_init(copy.handle(), "main", source.handle(), "main");
  if (backup == nullptr) throw copy.error(sqlite3_errcode(copy.handle()));
  // In one step, which is one snapshot.
  const int result = sqlite3_backup_step(backup, -1);
  sqlite3_backup_finish(backup);
  if (result == SQLITE_DONE) return;
  const Error cause = copy.error(result);
  throw Error(cause.code(), fmt::format("cannot copy {} to {}", from, cause.what()), cause.hint());
}

std::string check_pages(const std::string& path, bool writable) try {
  require_sound_wal(path);
  Connection connection(path, writable);
  Rows verdict(connection, "PRAGMA integrity_check(1)");
  if (verdict.next() && verdict.bytes(0) == "ok") return {};
  return path + " has damaged pages or indexes";
} catch (const Error& error) {
  if (error.code() != ErrorCode::damaged) throw;
  return error.what();
}

}  // namespace

void copy_database(const std::string& from, const std::string& to) {
  require_sound_wal(from);
  File file = File::open_to_write(to);
  copy_pages(from, to);
  file.sync();
  if (!check_pages(to, false).empty())
    throw Error(ErrorCode::damaged, fmt::format("{} is damaged, so nothing was kept", from),
                salvage_hint);
}

std::string find_damage_in(const std::string& path) { return check_pages(path, can_write(path)); }

}  // namespace annals::db
