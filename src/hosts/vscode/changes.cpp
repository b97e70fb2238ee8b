#include "hosts/vscode/changes.hpp"

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "hosts/common/lines.hpp"

namespace annals::hosts::vscode {
namespace {

using Tree = nlohmann::ordered_json;

enum class Change : std::uint8_t { whole = 0, set = 1, append = 2, remove = 3 };

// Null if the path leads nowhere. Its last step may name a new member, or the end of a list.
Tree* place_at(Tree& document, json::Value path) {
  constexpr int max_depth = 32;
  Tree* place = &document;
  int depth = 0;
  for (const json::Value step : path.items()) {
    const std::int64_t index = step.integer().value_or(-1);
    if (++depth > max_depth) return nullptr;
    if (step.is_text() && place->is_object()) {
      place = &(*place)[std::string(step.text())];
    } else if (place->is_array() && index >= 0 && index <= std::ssize(*place)) {
      place = &(*place)[static_cast<std::size_t>(index)];
    } else {
      return nullptr;
    }
  }
  return depth > 0 ? place : nullptr;
}

bool apply_change(json::Value line, Tree& document) {
  const std::int64_t kind = line["kind"].integer().value_or(-1);
  if (kind < 0 || kind > 3) return false;
  const auto change = static_cast<Change>(kind);
  Tree value = line["v"].exists() ? Tree::parse(line["v"].to_json(), nullptr, false) : Tree();
  Tree* const place = change == Change::whole ? &document : place_at(document, line["k"]);
  if (place == nullptr || value.is_discarded()) return false;
  if (change != Change::append) {
    *place = change == Change::remove ? Tree() : std::move(value);
    return true;
  }
  if (place->is_null()) *place = Tree::array();
  if (!place->is_array() || !(value.is_array() || value.is_null())) return false;
  // "i" cuts the list to that length first.
  if (const auto length = line["i"].integer();
      length && *length >= 0 && *length < std::ssize(*place))
    place->erase(place->begin() + *length, place->end());
  for (Tree& item : value) place->push_back(std::move(item));
  return true;
}

}  // namespace

std::string replay_changes(const File& log, Transcript& transcript) {
  Tree document = Tree::object();
  json::Parser parser;
  Lines lines(log, {});
  while (const std::optional<Line> line = lines.next(transcript.problems())) {
    transcript.start_line(line->number);
    const json::Value change = parser.parse(without_bom(line->text)).root;
    const bool is_applied = trim(line->text).empty() || apply_change(change, document);
    if (!line->is_finished) break;
    if (!is_applied)
      transcript.report(change.exists() ? "a change that cannot be applied" : "not valid JSON",
                        /*skipped=*/true);
  }
  return document.dump(-1, ' ', false, Tree::error_handler_t::replace);
}

}  // namespace annals::hosts::vscode
