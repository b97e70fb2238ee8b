// One SQLite database in WAL mode, with its format version and its writer lock; or the same tables
// on a team's server.
//
// SQLite before 3.51.3 can corrupt a WAL database when one process writes while another
// checkpoints, so every commit and checkpoint here happens under one flock, and closing a
// connection never checkpoints. A Database is used by one thread at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/config.hpp"
#include "base/error.hpp"
#include "base/os/files.hpp"
#include "db/rows.hpp"

namespace annals::db {

struct Schema {
  // Element N takes a file from version N to N + 1. Released ones are never edited.
  std::span<const char* const> migrations;
  bool sync_each_commit = false;  // Otherwise a power cut may cost the last commits.
  bool has_more_tables = false;   // Than the migrations make, as a graph has.
};

struct Tuning {
  std::int64_t cache_mb = 8;
  std::int64_t mmap_mb = 0;
  // The first process to open the file reads the whole WAL, so it is kept short.
  std::int64_t checkpoint_mb = 1;

  [[nodiscard]] Tuning with(const Config& config) const;  // What the user set comes first.
};

inline constexpr std::int64_t usual_patience_ms = 60'000;

inline constexpr const char* salvage_hint =
    "annals salvage DIR saves all that is readable into a new store";

class Database;

// Rolls back unless committed. It must not outlive its Database, and transactions do not nest.
class Transaction {
 public:
  Transaction(Transaction&& other) noexcept;
  Transaction& operator=(Transaction&&) = delete;
  ~Transaction();

  void commit();

 private:
  friend class Database;
  Transaction(Database& database, std::optional<File> lock)
      : database_(&database), lock_(std::move(lock)) {}
  Transaction(Database& database, const std::string& begin, std::optional<File> lock = {});

  Database* database_;
  std::optional<File> lock_;
};

class Database {
 public:
  // Creates or migrates the file. One from a newer release is refused untouched, and so is
  // one whose WAL is damaged. One that cannot be written is opened for reading, in any older
  // format. It waits for another process's lock for at most `patience_ms`.
  Database(std::string path, const Schema& schema, std::int64_t patience_ms = usual_patience_ms);
  // `take_turn` is the statement that makes a writer wait for the others.
  Database(std::unique_ptr<Server> server, std::string take_turn);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  // Statements are prepared once. Text is copied; a blob must outlive the rows.
  template <class... Arguments>
  [[nodiscard]] Rows query(std::string_view sql, const Arguments&... arguments) {
    Rows rows = server_ ? Rows(*server_, sql) : Rows(*connection_, sql);
    (rows.bind(arguments), ...);
    return rows;
  }

  // Returns the number of rows changed.
  template <class... Arguments>
  std::int64_t execute(std::string_view sql, const Arguments&... arguments) {
    return query(sql, arguments...).run();
  }

  // The first column of the first row; zero if there is none.
  template <class... Arguments>
  [[nodiscard]] std::int64_t integer(std::string_view sql, const Arguments&... arguments) {
    Rows rows = query(sql, arguments...);
    return rows.next() ? rows.integer(0) : 0;
  }

  // The first column of every row.
  template <class... Arguments>
  [[nodiscard]] std::vector<std::int64_t> integers(std::string_view sql,
                                                   const Arguments&... arguments) {
    std::vector<std::int64_t> column;
    for (Rows rows = query(sql, arguments...); rows.next();) column.push_back(rows.integer(0));
    return column;
  }

  // `sql` ends in a column's name. Visits the rows in which that is one of `ids`, in no order, and
  // in one trip to a server.
  void for_each_with(std::string_view sql, const std::vector<std::int64_t>& ids,
                     const std::function<void(const Rows&)>& visit);

  // Waits for the writer lock; throws `busy` if it stays taken.
  [[nodiscard]] Transaction write();
  // All reads until it ends see one state.
  [[nodiscard]] Transaction snapshot();

  // Null for a file.
  [[nodiscard]] Server* server() const { return server_.get(); }

  void tune(const Tuning& tuning);

  // From here to connection(), only for a file.

  // Shortens the WAL if it has outgrown the tuning, unless a reader still needs it.
  void checkpoint();
  // After these two, nothing deleted is left in the file or its WAL. The second returns false if a
  // reader of an older state outlasts its patience.
  void vacuum();
  [[nodiscard]] bool empty_wal(std::int64_t patience_ms);

  // SQLite's count of the work done so far, which no machine's speed changes.
  [[nodiscard]] std::int64_t steps() const;

  // For statements whose values and types are known only as they run.
  [[nodiscard]] Connection& connection() { return *connection_; }
  [[nodiscard]] bool is_writable() const { return is_writable_; }
  // Throws `read_only` otherwise.
  void require_writable() const;
  [[nodiscard]] std::int64_t version() { return integer("PRAGMA user_version"); }
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  friend class Transaction;

  [[nodiscard]] File lock();
  void connect(const Schema& schema);
  void migrate(const Schema& schema);
  void migrate_or_view(const Schema& schema);
  void require_sound_header(const Schema& schema);
  void check_wal_tail();
  void drop_wal_tail();
  void checkpoint_if_due();
  void run_script(const std::string& sql);

  std::string path_;
  std::int64_t patience_ms_;
  bool is_writable_ = true;
  std::optional<Error> disk_fault_;  // Why not, if the permissions are not the reason.
  std::unique_ptr<Connection> connection_;
  Tuning tuning_;
  std::unique_ptr<Server> server_;  // In place of the connection.
  std::string take_turn_;
};

}  // namespace annals::db
