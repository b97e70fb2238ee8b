#include "graph/storage/load.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "base/time.hpp"
#include "graph/storage/known_nodes.hpp"
#include "graph/storage/load_source.hpp"
#include "graph/storage/tables.hpp"

namespace annals::graph {
namespace {

struct End {
  std::int64_t id = 0;
  TypeSet type = 0;
};

class Loader {
 public:
  Loader(Backend& backend, const Schema& schema)
      : backend_(&backend),
        schema_(&schema),
        keys_(schema.tables.size()),
        copies_(schema.tables.size()),
        time_(now()) {
    for (const EntityType& type : schema.edges) {
      for (const auto& [from, to] : type.endpoints) {
        for (const std::size_t source : schema.tables_of(Kind::node, from)) {
          if (const auto place = schema.tables[source].find(schema.tables[type.table].sorted_by))
            copies_[source].try_emplace(*place);
        }
      }
    }
    for (const Table& table : schema.tables) {
      if (table.key)
        for_each_stored(table, [&](const Row& row) { std::ignore = remember(table, row); });
    }
    for (const EntityType& type : schema.edges) {
      if (!type.is_to_one) continue;
      for_each_stored(schema.tables[type.table],
                      [&](const Row& row) { take_only_edge(type, row); });
    }
  }

  LoadedFile load(const FileRule& rule, const std::string& path) {
    const EntityType& type = schema_->types(rule.kind)[rule.type];
    const Table& table = schema_->tables[type.table];
    LoadSource source(path, rule, *schema_);
    if (rule.kind == Kind::edge) require_header(rule, source);
    const std::int64_t first_id = next_id(*backend_, *schema_, type.table);
    Row row(column_types(table).size());
    const std::span<Value> properties = std::span(row).subspan(first_property_column(table));
    // A row that says when it began was there from then on.
    row[since_column] = table.is_backdated ? INT64_MIN : time_;
    const std::unique_ptr<BulkInsert> insert = backend_->insert_into(table.name, row.size());
    std::int64_t id = first_id;
    for (; source.next(); ++id) {
      if (id % 1024 == 0 && backend_->stop.requested()) throw query_stopped();
      row[id_column] = id;
      row[type_column] = static_cast<std::int64_t>(source.type());
      source.read_properties(properties);
      if (rule.kind == Kind::node) {
        add_node(type, row, source);
      } else {
        add_ends(rule, source, row);
      }
      if (const Period period = period_of(table, row); period.until < period.from)
        throw source.error("it ends before it begins");
      insert->add(row);
    }
    insert->finish();
    return {.file = rule.file,
            .type = type.name,
            .rows = id - first_id,
            .title_rows = static_cast<std::int64_t>(source.layout().titles),
            .unknown_columns = source.layout().unknown};
  }

 private:
  void for_each_stored(const Table& table, const std::function<void(const Row&)>& visit) {
    const std::string select =
        fmt::format("SELECT {} FROM {} WHERE id > {} ORDER BY id LIMIT 10000", column_names(table),
                    table.name, mark(*backend_, 1));
    for (std::int64_t last = 0;;) {
      const std::vector<Row> rows = backend_->run(select, {last}, column_types(table));
      if (rows.empty()) return;
      for (const Row& row : rows) visit(row);
      last = rows.back()[id_column].integer();
    }
  }

  // False if its key is taken.
  [[nodiscard]] bool remember(const Table& table, const Row& node) {
    const std::int64_t id = node[id_column].integer();
    const std::size_t own = table_of_id(id);
    const std::span<const Value> properties = std::span(node).subspan(first_property_column(table));
    for (auto& [place, values] : copies_[own]) {
      values.resize(place_in_table(id) + 1);
      if (!properties[place].is_null()) values.back() = properties[place].integer();
    }
    return keys_[own].add(properties[table.key.value_or(0)], id,
                          static_cast<std::size_t>(node[type_column].integer()));
  }

  [[nodiscard]] std::size_t table_holding(TypeSet members) const {
    return schema_->nodes[first_in(members)].table;
  }

  // Any row could pass for the header of an edge's file.
  void require_header(const FileRule& rule, const LoadSource& source) const {
    const CsvLayout& layout = source.layout();
    if (layout.names_ends) return;
    const auto is_key = [&](const std::string& text, TypeSet members) {
      const KnownNodes& known = keys_[table_holding(members)];
      const std::optional<std::int64_t> number = parse_integer(text);
      return known.find(text) != 0 || (number && known.find(*number) != 0);
    };
    if (is_key(layout.header[0], rule.from) && is_key(layout.header[1], rule.to))
      throw source.error("the header is missing");
  }

  void add_node(const EntityType& type, const Row& row, const LoadSource& source) {
    const Table& table = schema_->tables[type.table];
    if (!remember(table, row))
      throw source.error(fmt::format(
          "another {} has the key {} already", type.labels.back(),
          one_line(to_json(row[first_property_column(table) + table.key.value_or(0)]), 60)));
  }

  [[nodiscard]] End end_of(LoadSource& source, LoadSource::Side side, TypeSet members) const {
    const std::size_t place = table_holding(members);
    const std::int64_t id = keys_[place].find(source.key_of(side));
    if (id == 0 || (keys_[place].type_of(id) & members) == 0)
      throw source.error(fmt::format("there is no {} with the key \"{}\"",
                                     schema_->names_of(Kind::node, members),
                                     one_line(source.text_of(side), 60)));
    return {id, keys_[place].type_of(id)};
  }

  // False if the node has its edge already.
  bool take_only_edge(const EntityType& type, const Row& edge) {
    const std::int64_t node = edge[source_column].integer();
    if (const Table& table = schema_->tables[type.table]; table.has_valid_time()) {
      std::vector<Period>& periods = periods_[{type.table, node}];
      const Period own = periods.emplace_back(period_of(table, edge));
      return std::none_of(periods.begin(), periods.end() - 1,
                          [&](const Period& other) { return other.overlaps(own); });
    }
    std::vector<bool>& taken = has_edge_[{type.table, table_of_id(node)}];
    const std::size_t place = place_in_table(node);
    if (place >= taken.size()) taken.resize(2 * place + 1);
    if (taken[place]) return false;
    taken[place] = true;
    return true;
  }

  void add_ends(const FileRule& rule, LoadSource& source, Row& row) {
    const EntityType& type = schema_->edges[rule.type];
    const End from = end_of(source, LoadSource::Side::from, rule.from);
    const End to = end_of(source, LoadSource::Side::to, rule.to);
    if (!type.joins(from.type, to.type))
      throw source.error(fmt::format("{} cannot go from a {} to a {}", type.name,
                                     schema_->names_of(Kind::node, from.type),
                                     schema_->names_of(Kind::node, to.type)));
    row[source_column] = from.id;
    row[target_column] = to.id;
    if (type.is_to_one && !take_only_edge(type, row))
      throw source.error(fmt::format("{} has its one {} already",
                                     one_line(source.text_of(LoadSource::Side::from), 60),
                                     type.name));
    const std::string& copied = schema_->tables[type.table].sorted_by;
    if (copied.empty()) return;
    const std::size_t table = table_of_id(from.id);
    const std::optional<std::int64_t> copy =
        copies_[table][schema_->tables[table].find(copied).value_or(0)][place_in_table(from.id)];
    row.back() = copy ? Value(*copy) : Value();
  }

  Backend* backend_;
  const Schema* schema_;
  std::vector<KnownNodes> keys_;  // By table.
  // What edges are sorted by: by table, property and node.
  std::vector<std::map<std::size_t, std::vector<std::optional<std::int64_t>>>> copies_;
  // Which nodes have their to_one edge: by the edge's table and the node's, and then by its place.
  std::map<std::pair<std::size_t, std::size_t>, std::vector<bool>> has_edge_;
  // The same for edges with valid time: by the edge's table and the node's number.
  std::map<std::pair<std::size_t, std::int64_t>, std::vector<Period>> periods_;
  Time time_;
};

}  // namespace

std::vector<LoadedFile> load_files(Backend& backend, const Schema& schema,
                                   const std::string& folder) {
  if (schema.files.empty())
    throw Error(ErrorCode::bad_input, "this graph's schema names no file to load",
                "add a [[load]] rule to the schema file, and apply it with annals graph alter");
  if (!is_folder(folder)) throw Error(ErrorCode::not_found, "there is no folder " + folder);
  std::vector<LoadedFile> loaded;
  backend.in_transaction(true, [&] {
    Loader loader(backend, schema);
    for (const Table& table : schema.tables) drop_indexes(backend, table);
    for (const FileRule& rule : schema.files) {
      const std::string path = fmt::format("{}/{}", folder, rule.file);
      if (!rule.is_optional || exists(path)) loaded.push_back(loader.load(rule, path));
    }
    for (const Table& table : schema.tables) create_indexes(backend, table);
  });
  backend.stop = {};
  backend.gather_statistics(table_names(schema));
  return loaded;
}

}  // namespace annals::graph
