#include "graph/storage/load_source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace annals::graph {

LoadSource::LoadSource(const std::string& path, const FileRule& rule, const Schema& schema)
    : rule_(&rule),
      schema_(&schema),
      layout_(layout_of(path, rule, schema)),
      reader_(layout_.open()),
      type_(rule.type) {
  const Table& table = schema.tables[schema.types(rule.kind)[rule.type].table];
  properties_.reserve(layout_.properties.size());
  for (const CsvLayout::Column& column : layout_.properties)
    properties_.emplace_back(layout_, column.field, table.properties[column.property], rule);
  if (rule.kind != Kind::edge) return;
  ends_.reserve(2);
  for (const auto& [field, members] : {std::pair(layout_.from, rule.from), {layout_.to, rule.to}}) {
    const Table& nodes = schema.tables[schema.tables_of(Kind::node, members).front()];
    ends_.emplace_back(layout_, field, nodes.properties[nodes.key.value_or(0)], rule);
  }
}

bool LoadSource::next() {
  if (!reader_.next(fields_)) return false;
  if (fields_.size() != layout_.header.size())
    throw error(fmt::format("it has {}, and the header has {}",
                            counted(std::ssize(fields_), "field"), layout_.header.size()));
  if (layout_.type) type_ = subtype_named(trim(fields_[*layout_.type]));
  return true;
}

std::size_t LoadSource::subtype_named(std::string_view name) const {
  const EntityType& above = schema_->nodes[rule_->type];
  const auto is_choice = [&](std::size_t type) { return (above.members & only(type)) != 0; };
  const auto lower = [](char c) { return to_lower(c); };
  std::optional<std::size_t> alike;
  for (std::size_t at = 0; at < schema_->nodes.size(); ++at) {
    if (!is_choice(at)) continue;
    if (schema_->nodes[at].name == name) return at;
    if (std::ranges::equal(schema_->nodes[at].name, name, {}, lower, lower)) alike = at;
  }
  if (alike) return *alike;
  std::vector<std::string> names;
  for (std::size_t at = 0; at < schema_->nodes.size(); ++at) {
    if (is_choice(at)) names.push_back(schema_->nodes[at].name);
  }
  throw reader_.error(fmt::format(R"("{}" is no subtype of {})", one_line(name, 60), above.name),
                      "its subtypes are " + join(names, ", "));
}

void LoadSource::read_properties(std::span<Value> values) {
  const EntityType& type = schema_->types(rule_->kind)[type_];
  const Table& table = schema_->tables[type.table];
  for (std::size_t at = 0; at < properties_.size(); ++at) {
    const auto [field, place] = layout_.properties[at];
    const bool is_own = !layout_.type || std::ranges::count(type.properties, place) > 0;
    if (!is_own && !trim(fields_[field]).empty())
      throw error(
          fmt::format(R"({} has no property "{}")", type.name, table.properties[place].name));
    // A file that quotes every field writes a missing key as "" too.
    const bool is_missing = !is_own || (place == table.key && fields_[field].empty());
    values[place] = is_missing ? Value() : properties_[at].read(fields_, reader_);
  }
  for (const std::size_t place : type.required) {
    if (values[place].is_null()) throw error(table.properties[place].name + " is required");
  }
}

Value LoadSource::key_of(Side side) {
  return ends_[side == Side::from ? 0 : 1].read(fields_, reader_);
}

const std::string& LoadSource::text_of(Side side) const {
  return fields_[side == Side::from ? layout_.from : layout_.to];
}

}  // namespace annals::graph
