#include "impact/core/value.hpp"

#include <yaml.h>

#include <algorithm>
#include <memory>
#include <ranges>

#include "base/config.hpp"
#include "base/json.hpp"
#include "base/text.hpp"

namespace annals::impact {
namespace {

Value from_json(json::Value value) {
  if (value.is_text()) return {Value::Kind::text, std::string(value.text())};
  if (value.is_true()) return {Value::Kind::truth};
  if (value.is_false()) return {Value::Kind::absent, "false"};
  if (!value.is_array() && !value.is_object()) return {Value::Kind::unknown, value.to_json()};
  Value result{value.is_array() ? Value::Kind::list : Value::Kind::object};
  for (const json::Value item : value.items()) result.items.push_back(from_json(item));
  for (const json::Member member : value.members()) {
    result.keys.emplace_back(member.name);
    result.items.push_back(from_json(member.value));
  }
  return result;
}

// An alias can make a document endless, so each node costs `fuel`.
Value from_yaml(yaml_document_t& document, int id, int& fuel) {
  const yaml_node_t* node = yaml_document_get_node(&document, id);
  if (node == nullptr || --fuel < 0) return {};
  if (node->type == YAML_SCALAR_NODE) {
    std::string text(node->data.scalar.value, node->data.scalar.value + node->data.scalar.length);
    if (text == "true") return {Value::Kind::truth};
    return {text == "false" ? Value::Kind::absent : Value::Kind::text, std::move(text)};
  }
  if (node->type == YAML_SEQUENCE_NODE) {
    Value list{Value::Kind::list};
    const auto& items = node->data.sequence.items;
    for (const int* item = items.start; item != items.top; ++item)
      list.items.push_back(from_yaml(document, *item, fuel));
    return list;
  }
  Value object{Value::Kind::object};
  const auto& pairs = node->data.mapping.pairs;
  for (const yaml_node_pair_t* pair = pairs.start; pair != pairs.top; ++pair) {
    object.keys.push_back(from_yaml(document, pair->key, fuel).text);
    object.items.push_back(from_yaml(document, pair->value, fuel));
  }
  return object;
}

}  // namespace

const Value& Value::operator[](std::string_view key) const {
  static const Value nothing{Kind::absent};
  const auto found = std::ranges::find(keys | std::views::reverse, key);
  return found == keys.rend() ? nothing : items[static_cast<std::size_t>(keys.rend() - found) - 1];
}

std::vector<Value> Value::as_list() const {
  if (kind == Kind::list) return items;
  return is_set() ? std::vector{*this} : std::vector<Value>();
}

std::vector<std::string> Value::texts() const {
  std::vector<std::string> found;
  for (Value& item : as_list()) {
    if (item.is_text()) found.push_back(std::move(item.text));
  }
  return found;
}

Hash Value::hash(Hash seed) const {
  seed = hash_text(text, hash_number(items.size(), seed + static_cast<Hash>(kind)));
  for (const std::string& key : keys) seed = hash_text(key, seed);
  for (const Value& item : items) seed = item.hash(seed);
  return seed;
}

Value read_json(std::string_view text) {
  json::Parser parser;
  return from_json(parser.parse(without_bom(text)).root);
}

Value read_toml(std::string_view text) { return read_json(toml_as_json(text)); }

Value read_yaml(std::string_view text) {
  yaml_parser_t parser;
  yaml_parser_initialize(&parser);
  const std::unique_ptr<yaml_parser_t, void (*)(yaml_parser_t*)> parser_owner(&parser,
                                                                              yaml_parser_delete);
  const std::vector<unsigned char> bytes(text.begin(), text.end());
  if (bytes.empty()) return {Value::Kind::object};
  yaml_parser_set_input_string(&parser, bytes.data(), bytes.size());
  yaml_document_t document;
  if (yaml_parser_load(&parser, &document) == 0) return {};
  const std::unique_ptr<yaml_document_t, void (*)(yaml_document_t*)> document_owner(
      &document, yaml_document_delete);
  if (yaml_document_get_root_node(&document) == nullptr) return {Value::Kind::object};
  int fuel = 2000;
  Value root = from_yaml(document, 1, fuel);
  return fuel < 0 ? Value() : std::move(root);
}

Value read_ini(std::string_view text, std::string_view heading) {
  Value section{Value::Kind::absent};
  bool is_inside = false;
  std::string lines(without_bom(text));
  std::ranges::replace(lines, '\r', '\n');
  for (std::string_view line : split(lines, '\n')) {
    if (line.starts_with('[')) is_inside = trim(line).starts_with(heading);
    if (is_inside) section.kind = Value::Kind::object;
    line = line.substr(0, line.find_first_of("#;"));
    if (!is_inside || trim(line).empty() || line.starts_with('[')) continue;
    if (const std::size_t equals = line.find_first_of("=:");
        !is_space(line.front()) && equals != std::string_view::npos) {
      section.keys.emplace_back(trim(line.substr(0, equals)));
      section.items.push_back({Value::Kind::text});
      line.remove_prefix(equals + 1);
    }
    if (!section.items.empty()) section.items.back().text.append(" ").append(line);
  }
  return section;
}

}  // namespace annals::impact
