// A typed graph in a database, and queries on it.
#pragma once

#include "graph/storage/editor.hpp"

namespace annals::graph {

inline constexpr std::size_t usual_max_rows = 10'000;

struct QueryOptions {
  std::optional<std::int64_t> as_of;
  std::size_t max_rows = usual_max_rows;  // More are an error, never cut silently.
};

struct Answer {
  std::vector<std::string> columns;
  std::vector<Row> rows;
  std::optional<Changes> changes;
};

// It can run again with other parameters of the same types.
struct PreparedQuery {
  BoundQuery bound;
  Statement statement;  // Of a read.
  QueryOptions options;
};

class Graph {
 public:
  // Throws `conflict` if the database holds a graph already.
  static void create(Backend& backend, const std::string& schema_toml);
  // Nothing if it holds none.
  [[nodiscard]] static std::optional<std::string> stored_schema(Backend& backend);

  Graph(Backend& backend, std::string_view schema_toml)
      : backend_(&backend), schema_(read_schema(schema_toml)) {}

  [[nodiscard]] const Schema& schema() const { return schema_; }
  [[nodiscard]] PreparedQuery prepare(std::string_view text, const Parameters& parameters,
                                      const QueryOptions& options = {}) const;
  // A query that writes changes all or nothing.
  [[nodiscard]] Answer run(const PreparedQuery& query, const Parameters& parameters);
  // The database's own plan.
  [[nodiscard]] std::string explain(const PreparedQuery& query, const Parameters& parameters);

 private:
  void show_entities(Value& value, const Type& type, std::optional<std::int64_t> as_of);

  Backend* backend_;
  Schema schema_;
};

// A number, true, false, null or a list as in JSON; anything else is text.
[[nodiscard]] Argument typed_argument(const std::string& text);

}  // namespace annals::graph
