#include "graph/storage/reader.hpp"

#include <algorithm>

#include "graph/functions/function.hpp"
#include "graph/storage/tables.hpp"

namespace annals::graph {
namespace {

// Up to so many lookups, the table's size is not even asked for.
constexpr std::size_t free_lookups = 8;
// A value takes about 100 bytes in memory. A larger table's are looked up each time.
constexpr std::size_t max_column_rows = 5'000'000;

}  // namespace

Reader::Reader(Source& source, const Schema& schema)
    : source_(&source), schema_(&schema), tables_(schema.tables.size()) {}

void Reader::begin(std::int64_t started, std::optional<std::int64_t> as_of, const Stop& stop) {
  // What a failed query read after its writes was rolled back with them.
  if (!source_->begin(as_of.value_or(started), as_of.has_value()) || has_written_) forget();
  stop_ = &stop;
  started_ = started;
  has_written_ = false;
  may_lack_ends_ = as_of || std::ranges::any_of(schema_->tables, [](const Table& table) {
                     return table.key && table.has_valid_time();
                   });
}

void Reader::forget() {
  has_written_ = true;
  source_->forget();
  tables_.assign(tables_.size(), {});
}

void Reader::check_stop() const {
  if (stop_->requested()) throw query_stopped();
}

std::size_t Reader::extent(std::size_t table) {
  std::optional<std::size_t>& known = tables_[table].extent;
  return known ? *known : known.emplace(source_->extent(table));
}

bool Reader::is_worth_reading(std::size_t table, std::size_t& lookups, std::size_t max_rows) {
  ++lookups;
  // A query that has come this far will probably look up as many again.
  return lookups > free_lookups && 2 * lookups * source_->lookup_cost() >= extent(table) &&
         extent(table) <= max_rows;
}

TypeSet Reader::type_of(std::int64_t id) {
  const std::size_t table = table_of_id(id);
  CachedTable& cached = tables_[table];
  if (cached.types.empty() && is_worth_reading(table, cached.type_lookups)) {
    std::vector<std::int8_t> types(extent(table) + 1, -1);
    source_->read_all(table, {id_column, type_column}, [&](Row& row) {
      types[place_in_table(row[0].integer())] = static_cast<std::int8_t>(row[1].integer());
    });
    cached.types = std::move(types);
  }
  if (!cached.types.empty()) {
    const std::int8_t type = cached.types[place_in_table(id)];
    return type < 0 ? 0 : only(static_cast<std::uint8_t>(type));
  }
  const Value type = source_->read_cell(id, type_column);
  return type.is_null() ? 0 : only(static_cast<std::size_t>(type.integer()));
}

const EntityType& Reader::edge_type(std::int64_t id) const {
  return schema_->edges[first_in(schema_->tables[table_of_id(id)].members)];
}

const EntityType& Reader::living_type(std::int64_t id) {
  const TypeSet type = type_of(id);
  if (type == 0)
    throw cannot_answer("it uses a node or an edge that it has deleted", "nothing was changed");
  const Kind kind = schema_->tables[table_of_id(id)].kind();
  return schema_->types(kind)[first_in(type)];
}

Map Reader::properties(std::int64_t id) {
  Map all;
  for (const std::size_t place : living_type(id).properties) {
    Value scratch;
    const Value& value = property(id, place, scratch);
    if (!value.is_null()) all.set(schema_->tables[table_of_id(id)].properties[place].name, value);
  }
  return all;
}

Reader::Column& Reader::column(std::size_t table, std::size_t place) {
  std::vector<Column>& columns = tables_[table].columns;
  if (columns.empty()) columns.resize(schema_->tables[table].properties.size());
  return columns[place];
}

Value Reader::tagged(Value stored, std::size_t table, std::size_t place) const {
  const bool is_time = !stored.is_null() && schema_->tables[table].properties[place].is_time;
  return is_time ? Value(Instant{stored.integer()}) : std::move(stored);
}

void Reader::read_column(std::size_t table, std::size_t place) {
  Row values(extent(table) + 1);
  source_->read_all(
      table, {id_column, first_property_column(schema_->tables[table]) + place}, [&](Row& row) {
        tick();
        values[place_in_table(row[0].integer())] = tagged(std::move(row[1]), table, place);
      });
  column(table, place).values = std::move(values);
}

const Value& Reader::property(std::int64_t id, std::size_t place, Value& scratch) {
  const std::size_t table = table_of_id(id);
  Column& own = column(table, place);
  if (own.values.empty() && is_worth_reading(table, own.lookups, max_column_rows))
    read_column(table, place);
  // A column lacks what was just written outside its period.
  const bool may_lack = has_written_ && schema_->tables[table].has_valid_time();
  if (!own.values.empty() && !may_lack) return own.values[place_in_table(id)];
  scratch = tagged(source_->read_cell(id, first_property_column(schema_->tables[table]) + place),
                   table, place);
  return scratch;
}

void Reader::read_ends(std::size_t table) {
  std::vector<std::pair<std::int64_t, std::int64_t>> all(extent(table) + 1);
  source_->read_all(table, {id_column, source_column, target_column}, [&](Row& row) {
    tick();
    all[place_in_table(row[0].integer())] = {row[1].integer(), row[2].integer()};
  });
  tables_[table].ends = std::move(all);
}

std::pair<std::int64_t, std::int64_t> Reader::ends(std::int64_t edge) {
  const std::size_t table = table_of_id(edge);
  CachedTable& cached = tables_[table];
  if (cached.ends.empty() && is_worth_reading(table, cached.end_lookups)) read_ends(table);
  if (has_written_) std::ignore = living_type(edge);
  if (!cached.ends.empty()) return cached.ends[place_in_table(edge)];
  return {source_->read_cell(edge, source_column).integer(),
          source_->read_cell(edge, target_column).integer()};
}

// A counting sort by the near end.
void Reader::build_adjacency(std::size_t table, bool are_outgoing) {
  if (tables_[table].ends.empty()) read_ends(table);
  const std::vector<std::pair<std::int64_t, std::int64_t>>& all = tables_[table].ends;
  Adjacency& own = tables_[table].adjacency.at(are_outgoing ? 1 : 0);
  own.starts.assign(tables_.size(), {});
  for (const auto& [source, target] : all) {
    const std::int64_t near = are_outgoing ? source : target;
    if (near == 0) continue;
    std::vector<std::size_t>& starts = own.starts[table_of_id(near)];
    if (starts.size() < place_in_table(near) + 2) starts.resize(place_in_table(near) + 2);
    ++starts[place_in_table(near)];
  }
  std::size_t total = 0;
  for (std::vector<std::size_t>& starts : own.starts) {
    for (std::size_t& start : starts) start = total += start;
  }
  own.edges.resize(total);
  for (std::size_t place = all.size(); place-- > 0;) {
    const auto [near, far] =
        are_outgoing ? all[place] : std::pair(all[place].second, all[place].first);
    if (near != 0)
      own.edges[--own.starts[table_of_id(near)][place_in_table(near)]] = {far, id_at(table, place)};
  }
  for (const std::vector<std::size_t>& starts : own.starts) {
    for (std::size_t place = 0; place + 1 < starts.size(); ++place)
      std::ranges::sort(
          std::span(own.edges).subspan(starts[place], starts[place + 1] - starts[place]));
  }
  own.is_whole = true;
}

std::span<const Neighbor> Reader::edges(std::size_t table, std::int64_t node, bool are_outgoing) {
  Adjacency& own = tables_[table].adjacency[are_outgoing ? 1 : 0];
  if (!own.is_whole) {
    if (const auto known = own.looked_up.find(node); known != own.looked_up.end())
      return known->second;
    std::optional<std::vector<Neighbor>> found;
    if (!is_worth_reading(table, own.lookups))
      found = source_->read_edges(table, node, are_outgoing);
    if (found) {
      own.lookups += found->size() / source_->lookup_cost();
      return own.looked_up[node] = std::move(*found);
    }
    build_adjacency(table, are_outgoing);
  }
  const std::vector<std::size_t>& starts = own.starts[table_of_id(node)];
  const std::size_t place = place_in_table(node);
  if (place + 1 >= starts.size()) return {};
  return std::span(own.edges).subspan(starts[place], starts[place + 1] - starts[place]);
}

std::span<const std::int64_t> Reader::find(std::size_t table, std::size_t place,
                                           const Value& value) {
  Column& own = column(table, place);
  if (value.is_null()) return {};
  if (const auto known = own.ids.find(value); known != own.ids.end()) return known->second;
  if (own.is_indexed) return {};
  if (!is_worth_reading(table, own.lookups, max_column_rows)) {
    const Value stored = value.kind() == Kind::time ? Value(value.integer()) : value;
    if (std::optional<std::vector<std::int64_t>> ids = source_->find(table, place, stored))
      return own.ids[value] = std::move(*ids);
  }
  // Callers still hold spans of earlier answers, so merge() leaves those entries in place.
  decltype(own.ids) all;
  source_->read_all(table, {id_column, first_property_column(schema_->tables[table]) + place},
                    [&](Row& row) {
                      tick();
                      if (!row[1].is_null()) all[std::move(row[1])].push_back(row[0].integer());
                    });
  own.ids.merge(all);
  own.is_indexed = true;
  return find(table, place, value);
}

}  // namespace annals::graph
