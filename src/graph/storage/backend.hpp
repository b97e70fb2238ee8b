// A database that holds one graph. It is used by one thread at a time.
#pragma once

#include <functional>

#include "base/os/stop.hpp"
#include "db/database.hpp"
#include "graph/sql/sql.hpp"

namespace annals::graph {

// Takes rows for one table, in the order of its columns.
class BulkInsert {
 public:
  BulkInsert() = default;
  BulkInsert(const BulkInsert&) = delete;
  BulkInsert& operator=(const BulkInsert&) = delete;
  virtual ~BulkInsert() = default;
  virtual void add(const Row& row) = 0;
  virtual void finish() = 0;
};

class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  [[nodiscard]] virtual Dialect dialect() const = 0;
  // It is prepared once. Past `max_rows` it stops, with one more.
  virtual std::vector<Row> run(const std::string& sql, const Row& values = {},
                               const std::vector<Type>& columns = {},
                               std::size_t max_rows = SIZE_MAX - 1) = 0;
  [[nodiscard]] virtual std::string explain(const std::string& sql, const Row& values) = 0;
  [[nodiscard]] virtual std::unique_ptr<BulkInsert> insert_into(const std::string& table,
                                                                std::size_t columns) = 0;
  // Commits unless `work` throws. Writers take turns.
  virtual void in_transaction(bool writes, const std::function<void()>& work) = 0;
  // For a new graph: an empty table graph(version, schema), if opening did not make it.
  virtual void make_room() {}
  // After a load, outside its transaction.
  virtual void gather_statistics(const std::vector<std::string>& tables) = 0;
  // Outside a transaction: rewrites the files without what was deleted. False if a reader of an
  // older state keeps it in them.
  [[nodiscard]] virtual bool compact(const std::vector<std::string>& /*tables*/) { return true; }
  // Throws `conflict` if the graph no longer has `expected_schema`. Every transaction starts with
  // it.
  void require_expected_schema();

  // So far: pages that were read from a file, or round trips to a server.
  [[nodiscard]] virtual std::int64_t trips() const = 0;

  Stop stop;  // A statement that is running then throws `busy`.
  // The text that the caller numbers tables and types by. Empty: it is not checked.
  std::string expected_schema;
};

inline constexpr db::Tuning usual_tuning{.cache_mb = 32, .mmap_mb = 2047};

[[nodiscard]] db::Schema file_schema();
[[nodiscard]] std::unique_ptr<Backend> open_sqlite(const std::string& path,
                                                   const db::Tuning& tuning = usual_tuning);
[[nodiscard]] Error query_stopped();

}  // namespace annals::graph
