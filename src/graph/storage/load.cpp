#include "graph/storage/load.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "base/text.hpp"
#include "base/time.hpp"
#include "graph/storage/csv_reader.hpp"
#include "graph/storage/known_nodes.hpp"
#include "graph/storage/tables.hpp"

namespace annals::graph {
namespace {

constexpr std::size_t skipped_column = SIZE_MAX;

// Null for a text that is not of the type, too.
Value value_from(std::string_view text, const Property& property) {
  const auto or_null = [](const auto& known) { return known ? Value(*known) : Value(); };
  if (text.empty()) return {};
  if (property.kind == Kind::text) return std::string(text);
  text = trim(text);
  if (property.kind == Kind::real) return or_null(parse_real(text));
  if (property.kind == Kind::boolean) {
    const std::string word = to_lower(text);
    const bool is_true = word == "true" || word == "1";
    return is_true || word == "false" || word == "0" ? Value(is_true) : Value();
  }
  // Data frames write a column of whole numbers so once it has a gap. "1.000" may be a thousand.
  if (!property.is_time && text.ends_with(".0")) text.remove_suffix(2);
  const std::optional<std::int64_t> number = parse_integer(text);
  // Five digits are a spreadsheet's count of days, not the first seconds of 1970.
  const bool is_milliseconds = number && (*number < 10'000 || *number > 99'999);
  return or_null(is_milliseconds || !property.is_time ? number : parse_time(text));
}

// Letter case and spaces around it count only where they tell properties apart.
std::size_t column_named(const Table& table, const std::string& name) {
  const auto alike =
      std::ranges::find(table.properties, to_lower(trim(name)),
                        [](const Property& property) { return to_lower(property.name); });
  return table.find(name).value_or(alike != table.properties.end()
                                       ? static_cast<std::size_t>(alike - table.properties.begin())
                                       : skipped_column);
}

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

  std::int64_t load(const FileRule& rule, const std::string& path) {
    const EntityType& type = schema_->types(rule.kind)[rule.type];
    const Table& table = schema_->tables[type.table];
    CsvReader reader(path, rule.separator, rule.has_quotes);
    std::vector<std::string> fields;
    if (!reader.next(fields)) throw reader.error("the header is missing");
    if (rule.kind == Kind::edge && fields.size() >= 2 && parse_integer(fields[0]) &&
        parse_integer(fields[1]))
      throw reader.error("the header is missing");
    const std::vector<std::size_t> places = places_of(fields, rule, reader);
    const std::int64_t first_id = next_id(*backend_, *schema_, type.table);
    Row row(column_types(table).size());
    const std::span<Value> properties = std::span(row).subspan(first_property_column(table));
    row[1] = static_cast<std::int64_t>(rule.type);
    // A row that says when it began was there from then on.
    row[2] = table.is_backdated ? INT64_MIN : time_;
    const std::unique_ptr<BulkInsert> insert = backend_->insert_into(table.name, row.size());
    std::int64_t id = first_id;
    for (; reader.next(fields); ++id) {
      if (id % 1024 == 0 && backend_->stop.requested()) throw query_stopped();
      if (fields.size() != places.size())
        throw reader.error(fmt::format("it has {}, and the header has {}",
                                       counted(std::ssize(fields), "field"), places.size()));
      row[0] = id;
      read_properties(fields, places, type, properties, reader);
      rule.kind == Kind::node ? add_node(type, row, reader) : add_ends(rule, fields, row, reader);
      if (const Period period = period_of(table, row); period.until < period.from)
        throw reader.error("it ends before it begins");
      insert->add(row);
    }
    insert->finish();
    return id - first_id;
  }

 private:
  void for_each_stored(const Table& table, const std::function<void(const Row&)>& visit) {
    const std::string select =
        fmt::format("SELECT {} FROM {} WHERE id > {} ORDER BY id LIMIT 10000", column_names(table),
                    table.name, mark(*backend_, 1));
    for (std::int64_t last = 0, before = -1; std::exchange(before, last) != last;) {
      for (const Row& row : backend_->run(select, {last}, column_types(table))) {
        visit(row);
        last = row[0].integer();
      }
    }
  }

  // False if its key is taken.
  [[nodiscard]] bool remember(const Table& table, const Row& node) {
    const std::int64_t id = node[0].integer();
    const auto own = static_cast<std::size_t>(id >> table_shift);
    const std::span<const Value> properties = std::span(node).subspan(first_property_column(table));
    for (auto& [place, values] : copies_[own]) {
      values.resize(place_in_table(id) + 1);
      if (!properties[place].is_null()) values.back() = properties[place].integer();
    }
    return keys_[own].add(properties[table.key.value_or(0)], id,
                          static_cast<std::size_t>(node[1].integer()));
  }

  // An edge's first two columns are its ends, whatever they are called.
  [[nodiscard]] std::vector<std::size_t> places_of(const std::vector<std::string>& header,
                                                   const FileRule& rule,
                                                   const CsvReader& reader) const {
    const EntityType& type = schema_->types(rule.kind)[rule.type];
    std::vector<std::size_t> places(rule.kind == Kind::edge ? 2 : 0, skipped_column);
    if (header.size() < places.size())
      throw reader.error("an edge's file needs two columns for its ends; is the separator right?");
    for (const std::string& name : std::span(header).subspan(places.size())) {
      const std::size_t place = column_named(schema_->tables[type.table], name);
      const bool is_ignored = name.empty() || std::ranges::count(rule.ignored, name) > 0;
      if (!is_ignored && std::ranges::count(type.properties, place) == 0)
        throw reader.error(fmt::format(
            "{} has no property \"{}\"; declare it, list it under ignore, or check the separator",
            type.name, one_line(name, 60)));
      if (!is_ignored && std::ranges::count(places, place) > 0)
        throw reader.error(fmt::format("the column \"{}\" is there twice", name));
      places.push_back(is_ignored ? skipped_column : place);
    }
    return places;
  }

  void read_properties(const std::vector<std::string>& fields,
                       const std::vector<std::size_t>& places, const EntityType& type,
                       std::span<Value> values, const CsvReader& reader) const {
    const std::vector<Property>& properties = schema_->tables[type.table].properties;
    for (std::size_t at = 0; at < places.size(); ++at) {
      if (places[at] == skipped_column) continue;
      const Property& property = properties[places[at]];
      values[places[at]] = value_from(fields[at], property);
      if (values[places[at]].is_null() && !trim(fields[at]).empty())
        throw reader.error(fmt::format("{} takes {}, not \"{}\"{}", property.name,
                                       property.type_name(), one_line(fields[at], 60),
                                       property.is_time ? "; write dates as 2026-03-14" : ""));
    }
    for (const std::size_t place : type.required) {
      if (values[place].is_null()) throw reader.error(properties[place].name + " is required");
    }
  }

  void add_node(const EntityType& type, const Row& row, const CsvReader& reader) {
    const Table& table = schema_->tables[type.table];
    if (!remember(table, row))
      throw reader.error(fmt::format(
          "a {} has the key {} already", type.labels.back(),
          one_line(to_json(row[first_property_column(table) + table.key.value_or(0)]), 60)));
  }

  [[nodiscard]] End end_named(const std::string& text, TypeSet members,
                              const CsvReader& reader) const {
    const std::size_t place =
        schema_->nodes[static_cast<std::size_t>(std::countr_zero(members))].table;
    const Table& table = schema_->tables[place];
    const std::int64_t id =
        keys_[place].find(value_from(text, table.properties[table.key.value_or(0)]));
    if (id == 0 || (keys_[place].type_of(id) & members) == 0)
      throw reader.error(fmt::format("there is no {} with the key \"{}\"",
                                     schema_->names_of(Kind::node, members), one_line(text, 60)));
    return {id, keys_[place].type_of(id)};
  }

  // False if the node has its edge already.
  bool take_only_edge(const EntityType& type, const Row& edge) {
    const std::int64_t node = edge[3].integer();
    if (const Table& table = schema_->tables[type.table]; table.has_valid_time()) {
      std::vector<Period>& periods = periods_[{type.table, node}];
      const Period own = periods.emplace_back(period_of(table, edge));
      return std::none_of(periods.begin(), periods.end() - 1,
                          [&](const Period& other) { return other.overlaps(own); });
    }
    std::vector<bool>& taken = has_edge_[{type.table, node >> table_shift}];
    const std::size_t place = place_in_table(node);
    if (place >= taken.size()) taken.resize(2 * place + 1);
    if (taken[place]) return false;
    taken[place] = true;
    return true;
  }

  void add_ends(const FileRule& rule, const std::vector<std::string>& fields, Row& row,
                const CsvReader& reader) {
    const EntityType& type = schema_->edges[rule.type];
    const End from = end_named(fields[0], rule.from, reader);
    const End to = end_named(fields[1], rule.to, reader);
    if (!type.joins(from.type, to.type))
      throw reader.error(fmt::format("{} cannot go from a {} to a {}", type.name,
                                     schema_->names_of(Kind::node, from.type),
                                     schema_->names_of(Kind::node, to.type)));
    row[3] = from.id;
    row[4] = to.id;
    if (type.is_to_one && !take_only_edge(type, row))
      throw reader.error(
          fmt::format("{} has its one {} already", one_line(fields[0], 60), type.name));
    const std::string& copied = schema_->tables[type.table].sorted_by;
    if (copied.empty()) return;
    const auto source = static_cast<std::size_t>(from.id >> table_shift);
    const std::optional<std::int64_t> copy =
        copies_[source][schema_->tables[source].find(copied).value_or(0)][place_in_table(from.id)];
    row.back() = copy ? Value(*copy) : Value();
  }

  Backend* backend_;
  const Schema* schema_;
  std::vector<KnownNodes> keys_;  // By table.
  // What edges are sorted by: by table, property and node.
  std::vector<std::map<std::size_t, std::vector<std::optional<std::int64_t>>>> copies_;
  std::map<std::pair<std::size_t, std::int64_t>, std::vector<bool>>
      has_edge_;  // By the edge's table and the node's.
  std::map<std::pair<std::size_t, std::int64_t>, std::vector<Period>>
      periods_;  // The same, with valid time: by the node.
  Time time_;
};

}  // namespace

std::vector<LoadedFile> load_files(Backend& backend, const Schema& schema,
                                   const std::string& folder) {
  if (schema.files.empty())
    throw Error(ErrorCode::bad_input, "this graph's schema names no file to load",
                "docs/graph.md describes [[load]]");
  if (!is_folder(folder)) throw Error(ErrorCode::not_found, "there is no folder " + folder);
  std::vector<LoadedFile> loaded;
  backend.in_transaction(true, [&] {
    Loader loader(backend, schema);
    for (const Table& table : schema.tables) drop_indexes(backend, table);
    for (const FileRule& rule : schema.files) {
      const std::string path = fmt::format("{}/{}", folder, rule.file);
      if (!rule.is_optional || exists(path))
        loaded.push_back(
            {rule.file, schema.types(rule.kind)[rule.type].name, loader.load(rule, path)});
    }
    for (const Table& table : schema.tables) create_indexes(backend, table);
  });
  std::vector<std::string> tables;
  std::ranges::transform(schema.tables, std::back_inserter(tables), &Table::name);
  backend.stop = {};
  backend.gather_statistics(tables);
  return loaded;
}

}  // namespace annals::graph
