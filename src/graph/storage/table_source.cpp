// Reads a graph's tables with plain statements, the same on both databases.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <unordered_map>

#include "base/text.hpp"
#include "graph/storage/source.hpp"
#include "graph/storage/tables.hpp"

namespace annals::graph {
namespace {

constexpr std::size_t rows_a_turn = 20'000;
constexpr std::size_t max_kept_rows = 100'000;

// The table as it was at a time, for a FROM.
std::string rows_at(const Table& table, const std::string& time) {
  return fmt::format(
      "(SELECT {2} FROM {0} WHERE since <= {1} UNION ALL SELECT {2} FROM {0}_past WHERE since <= "
      "{1} AND until > {1})",
      table.name, time, column_names(table));
}

class TableSource final : public Source {
 public:
  TableSource(Backend& backend, const Schema& schema) : backend_(&backend), schema_(&schema) {}

  bool begin(std::int64_t time, bool reads_past) override {
    // A server would need a round trip to say whether it has changed.
    const bool can_tell = backend_->dialect() == Dialect::sqlite && !reads_past &&
                          std::ranges::none_of(schema_->tables, &Table::has_valid_time);
    std::vector<Row> version;
    if (can_tell)
      version = backend_->run("SELECT data_version, total_changes() FROM pragma_data_version", {},
                              {{Kind::integer}, {Kind::integer}});
    const bool holds = can_tell && version == version_;
    version_ = std::move(version);
    time_ = time;
    reads_past_ = reads_past;
    forget();
    return holds;
  }

  void forget() override {
    if (!rows_.empty()) rows_ = {};
  }

  [[nodiscard]] std::size_t lookup_cost() const override {
    return backend_->dialect() == Dialect::sqlite ? 10 : 200;
  }

  std::size_t extent(std::size_t table) override {
    return place_in_table(next_id(*backend_, *schema_, table)) - 1;
  }

  void read_all(std::size_t table, const std::vector<std::size_t>& columns,
                const Visitor& visit) override {
    const std::size_t last = extent(table);
    const std::string range =
        fmt::format("id > {} AND id <= {}", mark(*backend_, 1), mark(*backend_, 2));
    for (std::size_t done = 0; done < last; done += rows_a_turn) {
      for (Row& row :
           select(table, columns, range,
                  {id_at(table, done), id_at(table, std::min(done + rows_a_turn, last))}))
        visit(row);
    }
  }

  // One cell of a row is seldom all that is wanted.
  Value read_cell(std::int64_t id, std::size_t column) override {
    auto known = rows_.find(id);
    if (known == rows_.end()) {
      if (rows_.size() == max_kept_rows) rows_.clear();
      std::vector<std::size_t> columns(column_types(schema_->tables[table_of_id(id)]).size());
      std::iota(columns.begin(), columns.end(), 0);
      std::vector<Row> rows = select(table_of_id(id), columns, "id = " + mark(*backend_, 1), {id});
      // What a query wrote outside its period matches nothing, but keeps its properties.
      if (rows.empty() && !reads_past_ && schema_->tables[table_of_id(id)].has_valid_time()) {
        rows = select(table_of_id(id), columns, "id = " + mark(*backend_, 1), {id},
                      /*at_any_time=*/true);
        for (Row& row : rows) row[type_column] = {};
      }
      known = rows_.emplace(id, rows.empty() ? Row(columns.size()) : std::move(rows.front())).first;
    }
    return known->second[column];
  }

  std::optional<std::vector<Neighbor>> read_edges(std::size_t table, std::int64_t node,
                                                  bool are_outgoing) override {
    const std::vector<Row> rows =
        select(table, {are_outgoing ? target_column : source_column, id_column},
               (are_outgoing ? "source = " : "target = ") + mark(*backend_, 1), {node});
    std::vector<Neighbor> edges;
    edges.reserve(rows.size());
    for (const Row& row : rows) edges.push_back({row[0].integer(), row[1].integer()});
    std::ranges::sort(edges);
    return edges;
  }

  std::optional<std::vector<std::int64_t>> find(std::size_t table, std::size_t property,
                                                const Value& value) override {
    const Table& own = schema_->tables[table];
    const Kind kind = own.properties[property].kind;
    if ((own.key != property && std::ranges::count(own.indexes, property) == 0) ||
        value.kind() != kind)
      return std::nullopt;
    const std::vector<Row> rows = select(
        table, {id_column}, fmt::format("p{} = {}", property, mark(*backend_, 1, kind)), {value});
    std::vector<std::int64_t> ids;
    ids.reserve(rows.size());
    for (const Row& row : rows) ids.push_back(row[0].integer());
    std::ranges::sort(ids);
    return ids;
  }

 private:
  std::vector<Row> select(std::size_t table, const std::vector<std::size_t>& columns,
                          const std::string& condition, Row values, bool at_any_time = false) {
    const Table& own = schema_->tables[table];
    const std::size_t first_property = first_property_column(own);
    std::string names;
    std::vector<Type> types;
    types.reserve(columns.size());
    for (const std::size_t column : columns) {
      constexpr std::array fixed{"id", "type", "since", "source", "target"};
      names += names.empty() ? "" : ", ";
      names += column < first_property ? fixed.at(column)
                                       : "p" + std::to_string(column - first_property);
      types.push_back(
          {column < first_property ? Kind::integer : own.properties[column - first_property].kind});
    }
    if (at_any_time || (!reads_past_ && !own.has_valid_time()))
      return backend_->run("SELECT " + names + " FROM " + own.name + " WHERE " + condition, values,
                           types);
    values.emplace_back(time_);
    const auto time = [&] { return mark(*backend_, values.size()); };
    return backend_->run(fmt::format("SELECT {} FROM {} r WHERE {}{}", names,
                                     reads_past_ ? rows_at(own, time()) : own.name, condition,
                                     validity(own, "r", time)),
                         values, types);
  }

  Backend* backend_;
  const Schema* schema_;
  std::int64_t time_ = 0;
  bool reads_past_ = false;
  std::vector<Row> version_;
  std::unordered_map<std::int64_t, Row> rows_;
};

}  // namespace

std::unique_ptr<Source> open_tables(Backend& backend, const Schema& schema) {
  return std::make_unique<TableSource>(backend, schema);
}

}  // namespace annals::graph
