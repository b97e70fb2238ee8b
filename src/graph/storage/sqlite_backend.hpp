// Statements on one SQLite connection. Private to src/graph.
#pragma once

#include <unordered_map>

#include "db/connection.hpp"
#include "graph/storage/backend.hpp"

namespace annals::graph {

class SqliteBackend : public Backend {
 public:
  [[nodiscard]] Dialect dialect() const override { return Dialect::sqlite; }
  std::vector<Row> run(const std::string& sql, const Row& values, const std::vector<Type>& columns,
                       std::size_t max_rows) override;
  std::string explain(const std::string& sql, const Row& values) override;
  std::unique_ptr<BulkInsert> insert_into(const std::string& table, std::size_t columns) override;
  [[nodiscard]] std::int64_t trips() const override;

 protected:
  // It must outlive the last statement that is run.
  void use(db::Connection& connection);

 private:
  class Insert;
  using Prepared = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

  [[nodiscard]] Error failure(int result) const;
  sqlite3_stmt* prepared(const std::string& sql);
  bool step(sqlite3_stmt* statement);

  db::Connection* connection_ = nullptr;
  std::unordered_map<std::string, Prepared> statements_;
};

}  // namespace annals::graph
