#include "graph/storage/mapped.hpp"

#include <algorithm>

#include "graph/storage/tables.hpp"

namespace annals::graph {
namespace {

class MappedSource final : public Source {
 public:
  MappedSource(Schema schema, Mapping mapping)
      : schema_(std::move(schema)), mapping_(std::move(mapping)), fetched_(schema_.tables.size()) {}

  bool begin(std::int64_t /*time*/, bool /*reads_past*/) override { return true; }
  [[nodiscard]] std::size_t lookup_cost() const override { return 1; }
  std::size_t extent(std::size_t table) override { return rows_of(table).count; }

  void read_all(std::size_t table, const std::vector<std::size_t>& columns,
                const Visitor& visit) override {
    Row row(columns.size());
    for (std::size_t place = 1; place <= extent(table); ++place) {
      for (std::size_t at = 0; at < columns.size(); ++at)
        row[at] = read_cell(id_at(table, place), columns[at]);
      visit(row);
    }
  }

  Value read_cell(std::int64_t id, std::size_t column) override {
    const Table& table = schema_.tables[table_of_id(id)];
    const std::size_t row = place_in_table(id) - 1;
    if (column == id_column) return id;
    if (column == type_column) return static_cast<std::int64_t>(first_in(table.members));
    const MappedRows& rows = rows_of(table_of_id(id));
    const std::size_t first = first_property_column(table);
    if (column >= first) return rows.properties.at(table.properties[column - first].name)(row);
    const auto [from, to] = type_of(table).endpoints.front();
    const bool is_source = column == source_column;
    const std::size_t end_table = schema_.nodes[first_in(is_source ? from : to)].table;
    return id_at(end_table, (is_source ? rows.ends[row].first : rows.ends[row].second) + 1);
  }

  std::optional<std::vector<Neighbor>> read_edges(std::size_t /*table*/, std::int64_t /*node*/,
                                                  bool /*are_outgoing*/) override {
    return std::nullopt;
  }
  std::optional<std::vector<std::int64_t>> find(std::size_t /*table*/, std::size_t /*property*/,
                                                const Value& /*value*/) override {
    return std::nullopt;
  }

 private:
  [[nodiscard]] const EntityType& type_of(const Table& table) const {
    return schema_.types(table.kind())[first_in(table.members)];
  }

  const MappedRows& rows_of(std::size_t table) {
    std::optional<MappedRows>& rows = fetched_[table];
    return rows ? *rows : rows.emplace(mapping_(type_of(schema_.tables[table]).name));
  }

  Schema schema_;
  Mapping mapping_;
  std::vector<std::optional<MappedRows>> fetched_;  // By table.
};

}  // namespace

std::unique_ptr<Source> open_mapped(const Schema& schema, const Mapping& mapping) {
  return std::make_unique<MappedSource>(schema, mapping);
}

}  // namespace annals::graph
