#include "graph/value.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>

#include "base/text.hpp"
#include "graph/functions/calendar.hpp"

namespace annals::graph {
namespace {

std::string json_text(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (is_ascii(c) && c < ' ') {
      quoted += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      quoted.append(c == '"' || c == '\\' ? 1 : 0, '\\').push_back(c);
    }
  }
  return quoted + "\"";
}

struct JsonWriter {
  bool spells_times = false;

  [[nodiscard]] std::string write(const Value& value) const {
    return std::visit(*this, static_cast<const Value::variant&>(value));
  }
  [[nodiscard]] std::string object(std::string text, const std::vector<std::string>& names,
                                   const Row& values) const {
    for (std::size_t at = 0; at < names.size(); ++at)
      text +=
          fmt::format("{}{}:{}", text.empty() ? "" : ",", json_text(names[at]), write(values[at]));
    return "{" + text + "}";
  }

  std::string operator()(std::monostate /*null*/) const { return "null"; }
  std::string operator()(bool value) const { return value ? "true" : "false"; }
  std::string operator()(std::int64_t value) const { return std::to_string(value); }
  std::string operator()(const std::string& text) const { return json_text(text); }
  std::string operator()(double value) const {
    const std::string text = std::isfinite(value) ? fmt::format("{}", value + 0.0) : "null";
    return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
  }
  std::string operator()(const Row& items) const {
    std::string text;
    for (const Value& item : items) text += (text.empty() ? "" : ",") + write(item);
    return "[" + text + "]";
  }
  std::string operator()(Node node) const { return std::to_string(node.id); }
  std::string operator()(Edge edge) const { return std::to_string(edge.id); }
  std::string operator()(const Path& path) const { return (*this)(path.parts); }
  std::string operator()(const Map& map) const { return object("", map.names, map.values); }
  std::string operator()(const Entity& entity) const {
    return object(R"("_type":)" + json_text(entity.type), entity.names, entity.values);
  }
  std::string operator()(Instant time) const {
    return spells_times ? json_text(spelled_for_tables(time)) : std::to_string(time.ms);
  }
  std::string operator()(Duration duration) const { return json_text(spelled(duration)); }
};

}  // namespace

const Value& Map::operator[](std::string_view name) const {
  static const Value nothing;
  const auto found = std::ranges::find(names, name);
  return found != names.end() ? values[static_cast<std::size_t>(found - names.begin())] : nothing;
}

void Map::set(const std::string& name, Value value) {
  const auto place = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  if (place == names.size()) {
    names.push_back(name);
    values.emplace_back();
  }
  values[place] = std::move(value);
}

std::int64_t Value::integer() const {
  if (const auto* whole = as<std::int64_t>()) return *whole;
  if (const auto* node = as<Node>()) return node->id;
  if (const auto* edge = as<Edge>()) return edge->id;
  return std::get<Instant>(*this).ms;
}

double Value::real() const {
  return as<double>() != nullptr ? *as<double>() : static_cast<double>(integer());
}

std::string name_of(const Type& type) {
  constexpr std::array names{"null", "boolean", "integer", "float", "text",     "node",
                             "edge", "path",    "map",     "time",  "duration", "any"};
  if (type.depth == 1 && type.item().is_open()) return "list";
  return type.depth > 0 ? "list of " + name_of(type.item())
                        : names.at(static_cast<std::size_t>(type.kind));
}

Type common_type(const Type& a, const Type& b) {
  if (a.kind == Kind::null && a.depth <= b.depth) return b;
  if (b.kind == Kind::null && b.depth <= a.depth) return a;
  if (a.depth == b.depth && a.kind == b.kind) return {a.kind, a.depth, a.members | b.members};
  return {Kind::any, std::min(a.depth, b.depth)};
}

Type type_of(const Value& value) {
  const Row* items = value.as<Row>();
  if (items == nullptr) return {value.kind()};
  Type type;
  for (const Value& item : *items) type = common_type(type, type_of(item));
  return type.list();
}

std::string describe_type(const Value& value) {
  return value.as<Row>() != nullptr ? "list" : name_of({value.kind()});
}

std::string to_json(const Value& value) { return JsonWriter().write(value); }

std::string to_text(const Value& value) {
  if (const auto* time = value.as<Instant>()) return spelled_for_tables(*time);
  if (const auto* duration = value.as<Duration>()) return spelled(*duration);
  return value.kind() == Kind::text ? value.text() : JsonWriter{true}.write(value);
}

Value from_json(json::Value json) {
  if (!json.exists()) return {};
  if (json.is_text()) return std::string(json.text());
  if (json.is_array()) {
    Row items;
    for (const json::Value item : json.items()) items.push_back(from_json(item));
    return items;
  }
  if (json.is_object()) {
    Map map;
    for (const json::Member member : json.members())
      map.set(std::string(member.name), from_json(member.value));
    return map;
  }
  if (!json.number()) return json.is_true();
  const std::optional<std::int64_t> whole = parse_integer(json.to_json());
  return whole ? Value(*whole) : Value(json.number().value_or(0));
}

std::optional<double> parse_real(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() && std::isfinite(number) ? std::optional(number)
                                                                            : std::nullopt;
}

}  // namespace annals::graph
