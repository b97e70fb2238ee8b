#include "graph/value.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>

#include "base/text.hpp"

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
    for (const Value& item : items) text += (text.empty() ? "" : ",") + to_json(item);
    return "[" + text + "]";
  }
  std::string operator()(const Entity& entity) const {
    std::string text = R"({"_type":)" + json_text(entity.type);
    for (std::size_t at = 0; at < entity.names.size(); ++at)
      text += fmt::format(",{}:{}", json_text(entity.names[at]), to_json(entity.values[at]));
    return text + "}";
  }
};

}  // namespace

std::string name_of(const Type& type) {
  constexpr std::array names{"null", "boolean", "integer", "float", "text", "node", "edge"};
  return type.depth > 0 ? "list of " + name_of(type.item())
                        : names.at(static_cast<std::size_t>(type.kind));
}

std::optional<Type> common_type(const Type& a, const Type& b) {
  if (a.kind == Kind::null && a.depth <= b.depth) return b;
  if (b.kind == Kind::null && b.depth <= a.depth) return a;
  if (a.depth != b.depth) return std::nullopt;
  if (a.kind == b.kind) return Type{a.kind, a.depth, a.members | b.members};
  return Type{a.kind}.is_number() && Type{b.kind}.is_number()
             ? std::optional(Type{Kind::real, a.depth})
             : std::nullopt;
}

std::string to_json(const Value& value) {
  return std::visit(JsonWriter(), static_cast<const Value::variant&>(value));
}

Value from_json(json::Value json, const Type& type) {
  if (!json.exists()) return {};
  if (type.depth > 0) {
    Row items;
    for (const json::Value item : json.items()) items.push_back(from_json(item, type.item()));
    return items;
  }
  if (type.kind == Kind::text) return std::string(json.text());
  if (type.kind == Kind::boolean) return json.is_true() || json.integer() == 1;
  if (type.kind == Kind::real) return json.number().value_or(0);
  return parse_integer(json.to_json()).value_or(0);
}

Value list_from_json(std::string_view text, const Type& type) {
  json::Parser parser;
  return from_json(parser.parse(text).root, type);
}

std::optional<double> parse_real(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() && std::isfinite(number) ? std::optional(number)
                                                                            : std::nullopt;
}

}  // namespace annals::graph
