// A typed graph in a database, and queries on it.
#pragma once

#include "graph/storage/editor.hpp"
#include "graph/storage/reader.hpp"

namespace annals::graph {

inline constexpr std::size_t usual_max_rows = 10'000;

struct QueryOptions {
  std::optional<std::int64_t> as_of;
  std::size_t max_rows = usual_max_rows;  // More are an error, never cut silently.
  bool allows_sql = true;                 // Otherwise the executor takes a point read too.
};

struct Answer {
  std::vector<std::string> columns;
  std::vector<Row> rows;
  std::optional<Changes> changes;
};

// It can run again with other parameters of the same types.
struct PreparedQuery {
  BoundQuery bound;
  Statement statement;  // Of a point read. Otherwise it is empty.
  QueryOptions options;
};

class Graph {
 public:
  // Throws `conflict` if the database holds a graph already.
  static void create(Backend& backend, const std::string& schema_toml);
  // Nothing if it holds none.
  [[nodiscard]] static std::optional<std::string> stored_schema(Backend& backend);

  // These arguments must outlive it.
  Graph(Backend& backend, std::string_view schema_toml);
  // It can only be read.
  Graph(std::unique_ptr<Source> source, std::string_view schema_toml, const Stop& stop);

  [[nodiscard]] const Schema& schema() const { return *schema_; }
  [[nodiscard]] PreparedQuery prepare(std::string_view text, const Parameters& parameters,
                                      const QueryOptions& options = {});
  // A query that writes changes all or nothing.
  [[nodiscard]] Answer run(const PreparedQuery& query, const Parameters& parameters);
  // Its plan, and for a point read the database's own.
  [[nodiscard]] std::string explain(const PreparedQuery& query, const Parameters& parameters);

 private:
  void show_entities(Value& value);
  void in_transaction(bool writes, const std::function<void()>& work);
  [[nodiscard]] std::vector<Row> run_point_read(const PreparedQuery& query,
                                                const Parameters& parameters);

  Backend* backend_ = nullptr;
  const Stop* stop_;
  std::unique_ptr<const Schema> schema_;  // The source and the reader point to it.
  std::unique_ptr<Source> source_;
  Reader reader_;
};

// A number, true, false, null, a list or a map as in JSON; anything else is text.
[[nodiscard]] Argument typed_argument(const std::string& text);

}  // namespace annals::graph
