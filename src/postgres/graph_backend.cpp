#include "postgres/graph_backend.hpp"

#include <fmt/core.h>

#include <optional>
#include <unordered_map>
#include <utility>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "postgres/connection.hpp"

namespace annals::postgres {
namespace {

using graph::Kind;
using graph::Row;
using graph::Type;
using graph::Value;

constexpr std::size_t copy_chunk_bytes = std::size_t{256} << 10;

std::string text_of(const Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr ? *text : graph::to_json(value);
}

Value value_from(std::string_view text, const Type& type) {
  if (type.is(Kind::text)) return std::string(text);
  if (type.is(Kind::boolean)) return text == "t";
  return type.is(Kind::real) ? Value(graph::parse_real(text).value_or(0))
                             : Value(parse_integer(text).value_or(0));
}

class Server final : public graph::Backend {
 public:
  Server(const db::Address& address, const std::string& name)
      : name_(name), schema_("annals_graph_" + sha256(name).substr(0, 24)), connection_(address) {
    stop = address.stop;
    script(
        fmt::format("SET plan_cache_mode = force_generic_plan; "
                    "SET jit = off; SET join_collapse_limit = 11; "
                    "SET search_path = {}",
                    schema_));
  }

  [[nodiscard]] graph::Dialect dialect() const override { return graph::Dialect::postgres; }

  std::vector<Row> run(const std::string& sql, const Row& values, const std::vector<Type>& columns,
                       std::size_t max_rows) override {
    std::vector<std::string> texts;
    texts.reserve(values.size());
    std::vector<const char*> pointers;
    pointers.reserve(values.size());
    for (const Value& value : values)
      pointers.push_back(value.is_null() ? nullptr : texts.emplace_back(text_of(value)).c_str());
    const std::string& name = prepared(
        max_rows < INT32_MAX ? fmt::format("{} LIMIT {}", sql, max_rows + 1) : sql, values.size());
    const Result result =
        finish(PQsendQueryPrepared(handle(), name.c_str(), static_cast<int>(pointers.size()),
                                   pointers.data(), nullptr, nullptr, 0));
    std::vector<Row> rows(static_cast<std::size_t>(PQntuples(result.get())));
    for (int at = 0; at < PQntuples(result.get()); ++at) {
      Row& row = rows[static_cast<std::size_t>(at)];
      for (const Type& type : columns) {
        const auto column = static_cast<int>(row.size());
        row.push_back(PQgetisnull(result.get(), at, column) != 0
                          ? Value()
                          : value_from(PQgetvalue(result.get(), at, column), type));
      }
    }
    return rows;
  }

  std::string explain(const std::string& sql, const Row& values) override {
    std::string plan;
    for (const Row& row : run("EXPLAIN " + sql, values, {{Kind::text}}, SIZE_MAX))
      plan += text_of(row.front()) + "\n";
    return plan;
  }

  std::unique_ptr<graph::BulkInsert> insert_into(const std::string& table,
                                                 std::size_t /*columns*/) override {
    script(fmt::format("COPY {} FROM STDIN (FORMAT csv)", table));
    return std::make_unique<Copy>(*this);
  }

  void in_transaction(bool writes, const std::function<void()>& work) override {
    try {
      script(writes ? fmt::format(
                          "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({})",
                          hash_text(schema_) >> 1)
                    : "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
      require_expected_schema();
      work();
    } catch (...) {
      PQclear(PQexec(handle(), "ROLLBACK"));
      throw;
    }
    script("COMMIT");
  }

  void make_room() override {
    script(
        fmt::format("CREATE SCHEMA IF NOT EXISTS {}; CREATE TABLE IF NOT EXISTS graph(version "
                    "bigint, schema text)",
                    schema_));
    record_name();
  }

  // Without the vacuum, it cannot answer from an index alone.
  void gather_statistics(const std::vector<std::string>& tables) override {
    script("VACUUM ANALYZE " + join(tables, ", "));
    // A statement that was prepared for a table's former columns would be refused.
    script("DEALLOCATE ALL");
    names_.clear();
    record_name();
  }

  bool compact(const std::vector<std::string>& tables) override {
    script("VACUUM FULL " + join(tables, ", "));
    return true;
  }

  [[nodiscard]] std::int64_t trips() const override { return trips_; }

 private:
  class Copy final : public graph::BulkInsert {
   public:
    explicit Copy(Server& server) : server_(&server) {}

    void add(const Row& row) override {
      for (const Value& value : row) {
        if (const auto* text = std::get_if<std::string>(&value)) {
          lines_ += '"';
          for (const char c : *text) lines_.append(c == '"' ? 2 : 1, c);
          lines_ += '"';
        } else if (!value.is_null()) {
          lines_ += graph::to_json(value);
        }
        lines_ += &value == &row.back() ? '\n' : ',';
      }
      if (lines_.size() > copy_chunk_bytes) flush();
    }

    void finish() override {
      flush();
      server_->finish(PQputCopyEnd(server_->handle(), nullptr));
    }

   private:
    void flush() {
      server_->connection_.require(
          PQputCopyData(server_->handle(), lines_.data(), static_cast<int>(lines_.size())));
      lines_.clear();
    }

    Server* server_;
    std::string lines_;
  };

  [[nodiscard]] PGconn* handle() const { return connection_.handle(); }

  // The schema is named by a hash, so its comment tells whose it is. Only an owner may set that.
  void record_name() {
    const std::vector<Row> commands =
        run("SELECT format('COMMENT ON SCHEMA %I IS %L', nspname, $1::text) FROM pg_namespace "
            "WHERE nspname = current_schema() AND pg_has_role(nspowner, 'USAGE') "
            "AND obj_description(oid, 'pg_namespace') IS NULL",
            {name_}, {{Kind::text}}, SIZE_MAX);
    for (const Row& command : commands) script(text_of(command.front()));
  }

  Result finish(int was_sent) {
    ++trips_;
    std::optional<std::int64_t> cancelled_at;
    Result last = connection_.finish(was_sent, [&](std::int64_t ms) {
      if (cancelled_at && ms - *cancelled_at >= silence_after_stop_ms) connection_.give_up();
      if (cancelled_at || !stop.requested()) return;
      cancelled_at = ms;
      connection_.cancel();
    });
    if (PQresultStatus(last.get()) != PGRES_FATAL_ERROR) return last;
    const std::string state = field_of(last, PG_DIAG_SQLSTATE);
    if (state == "57014") throw graph::query_stopped();
    const std::string message = field_of(last, PG_DIAG_MESSAGE_PRIMARY);
    throw state.starts_with("22") || state.starts_with("54")
        ? Error(ErrorCode::bad_input, "the query cannot be answered: " + message)
        : refusal_in(last, connection_.name());
  }

  void script(const std::string& sql) { finish(PQsendQuery(handle(), sql.c_str())); }

  const std::string& prepared(const std::string& sql, std::size_t parameters) {
    if (const auto known = names_.find(sql); known != names_.end()) return known->second;
    std::string name = fmt::format("s{}", names_.size());
    // One that the statement ends up not using needs a type too.
    constexpr Oid text_type = 25;
    std::vector<Oid> types(parameters);
    for (std::size_t at = 0; at < parameters; ++at)
      types[at] = contains(sql, fmt::format("${}::", at + 1)) ? 0 : text_type;
    finish(PQsendPrepare(handle(), name.c_str(), sql.c_str(), static_cast<int>(parameters),
                         types.data()));
    return names_.emplace(sql, std::move(name)).first->second;
  }

  std::int64_t trips_ = 0;
  std::string name_;
  std::string schema_;
  Connection connection_;
  std::unordered_map<std::string, std::string> names_;  // Of prepared statements.
};

}  // namespace

std::unique_ptr<graph::Backend> open_graph(const db::Address& address, const std::string& name) {
  return std::make_unique<Server>(address, name);
}

}  // namespace annals::postgres
