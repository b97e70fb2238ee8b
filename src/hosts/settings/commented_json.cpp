#include "hosts/settings/commented_json.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace annals::hosts {
namespace {

constexpr std::string_view json_space = " \t\r\n";

std::size_t end_of_string(std::string_view text, std::size_t quote) {
  std::size_t at = quote + 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return std::min(at + 1, text.size());
}

std::string with_comments_blanked(std::string_view text) {
  std::string plain(text);
  for (std::size_t at = 0; at < plain.size();) {
    const std::string_view rest = text.substr(at);
    std::size_t length = 0;
    if (rest.starts_with("//")) length = std::min(rest.find_first_of("\r\n"), rest.size());
    // One that never ends stays, for the parser to report.
    if (rest.starts_with("/*") && rest.find("*/", 2) != std::string_view::npos)
      length = rest.find("*/", 2) + 2;
    for (std::size_t blank = at; blank < at + length; ++blank) {
      if (plain[blank] != '\n') plain[blank] = ' ';
    }
    at = rest.front() == '"' ? end_of_string(text, at) : at + std::max<std::size_t>(length, 1);
  }
  return plain;
}

// A member of an object, or an item of a list.
struct Child {
  std::size_t begin = 0;  // Of its key, if it has one.
  std::size_t value = 0;
  std::size_t end = 0;
  std::optional<std::size_t> comma;
};

// Edits run from the end of the text to its start, so the offsets of the original stay true.
class TextEditor {
 public:
  explicit TextEditor(std::string text)
      : text_(std::move(text)), plain_(with_comments_blanked(text_)) {}

  std::string edit(const Json& before, const Json& after) && {
    const std::size_t root = plain_.find('{');
    edit_value({.begin = root, .value = root, .end = end_of_value(root)}, before, after);
    return std::move(text_);
  }

 private:
  [[nodiscard]] std::size_t skip_space(std::size_t at) const {
    return plain_.find_first_not_of(json_space, at);
  }

  [[nodiscard]] std::size_t end_of_value(std::size_t at) const {
    if (plain_[at] == '"') return end_of_string(plain_, at);
    if (plain_[at] != '{' && plain_[at] != '[') return plain_.find_first_of(" \t\r\n,]}", at);
    for (int depth = 0;;) {
      const char c = plain_[at];
      at = c == '"' ? end_of_string(plain_, at) : at + 1;
      if (c == '{' || c == '[') ++depth;
      if ((c == '}' || c == ']') && --depth == 0) return at;
    }
  }

  [[nodiscard]] std::vector<Child> children_of(const Child& parent) const {
    std::vector<Child> children;
    for (std::size_t at = skip_space(parent.value + 1); at + 1 < parent.end;) {
      Child& child = children.emplace_back(Child{.begin = at, .value = at});
      if (plain_[parent.value] == '{')
        child.value = skip_space(plain_.find(':', end_of_string(plain_, at)) + 1);
      child.end = end_of_value(child.value);
      at = skip_space(child.end);
      if (plain_[at] != ',') break;
      child.comma = at;
      at = skip_space(at + 1);
    }
    return children;
  }

  [[nodiscard]] std::string indent_at(std::size_t at) const {
    const std::size_t line = plain_.rfind('\n', at) + 1;
    return text_.substr(line, text_.find_first_not_of(" \t", line) - line);
  }

  [[nodiscard]] std::string written(const Json& value, const std::string& indent) const {
    const std::string lines = indent.starts_with('\t') ? value.dump(1, '\t') : value.dump(2);
    std::string text;
    for (const char c : lines) text += c == '\n' ? line_end() + indent : std::string(1, c);
    return text;
  }

  [[nodiscard]] std::string line_end() const { return contains(text_, "\r\n") ? "\r\n" : "\n"; }

  // What each child of `before` becomes; null if it goes. The rest of `after` is in `added`.
  static std::vector<const Json*> match(const Json& before, const Json& after,
                                        std::vector<Json::const_iterator>& added) {
    std::vector<const Json*> kept;
    auto next = after.begin();
    for (auto old = before.begin(); old != before.end(); ++old) {
      const bool stays = next != after.end() &&
                         (before.is_object() ? old.key() == next.key()
                                             : *old == *next || before.size() == after.size());
      kept.push_back(stays ? &*next++ : nullptr);
    }
    for (; next != after.end(); ++next) added.push_back(next);
    return kept;
  }

  void edit_value(const Child& place, const Json& before, const Json& after) {
    if (before == after) return;
    if (!before.is_structured() || before.type() != after.type()) {
      text_.replace(place.value, place.end - place.value, written(after, indent_at(place.begin)));
      return;
    }
    const std::vector<Child> children = children_of(place);
    std::vector<Json::const_iterator> added;
    const std::vector<const Json*> kept = match(before, after, added);
    const char* const step = contains(text_, "\n\t") ? "\t" : "  ";
    const std::string indent =
        children.empty() ? indent_at(place.begin) + step : indent_at(children.back().begin);
    const bool had_trailing_comma = !children.empty() && children.back().comma;
    append(place, added, indent, had_trailing_comma ? "," : "");

    bool needs_comma = !added.empty() || had_trailing_comma;
    auto old = before.end();
    for (std::size_t index = children.size(); index-- > 0;) {
      const Child& child = children[index];
      --old;
      if (child.comma && (kept[index] == nullptr || !needs_comma)) text_.erase(*child.comma, 1);
      if (kept[index] == nullptr) {
        remove(child);
        continue;
      }
      if (!child.comma && needs_comma) text_.insert(child.end, ",");
      needs_comma = true;
      edit_value(child, *old, *kept[index]);
    }
  }

  // After any comment at the end, which belongs to what was last before.
  void append(const Child& parent, const std::vector<Json::const_iterator>& added,
              const std::string& indent, const char* ending) {
    if (added.empty()) return;
    std::vector<std::string> members;
    for (const Json::const_iterator& one : added) {
      const std::string key = plain_[parent.value] == '{' ? Json(one.key()).dump() + ": " : "";
      members.push_back(line_end().append(indent).append(key).append(written(*one, indent)));
    }
    const std::size_t closing = parent.end - 1;
    const std::size_t at = text_.find_last_not_of(json_space, closing - 1) + 1;
    const bool is_closed_on_own_line = text_.find('\n', at) < closing;
    text_.insert(at, join(members, ",") + ending +
                         (is_closed_on_own_line ? "" : line_end() + indent_at(parent.begin)));
  }

  // With its line, if nothing else is on it.
  void remove(const Child& child) {
    const std::size_t before = text_.find_last_not_of(" \t", child.begin - 1);
    const std::size_t after = text_.find_first_not_of(" \t", child.end);
    std::size_t begin = child.begin;
    if (text_[before] == '\n' && (text_[after] == '\n' || text_[after] == '\r'))
      begin = before - (text_[before - 1] == '\r' ? 1 : 0);
    text_.erase(begin, child.end - begin);
  }

  std::string text_;
  std::string plain_;  // The original, without comments.
};

}  // namespace

std::string without_comments(std::string_view text) {
  std::string plain = with_comments_blanked(text);
  for (std::size_t at = 0; at < plain.size();
       at = plain[at] == '"' ? end_of_string(plain, at) : at + 1) {
    if (plain[at] != ',') continue;
    const std::size_t next = plain.find_first_not_of(json_space, at + 1);
    if (next != std::string::npos && (plain[next] == '}' || plain[next] == ']')) plain[at] = ' ';
  }
  return plain;
}

std::string edited_in_place(std::string text, const Json& before, const Json& after) {
  return TextEditor(std::move(text)).edit(before, after);
}

}  // namespace annals::hosts
