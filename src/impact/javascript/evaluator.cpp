#include "impact/javascript/evaluator.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "impact/core/paths.hpp"
#include "impact/javascript/syntax.hpp"

namespace annals::impact {
namespace {

using Kind = Value::Kind;

constexpr int max_value_depth = 60;
constexpr std::size_t max_text_bytes = 4096;

Value text_value(std::string text) {
  return text.size() > max_text_bytes ? Value() : Value{Kind::text, std::move(text)};
}

bool ends_expression(const Token& token) {
  if (token.kind == TokenKind::name) return !token.is("in") && !token.is("instanceof");
  return token.kind == TokenKind::end || token.kind == TokenKind::template_middle ||
         token.kind == TokenKind::template_end ||
         (token.kind == TokenKind::mark && is_among(token.text, {",", ";", ")", "]", "}"}));
}

// As path.join() or path.resolve() would. A path that is still relative starts with a dot.
Value path_from(const std::vector<Value>& parts, bool restarts_at_slash) {
  std::string path = ".";
  for (const Value& part : parts) {
    if (!part.is_text()) return {};
    const bool restarts =
        part.text.starts_with('/') && (restarts_at_slash || &part == parts.data());
    path = restarts ? part.text : path.append("/").append(part.text);
  }
  return text_value(path);
}

}  // namespace

Value Evaluator::at(std::size_t start) {
  // For the whole file, so that constants that refer to each other cannot take for ever.
  if (fuel_ == 0) fuel_ = 20 * tokens_->all.size() + 1000;
  return whole(start);
}

Value Evaluator::whole(std::size_t at) {
  if (depth_ > max_value_depth || fuel_ <= 1) return {};
  --fuel_;
  ++depth_;
  Value value = operand(at);
  while ((*tokens_)[at].is("+")) {
    const Value more = operand(++at);
    value = value.is_text() && more.is_text() ? text_value(value.text + more.text) : Value();
  }
  --depth_;
  return ends_expression((*tokens_)[at]) ? std::move(value) : Value();
}

Value Evaluator::operand(std::size_t& at) {
  const Tokens& tokens = *tokens_;
  Value value = primary(at);
  while (tokens[at].is(".")) {
    const std::string_view member = tokens[at + 1].text;
    const bool keeps_text = value.is_text() && is_among(member, {"href", "pathname", "toString"});
    if (!keeps_text) value = value[member].is_set() ? Value(value[member]) : Value();
    at = tokens[at + 2].is("(") ? tokens.after(at + 2) : at + 2;
  }
  return value;
}

Value Evaluator::primary(std::size_t& at) {
  const Token& token = (*tokens_)[at];
  if (token.kind == TokenKind::name) return named(at);
  const std::size_t start = at;
  at = tokens_->after(at);
  if (token.kind == TokenKind::string) return {Kind::text, decoded(token.text)};
  if (token.kind == TokenKind::regex) return {Kind::regex, std::string(token.text)};
  if (token.kind == TokenKind::template_start) return of_template(start);
  if (token.is("(")) return whole(start + 1);
  if (token.is("[")) return list(start);
  return token.is("{") ? object(start) : Value();
}

Value Evaluator::named(std::size_t& at) {
  const Tokens& tokens = *tokens_;
  if (tokens[at].is("new")) ++at;
  const std::size_t start = at;
  std::string name(tokens[at].text);
  for (++at; tokens[at].is(".") && tokens[at + 1].kind == TokenKind::name; at += 2)
    name.append(".").append(tokens[at + 1].text);
  if (tokens[at].is("(")) {
    const std::size_t open = at;
    at = tokens.after(open);
    const bool is_of_path =
        open == start + 1 || is_among(tokens[start].text, {"path", "posix", "nodePath", "url",
                                                           "process", "require", "Object"});
    return is_of_path ? call(tokens[start].is("require") ? "require" : tokens[open - 1].text, open)
                      : Value();
  }
  if (is_among(name, {"__dirname", "import.meta.dirname"}))
    return text_value(path_.substr(0, path_.rfind('/')) + "/.");
  if (is_among(name, {"__filename", "import.meta.filename", "import.meta.url"}))
    return text_value(path_);
  if (name == "process.execPath") return text_value("node");
  if (name == "true") return {Kind::truth};
  if (is_among(name, {"false", "null", "undefined"})) return {Kind::absent};
  at = start + 1;
  return constant(tokens[start].text);
}

Value Evaluator::of_template(std::size_t open) {
  const Tokens& tokens = *tokens_;
  std::string text = decoded(tokens[open].text);
  for (std::size_t at = open + 1; at <= tokens[open].partner; ++at) {
    const Value part = whole(at);
    if (!part.is_text()) return {};
    while (at < tokens[open].partner && tokens[at].kind != TokenKind::template_middle)
      at = tokens.after(at);
    text += part.text + decoded(tokens[at].text);
  }
  return text_value(text);
}

Value Evaluator::list(std::size_t open) {
  Value result{Kind::list};
  for (const std::size_t item : tokens_->items_in(open)) {
    if (!(*tokens_)[item].is("...")) {
      result.items.push_back(whole(item));
      continue;
    }
    for (Value& spread : whole(item + 1).as_list()) result.items.push_back(std::move(spread));
  }
  return result;
}

Value Evaluator::object(std::size_t open) {
  const Tokens& tokens = *tokens_;
  Value result{Kind::object};
  for (const std::size_t member : tokens.items_in(open)) {
    if (tokens[member].is("...")) {
      const Value spread = whole(member + 1);
      result.is_partial = result.is_partial || spread.is_partial || !spread.is_object();
      if (!spread.is_object()) continue;
      result.keys.insert(result.keys.end(), spread.keys.begin(), spread.keys.end());
      result.items.insert(result.items.end(), spread.items.begin(), spread.items.end());
      continue;
    }
    const Value key =
        tokens[member].is("[") ? whole(member + 1) : text_value(decoded(tokens[member].text));
    const std::size_t colon = tokens.after(member);
    result.is_partial = result.is_partial || !key.is_text();
    if (!key.is_text()) continue;
    result.keys.push_back(key.text);
    result.items.push_back(whole(tokens[colon].is(":") ? colon + 1 : member));
  }
  return result;
}

Value Evaluator::call(std::string_view function, std::size_t open) {
  if (function == "cwd") return text_value(".");
  // It repeats what tsconfig.json says.
  if (function == "pathsToModuleNameMapper") return {Kind::object};
  if (!is_among(function, {"join", "resolve", "dirname", "URL", "fileURLToPath", "pathToFileURL",
                           "normalize", "require", "freeze", "RegExp"}))
    return {};
  const std::vector<Value> arguments = list(open).items;
  if (arguments.empty() || (function == "require" && (*tokens_)[open - 1].is("require"))) return {};
  if (function == "join" || function == "resolve")
    return path_from(arguments, function == "resolve");
  const Value& first = arguments.front();
  if (!first.is_text()) return function == "freeze" ? first : Value();
  if (function == "RegExp") return {Kind::regex, first.text};
  if (function == "dirname") return text_value(first.text + "/..");
  if (function == "require" && is_relative(first.text))
    return text_value(path_ + "/../" + first.text);
  if (function == "URL" && arguments.size() > 1)
    return arguments[1].is_text()
               ? text_value(arguments[1].text + (arguments[1].text.ends_with('/') ? "" : "/../") +
                            first.text)
               : Value();
  return first;
}

// Whether the name at this place is declared there, as a variable or a parameter.
bool Evaluator::is_binding(std::size_t at) const {
  const Tokens& tokens = *tokens_;
  const auto is_declared = [&](std::size_t place) {
    return tokens[place - 1].is("const") || tokens[place - 1].is("let") ||
           tokens[place - 1].is("var");
  };
  if (is_declared(at) || tokens[at + 1].is("=>")) return true;
  if (tokens[at - 1].kind != TokenKind::mark ||
      !is_among(tokens[at - 1].text, {"(", ",", "{", "[", ":", "..."}))
    return false;
  for (int level = 0; level < 4 && parents_[at] != 0; ++level) {
    at = parents_[at] - 1;
    const Token& next = tokens[tokens.after(at)];
    if (tokens[at].is("(")) return next.is("=>") || next.is("{") || next.is(":");
    if (is_declared(at)) return true;
    if (tokens[at - 1].is(")") || tokens[at - 1].is("=>")) return false;
  }
  return false;
}

// Fills `parents_` and `constants_`.
void Evaluator::find_constants() {
  const Tokens& tokens = *tokens_;
  std::uint32_t group = 0;
  for (std::uint32_t at = 0; at < tokens.all.size(); ++at) {
    if (group != 0 && tokens[group - 1].partner == at) group = parents_[group - 1];
    parents_.push_back(group);
    if (tokens[at].partner > at) group = at + 1;
    if (tokens[at].kind != TokenKind::name || !is_binding(at)) continue;
    std::size_t equals = at + 1;
    while (tokens[at + 1].is(":") && equals < at + 20 && !tokens[equals].is("="))
      equals = tokens.after(equals);
    const auto [entry, is_first] = constants_.try_emplace(tokens[at].text, 0);
    entry->second =
        is_first && tokens[at - 1].is("const") && tokens[equals].is("=") ? equals + 1 : 0;
  }
}

// Only of a name that the file declares once.
Value Evaluator::constant(std::string_view name) {
  if (parents_.empty()) find_constants();
  const auto found = constants_.find(name);
  return found != constants_.end() && found->second != 0 ? whole(found->second) : Value();
}

Value read_data(std::string_view text) {
  const Tokens tokens = lex_script(text, false);
  const bool is_one_value =
      tokens.fault == std::string_view::npos && tokens.after(0) == tokens.all.size();
  return is_one_value ? Evaluator(tokens, "").at(0) : Value();
}

}  // namespace annals::impact
