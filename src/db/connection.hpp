// The SQLite handle, its prepared statements and its errors.
#pragma once

#include <sqlite3.h>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace annals::db {

class Connection {
 public:
  struct Attached {};

  Connection(std::string path, bool writable);
  // To an empty database in memory, with the file attached to it for reading, as `stored`.
  Connection(std::string path, Attached /*tag*/);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  [[nodiscard]] sqlite3* handle() const { return handle_.get(); }
  // The cache slot for the prepared statement of `sql`. It is null at first, and while that
  // statement is in use.
  [[nodiscard]] sqlite3_stmt*& idle_statement(std::string_view sql);
  [[nodiscard]] sqlite3_stmt* prepare(std::string_view sql) const;
  void wait_at_most(std::int64_t ms) const;  // For SQLite's own locks.
  void run_script(const std::string& sql) const;

  // How much of the WAL SQLite takes as committed. Nothing if its index is not in shared memory, or
  // is being changed.
  [[nodiscard]] std::optional<std::int64_t> committed_wal_bytes() const;

  void check(int result) const {
    if (result != SQLITE_OK) throw error(result);
  }
  [[nodiscard]] Error error(int result) const;

  std::int64_t steps = 0;  // Of SQLite's virtual machine, in statements that have ended.

 private:
  void open_handle(const std::string& name, int mode);

  std::string path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_{nullptr, sqlite3_close_v2};
  std::map<std::string, sqlite3_stmt*, std::less<>> idle_;
};

[[nodiscard]] bool can_write(const std::string& path);

inline constexpr std::int64_t application_id = 0x416E6E6C;  // "Annl"
inline constexpr int busy_timeout_ms = 10'000;

}  // namespace annals::db
