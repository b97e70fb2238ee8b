#include "graph/storage/csv_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/text.hpp"

namespace annals::graph {
namespace {

constexpr std::size_t max_title_records = 10;

using Record = std::vector<std::string>;

bool is_same_name(std::string_view a, std::string_view b) {
  return to_lower(trim(a)) == to_lower(trim(b));
}

// "Person.id", "person_id" and "personId" are all "personid".
std::string bare_name(std::string_view name) {
  std::string bare = to_lower(name);
  std::erase_if(bare, [](char c) { return is_ascii(c) && !is_alnum(c); });
  return bare;
}

std::optional<std::size_t> field_named(const Record& header, std::string_view name) {
  auto found = std::ranges::find(header, name);
  if (found == header.end())
    found = std::ranges::find_if(header, [&](const auto& own) { return is_same_name(own, name); });
  if (found == header.end() || name.empty()) return std::nullopt;
  return static_cast<std::size_t>(found - header.begin());
}

// What the names in a header can mean under one rule.
class HeaderNames {
 public:
  using Ends = std::pair<std::size_t, std::size_t>;

  HeaderNames(const FileRule& rule, const Schema& schema)
      : rule_(&rule),
        schema_(&schema),
        table_(&schema.tables[schema.types(rule.kind)[rule.type].table]),
        places_(schema.properties_of(rule.kind, schema.types(rule.kind)[rule.type].members)) {}

  [[nodiscard]] const Table& table() const { return *table_; }
  [[nodiscard]] const std::vector<std::size_t>& places() const { return places_; }

  // Letter case and spaces around it count only where they tell properties apart.
  [[nodiscard]] std::optional<std::size_t> property(const std::string& name) const {
    std::optional<std::size_t> alike;
    for (const std::size_t place : places_) {
      if (table_->properties[place].name == name) return place;
      if (!alike && is_same_name(table_->properties[place].name, name)) alike = place;
    }
    return alike;
  }

  [[nodiscard]] bool is_ignored(const std::string& name) const {
    return trim(name).empty() || std::ranges::count(rule_->ignored, name) > 0;
  }

  // Nothing unless the header names both.
  [[nodiscard]] std::optional<Ends> ends(const Record& header) const {
    if (!rule_->from_column.empty())
      return both(field_named(header, rule_->from_column), field_named(header, rule_->to_column));
    for (const auto& [from, to] : {std::pair("from", "to"),
                                   {"source", "target"},
                                   {"source", "destination"},
                                   {"src", "dst"},
                                   {"src", "dest"},
                                   {"start", "end"}}) {
      if (const auto found = both(end_called(header, from), end_called(header, to))) return found;
    }
    return both(end_of_type(header, rule_->from, rule_->to),
                end_of_type(header, rule_->to, rule_->from));
  }

  // Whether it has what every header must: a node's key, or an edge's ends.
  [[nodiscard]] bool identify_rows(const Record& header) const {
    if (rule_->kind == Kind::edge) return ends(header).has_value();
    return std::ranges::any_of(header,
                               [&](const auto& name) { return property(name) == table_->key; });
  }

 private:
  static std::optional<Ends> both(std::optional<std::size_t> from, std::optional<std::size_t> to) {
    return from && to && from != to ? std::optional(Ends(*from, *to)) : std::nullopt;
  }

  // After the first two columns, "from" and "to" may well be properties.
  [[nodiscard]] std::optional<std::size_t> end_where(const Record& header, const auto& fits) const {
    for (std::size_t at = 0; at < header.size(); ++at) {
      const bool is_free = at < 2 || (!property(header[at]) && !is_ignored(header[at]));
      if (is_free && fits(bare_name(header[at]))) return at;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<std::size_t> end_called(const Record& header,
                                                      const std::string& word) const {
    return end_where(header, [&](const auto& name) { return name == word || name == word + "id"; });
  }

  [[nodiscard]] bool names_type(const std::string& name, TypeSet members) const {
    return std::ranges::any_of(schema_->nodes, [&](const EntityType& type) {
      const Table& table = schema_->tables[type.table];
      const std::string& key = table.properties[table.key.value_or(0)].name;
      return (type.members & members) != 0 &&
             (name == bare_name(type.name) || name == bare_name(type.name + key));
    });
  }

  [[nodiscard]] std::optional<std::size_t> end_of_type(const Record& header, TypeSet own,
                                                       TypeSet other) const {
    return end_where(header, [&](const std::string& name) {
      return names_type(name, own) && !names_type(name, other);
    });
  }

  const FileRule* rule_;
  const Schema* schema_;
  const Table* table_;
  std::vector<std::size_t> places_;
};

// With the wrong separator, a record may not parse. If it is the right one, the load says so.
std::vector<Record> first_records(const std::string& path, char separator, bool has_quotes) {
  std::vector<Record> records;
  CsvReader reader(path, separator, has_quotes);
  try {
    for (Record record; records.size() <= max_title_records && reader.next(record);)
      records.push_back(record);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::bad_input) throw;
  }
  return records;
}

// Spreadsheets save semicolons where the comma is the decimal mark, and copy with tabs.
std::string possible_separators(const std::string& path, const FileRule& rule) {
  if (rule.separator) return {*rule.separator};
  CsvReader reader(path, ',', /*has_quotes=*/false);
  Record first;
  std::ignore = reader.next(first);
  const std::optional<char> named = reader.named_separator();
  return named ? std::string{*named} : ",;\t|";
}

// Tries each separator on each of the first records. Without a likely one, it is the first record.
CsvLayout find_header(const std::string& path, const FileRule& rule, const HeaderNames& names) {
  const std::string separators = possible_separators(path, rule);
  CsvLayout layout{.path = path, .separator = separators.front(), .has_quotes = rule.has_quotes};
  // Whether it identifies rows, whether the next record is as wide, and how early it is.
  std::optional<std::tuple<bool, bool, std::size_t>> best;
  for (const char separator : separators) {
    const std::vector<Record> records = first_records(path, separator, rule.has_quotes);
    bool is_below_titles = false;
    for (std::size_t at = 0; at < records.size(); ++at) {
      const Record& record = records[at];
      const bool is_title = std::ssize(record) - std::ranges::count(record, "") < 2;
      const bool is_first_row = !is_title && !std::exchange(is_below_titles, true);
      const bool identifies =
          names.identify_rows(record) && (record.size() > 1 || separator == separators.front());
      const bool fits_next = at + 1 == records.size() || records[at + 1].size() == record.size();
      const std::tuple merit(identifies, fits_next, max_title_records - at);
      if ((!identifies && !is_first_row) || (best && merit <= *best)) continue;
      best = merit;
      layout.separator = separator;
      layout.titles = at;
      if (identifies) break;
    }
  }
  return layout;
}

void find_ends(CsvLayout& layout, const FileRule& rule, const HeaderNames& names,
               const CsvReader& reader) {
  const Record& header = layout.header;
  if (const std::optional<HeaderNames::Ends> ends = names.ends(header)) {
    std::tie(layout.from, layout.to) = *ends;
    layout.names_ends = true;
    return;
  }
  if (!rule.from_column.empty())
    throw reader.error(fmt::format(R"(the header needs the columns "{}" and "{}")",
                                   rule.from_column, rule.to_column));
  if (header.size() < 2)
    throw reader.error("an edge's file needs two columns for its ends; is the separator right?");
  if (parse_integer(header[0]) && parse_integer(header[1]))
    throw reader.error("the header is missing");
  const bool starts_with_own_id = is_one_of(bare_name(header[0]), {"id", "row", "index", ""}) &&
                                  header.size() > 2 && !names.property(header[2]) &&
                                  !names.is_ignored(header[2]);
  if (starts_with_own_id ||
      is_one_of(bare_name(header[0]), {"to", "target", "destination", "dest", "dst"}) ||
      is_one_of(bare_name(header[1]), {"from", "source", "origin", "src"}))
    throw reader.error("the header leaves open which way the edges go",
                       "name their ends with from_column and to_column in the [[load]] rule");
}

// A column that nothing reads is passed over, unless it looks like a property that has none.
void refuse_misspelt(const CsvLayout& layout, const HeaderNames& names, const CsvReader& reader) {
  for (const std::size_t place : names.places()) {
    if (std::ranges::count(layout.properties, place, &CsvLayout::Column::property) > 0) continue;
    const std::string& lacking = names.table().properties[place].name;
    for (const std::string& name : layout.unknown) {
      if (!closest(bare_name(name), {bare_name(lacking)}).empty())
        throw reader.error(fmt::format(R"(there is no property "{}"; did you mean "{}"?)",
                                       one_line(name, 60), lacking),
                           "rename the column, or list it under ignore in the [[load]] rule");
    }
    if (place == names.table().key)
      throw reader.error(fmt::format(R"(the header has no column "{}", which is the key)", lacking),
                         "check the separator, and that the file has a header");
  }
}

void find_properties(CsvLayout& layout, const FileRule& rule, const HeaderNames& names,
                     const CsvReader& reader) {
  for (std::size_t at = 0; at < layout.header.size(); ++at) {
    const std::string& name = layout.header[at];
    const bool is_end = rule.kind == Kind::edge && (at == layout.from || at == layout.to);
    if (is_end || names.is_ignored(name)) continue;
    const std::optional<std::size_t> place = names.property(name);
    if (!place) {
      if (at != layout.type) layout.unknown.push_back(name);
      continue;
    }
    if (std::ranges::count(layout.properties, *place, &CsvLayout::Column::property) > 0)
      throw reader.error(fmt::format(R"(the column "{}" is there twice)", name));
    layout.properties.push_back({.field = at, .property = *place});
  }
  refuse_misspelt(layout, names, reader);
}

CsvReader read_to_header(const CsvLayout& layout, Record& header) {
  CsvReader reader(layout.path, layout.separator, layout.has_quotes);
  for (std::size_t at = 0; at <= layout.titles; ++at) {
    if (!reader.next(header)) throw reader.error("the header is missing");
  }
  return reader;
}

}  // namespace

CsvReader CsvLayout::open() const {
  Record passed;
  return read_to_header(*this, passed);
}

CsvLayout layout_of(const std::string& path, const FileRule& rule, const Schema& schema) {
  const HeaderNames names(rule, schema);
  CsvLayout layout = find_header(path, rule, names);
  const CsvReader reader = read_to_header(layout, layout.header);
  if (rule.kind == Kind::edge) find_ends(layout, rule, names, reader);
  layout.type = field_named(layout.header, rule.type_column);
  if (!layout.type && !rule.type_column.empty())
    throw reader.error(
        fmt::format(R"(the header has no column "{}" for the type)", rule.type_column));
  find_properties(layout, rule, names, reader);
  return layout;
}

}  // namespace annals::graph
