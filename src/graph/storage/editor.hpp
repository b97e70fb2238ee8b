// Changes single nodes and edges, and refuses what would break the schema. Use it in a transaction.
#pragma once

#include "graph/storage/backend.hpp"

namespace annals::graph {

struct Changes {
  std::int64_t nodes_created = 0;
  std::int64_t edges_created = 0;
  std::int64_t properties_set = 0;
  std::int64_t nodes_deleted = 0;
  std::int64_t edges_deleted = 0;
};

class Editor {
 public:
  using Properties = std::vector<std::pair<std::string, Value>>;

  Editor(Backend& backend, const Schema& schema, std::int64_t time)
      : backend_(&backend), schema_(&schema), time_(time) {}

  // These return its number.
  std::int64_t add_node(TypeSet type, const Properties& properties);
  std::int64_t add_edge(TypeSet type, const Value& from, const Value& to,
                        const Properties& properties);
  void set(std::int64_t id, const std::string& property, const Value& value);
  // One that is gone already is passed over.
  void erase(std::int64_t id, bool with_edges);

  // Checks the required properties, which a later clause could still have set.
  [[nodiscard]] Changes finish();

 private:
  [[nodiscard]] const Table& table_of(std::int64_t id) const {
    return schema_->tables[table_of_id(id)];
  }
  [[nodiscard]] Row new_row(Kind kind, TypeSet type, const Properties& properties);
  [[nodiscard]] const EntityType& type_in(const Row& row) const;
  void put(Row& row, const std::string& property, const Value& value) const;
  void insert(const Row& row);
  void erase_edges_of(const Row& node, bool detaches);
  void require_free_key(const Row& node);
  void require_only_edge(const Row& edge);
  [[nodiscard]] bool has_expired(std::int64_t id);
  // Moves the row to the table of the past, whereas remove() leaves no trace.
  void retire(std::int64_t id);
  void remove(std::int64_t id);
  [[nodiscard]] std::vector<Row> ids_where(const Table& table, const std::string& column,
                                           const Value& value, Kind kind);

  Backend* backend_;
  const Schema* schema_;
  std::int64_t time_;
  Changes changes_;
  std::vector<std::int64_t> incomplete_;
};

}  // namespace annals::graph
