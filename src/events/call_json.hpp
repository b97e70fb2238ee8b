// A call's arguments and edits as JSON, for `show` and for Annals' own format.
//
// `Json` is one of nlohmann's types. Every text passes through `convert` on its way out, which
// returns it as a std::string.
#pragma once

#include "events/arguments.hpp"

namespace annals {

template <class Json>
Json argument_json(ArgumentView argument, const auto& convert, int depth = 0) {
  constexpr int max_depth = 1024;  // A team's server may hold anything.
  if (!argument.exists() || depth > max_depth) return nullptr;
  if (argument.type() == Argument::Type::literal) {
    // A number that was redacted no longer parses, and is written as text.
    Json literal = Json::parse(argument.text(), nullptr, /*allow_exceptions=*/false);
    if (literal.is_number() || literal.is_boolean()) return literal;
  }
  const bool is_list = argument.type() == Argument::Type::list;
  if (!is_list && argument.type() != Argument::Type::object) return convert(argument.text());

  Json nested = is_list ? Json::array() : Json::object();
  for (const ArgumentView& child : argument.children()) {
    Json value = argument_json<Json>(child, convert, depth + 1);
    if (is_list) {
      nested.push_back(std::move(value));
    } else {
      // Two names may have been redacted to the same marker.
      std::string name = convert(child.name());
      if (nested.contains(name)) name += " " + std::to_string(nested.size() + 1);
      nested[name] = std::move(value);
    }
  }
  return nested;
}

template <class Json>
Json edits_json(const Event& call, const auto& convert) {
  Json edits = Json::array();
  for (const FileEdit& edit : call.edits) {
    Json one{{"kind", name_of(edit.kind)},
             {"path", convert(edit.path)},
             {"old", convert(old_text(call, edit))},
             {"new", convert(new_text(call, edit))}};
    if (edit.kind == FileEdit::Kind::move) one["moved_to"] = convert(edit.moved_to);
    edits.push_back(std::move(one));
  }
  return edits;
}

}  // namespace annals
