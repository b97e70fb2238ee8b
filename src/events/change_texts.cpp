#include "events/change_texts.hpp"

#include <algorithm>
#include <array>

#include "base/os/files.hpp"
#include "base/text.hpp"

namespace annals {
namespace {

// Takes the text up to the first `end` that is not escaped, and that `end`.
std::string_view take_until(std::string_view& text, std::string_view end) {
  std::size_t at = 0;
  while (at < text.size() && !text.substr(at).starts_with(end)) at += text[at] == '\\' ? 2 : 1;
  const std::string_view taken = text.substr(0, at);
  text.remove_prefix(std::min(text.size(), at + end.size()));
  return taken;
}

// Skips "12", "3,$" or "/pattern/", and the brace of a group.
void skip_sed_address(std::string_view& script) {
  while (!script.empty() && !is_alpha(script.front())) {
    const bool opens_pattern = script.front() == '/';
    script.remove_prefix(1);
    if (opens_pattern) take_until(script, "/");
  }
}

// Whether the replacement repeats what was matched, so that its text is not known.
bool refers_to_match(std::string_view replacement) {
  for (std::size_t at = 0; at < replacement.size(); ++at) {
    const char mark = replacement[at];
    if (mark == '&') return true;
    if ((mark == '\\' || mark == '$') && at + 1 < replacement.size() &&
        is_digit(replacement[at + 1]))
      return true;
    if (mark == '\\') ++at;
  }
  return false;
}

struct Literal {
  std::string text;
  bool is_searched_for = false;
};

bool is_searched_for(std::string_view code_before, std::string_view code_after) {
  const std::string before = to_lower(last_line(code_before));
  return starts_with_one_of(code_after, {" in ", " not in "}) ||
         starts_with_one_of(before, {"old", "const old", "anchor", "marker", "needle"}) ||
         std::ranges::any_of(
             std::array{"replace(", "replaceall(", "sub(", "sub(r", "index(", "indexof(", "find(",
                        "count(", "split(", "with(", "includes(", "print("},
             [&](const char* call) { return before.ends_with(call); });
}

std::vector<Literal> string_literals_in(std::string_view source) {
  std::vector<Literal> literals;
  std::string code;  // Since the last literal.
  while (!source.empty()) {
    const char first = source.front();
    if (first == '#' || source.starts_with("// ")) {
      take_until(source, "\n");
    } else if (first == '"' || first == '\'' || first == '`') {
      const std::string triple(3, first);
      const std::string quote = source.starts_with(triple) ? triple : std::string(1, first);
      source.remove_prefix(quote.size());
      std::string text = without_backslashes(take_until(source, quote));
      literals.push_back({std::move(text), is_searched_for(code, source)});
      code.clear();
    } else {
      code += first;
      source.remove_prefix(1);
    }
  }
  return literals;
}

bool looks_like_a_file(std::string_view text) {
  const std::string_view name = file_name(text);
  const std::size_t dot = name.rfind('.');
  const auto is_of_a_path = [](char c) { return is_alnum(c) || contains("/._-@~", {&c, 1}); };
  return dot != std::string_view::npos && dot > 0 && name.size() - dot <= 6 &&
         dot + 1 < name.size() && is_alpha(name[dot + 1]) &&
         std::ranges::all_of(text, is_of_a_path);
}

bool writes_a_file(std::string_view source) {
  if (contains(source, ".write(") &&
      std::ranges::any_of(std::array{"'w'", "\"w\"", "'a'", "\"a\"", "r+"},
                          [&](const char* mode) { return contains(source, mode); }))
    return true;
  return std::ranges::any_of(
      std::array{"write_text(", "writeFile", "appendFile", "File.write", "Bun.write"},
      [&](const char* call) { return contains(source, call); });
}

}  // namespace

std::string without_backslashes(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    char character = text[at];
    if (character == '\\' && at + 1 < text.size()) {
      character = text[++at];
      if (character == 'n') character = '\n';
      if (character == 't') character = '\t';
    }
    plain += character;
  }
  return plain;
}

std::vector<FileChange> changes_in_diff(std::string_view diff) {
  std::vector<FileChange> changes;
  std::string path;
  bool is_removed = false;
  bool is_in_hunk = false;
  const std::vector<std::string_view> lines = split(diff, '\n');
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const std::string_view line = lines[at];
    if (line.starts_with("--- ") && at + 1 < lines.size() && lines[at + 1].starts_with("+++ ")) {
      is_removed = lines[++at].starts_with("+++ /dev/null");
      path = split((is_removed ? line : lines[at]).substr(4), '\t').front();
      if (starts_with_one_of(path, {"a/", "b/"})) path.erase(0, 2);
      is_in_hunk = false;
    } else if (line.starts_with("@@") && !path.empty()) {
      changes.push_back({.kind = is_removed ? FileChange::Kind::remove : FileChange::Kind::replace,
                         .path = path});
      is_in_hunk = true;
    } else if (is_in_hunk && starts_with_one_of(line, {" ", "-", "+"})) {
      if (line.front() != '+') changes.back().before.append(line.substr(1)).push_back('\n');
      if (line.front() != '-') changes.back().after.append(line.substr(1)).push_back('\n');
    }
  }
  return changes;
}

std::vector<FileChange> changes_in_sed_script(std::string_view script) {
  std::vector<FileChange> changes;
  for (skip_sed_address(script); script.size() > 1; skip_sed_address(script)) {
    const char command = script.front();
    script.remove_prefix(1);
    if (command == 'a' || command == 'i' || command == 'c') {
      if (script.starts_with('\\')) script.remove_prefix(1);
      changes.push_back({.after = without_backslashes(script)});
      break;
    }
    if (command == 's') {
      const std::string delimiter(1, script.front());
      script.remove_prefix(1);
      const std::string_view pattern = take_until(script, delimiter);
      const std::string_view replacement = take_until(script, delimiter);
      if (!refers_to_match(replacement))
        changes.push_back({.before = without_backslashes(pattern),
                           .after = without_backslashes(replacement),
                           .is_everywhere = true});
    }
    script.remove_prefix(std::min(script.find_first_of(";\n"), script.size()));
  }
  return changes;
}

std::vector<FileChange> changes_in_program(std::string_view source) {
  if (!writes_a_file(source)) return {};
  std::vector<std::string> paths;
  FileChange change;
  for (Literal& literal : string_literals_in(source)) {
    if (!looks_like_a_file(literal.text)) {
      (literal.is_searched_for ? change.before : change.after).append(literal.text).push_back('\n');
    } else if (std::ranges::count(paths, literal.text) == 0) {
      paths.push_back(std::move(literal.text));
    }
  }
  // Of several files, some may be only read.
  if (paths.size() == 1) change.path = paths.front();
  return {change};
}

}  // namespace annals
