// A graph in a SQLite file of its own.
#include <fmt/core.h>

#include <array>
#include <unordered_map>

#include "base/os/parallel.hpp"
#include "base/text.hpp"
#include "db/connection.hpp"
#include "db/database.hpp"
#include "graph/storage/backend.hpp"

namespace annals::graph {
namespace {

// The other tables follow from the schema that is stored here.
constexpr std::array<const char*, 1> graph_migrations{
    "CREATE TABLE graph(version INTEGER, schema TEXT);"};
constexpr int steps_between_checks = 10'000;
constexpr std::int64_t patience_with_readers_ms = 3000;

using Prepared = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;
using Resetter = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_reset)>;

void bind_values(sqlite3_stmt* statement, const Row& values) {
  int number = 0;
  for (const Value& value : values) {
    ++number;
    if (const auto* whole = std::get_if<std::int64_t>(&value)) {
      sqlite3_bind_int64(statement, number, *whole);
    } else if (const auto* text = std::get_if<std::string>(&value)) {
      sqlite3_bind_text64(statement, number, text->data(), text->size(), SQLITE_STATIC,
                          SQLITE_UTF8);
    } else if (const auto* real = std::get_if<double>(&value)) {
      sqlite3_bind_double(statement, number, *real);
    } else if (const auto* truth = std::get_if<bool>(&value)) {
      sqlite3_bind_int(statement, number, *truth ? 1 : 0);
    } else {
      sqlite3_bind_null(statement, number);
    }
  }
}

Value column_value(sqlite3_stmt* statement, int column, const Type& type) {
  if (sqlite3_column_type(statement, column) == SQLITE_NULL) return {};
  if (type.is(Kind::real)) return sqlite3_column_double(statement, column);
  if (type.is(Kind::boolean)) return sqlite3_column_int(statement, column) != 0;
  if (!type.is(Kind::text))
    return static_cast<std::int64_t>(sqlite3_column_int64(statement, column));
  const auto* bytes = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
  const std::string_view text(bytes,
                              static_cast<std::size_t>(sqlite3_column_bytes(statement, column)));
  return std::string(text);
}

Error statement_failure(db::Connection& connection, int result) {
  if (result == SQLITE_INTERRUPT) return query_stopped();
  if (result != SQLITE_ERROR && result != SQLITE_TOOBIG) return connection.error(result);
  const char* reason = sqlite3_errmsg(connection.handle());
  if (contains(reason, "parser stack"))
    return {ErrorCode::bad_input, "the query is nested more deeply than SQLite can take",
            "split it"};
  return {ErrorCode::bad_input, fmt::format("the query cannot be answered: {}", reason)};
}

// Returns whether there is a row.
bool step_once(db::Connection& connection, sqlite3_stmt* statement) {
  const int result = sqlite3_step(statement);
  if (result != SQLITE_ROW && result != SQLITE_DONE) throw statement_failure(connection, result);
  return result == SQLITE_ROW;
}

class SqliteInsert final : public BulkInsert {
 public:
  SqliteInsert(db::Connection& connection, sqlite3_stmt* statement)
      : connection_(&connection), statement_(statement) {}
  void add(const Row& row) override {
    const Resetter resetter(statement_, sqlite3_reset);
    bind_values(statement_, row);
    step_once(*connection_, statement_);
  }
  void finish() override {}

 private:
  db::Connection* connection_;
  sqlite3_stmt* statement_;
};

class SqliteBackend final : public Backend {
 public:
  SqliteBackend(const std::string& path, const db::Tuning& tuning)
      : database_(path, file_schema()), connection_(&database_.connection()) {
    database_.tune(tuning);
    // For the sorting that builds an index.
    sqlite3_limit(connection_->handle(), SQLITE_LIMIT_WORKER_THREADS,
                  static_cast<int>(core_count()));
    sqlite3_progress_handler(
        connection_->handle(), steps_between_checks,
        [](void* own) { return static_cast<const Stop*>(own)->requested() ? 1 : 0; }, &stop);
  }

  [[nodiscard]] Dialect dialect() const override { return Dialect::sqlite; }

  std::vector<Row> run(const std::string& sql, const Row& values, const std::vector<Type>& columns,
                       std::size_t max_rows) override {
    sqlite3_stmt* statement = prepared(sql);
    const Resetter resetter(statement, sqlite3_reset);
    bind_values(statement, values);
    std::vector<Row> rows;
    while (rows.size() <= max_rows && step_once(*connection_, statement)) {
      Row& row = rows.emplace_back();
      row.reserve(columns.size());
      for (const Type& type : columns)
        row.push_back(column_value(statement, static_cast<int>(row.size()), type));
    }
    return rows;
  }

  // Each row of SQLite's plan has its id, its parent's id, an unused number, and its text.
  std::string explain(const std::string& sql, const Row& values) override {
    std::unordered_map<std::int64_t, std::size_t> depths;
    std::string plan;
    for (const Row& row :
         run("EXPLAIN QUERY PLAN " + sql, values,
             {{Kind::integer}, {Kind::integer}, {Kind::integer}, {Kind::text}}, SIZE_MAX)) {
      const std::size_t depth = depths[row[1].integer()];
      depths[row[0].integer()] = depth + 1;
      plan += std::string(2 * depth, ' ') + row[3].text() + "\n";
    }
    return plan;
  }

  std::unique_ptr<BulkInsert> insert_into(const std::string& table, std::size_t columns) override {
    std::string marks = "?";
    for (; columns > 1; --columns) marks += ", ?";
    return std::make_unique<SqliteInsert>(
        *connection_, prepared(fmt::format("INSERT INTO {} VALUES ({})", table, marks)));
  }

  void in_transaction(bool writes, const std::function<void()>& work) override {
    db::Transaction transaction = writes ? database_.write() : database_.snapshot();
    require_expected_schema();
    work();
    transaction.commit();
  }

  void gather_statistics(const std::vector<std::string>& /*tables*/) override {
    in_transaction(true,
                   [this] { connection_->run_script("PRAGMA analysis_limit = 1000; ANALYZE"); });
  }

  bool compact(const std::vector<std::string>& /*tables*/) override {
    database_.vacuum();
    return database_.empty_wal(patience_with_readers_ms);
  }

  [[nodiscard]] std::int64_t trips() const override {
    int misses = 0;
    int unused = 0;
    sqlite3_db_status(connection_->handle(), SQLITE_DBSTATUS_CACHE_MISS, &misses, &unused, 0);
    return misses;
  }

 private:
  sqlite3_stmt* prepared(const std::string& sql) {
    if (const auto known = statements_.find(sql); known != statements_.end())
      return known->second.get();
    sqlite3_stmt* statement = nullptr;
    const int result =
        sqlite3_prepare_v2(connection_->handle(), sql.c_str(), -1, &statement, nullptr);
    if (result != SQLITE_OK) throw statement_failure(*connection_, result);
    return statements_.emplace(sql, Prepared(statement, sqlite3_finalize)).first->second.get();
  }

  db::Database database_;
  db::Connection* connection_;
  std::unordered_map<std::string, Prepared> statements_;  // Finalized before the database closes.
};

}  // namespace

Error query_stopped() {
  return {ErrorCode::busy, "the query was stopped before its end; nothing was changed",
          "narrow it, or allow more with --timeout"};
}

db::Schema file_schema() {
  return {.migrations = graph_migrations, .sync_each_commit = true, .has_more_tables = true};
}

std::unique_ptr<Backend> open_sqlite(const std::string& path, const db::Tuning& tuning) {
  return std::make_unique<SqliteBackend>(path, tuning);
}

}  // namespace annals::graph
