#include "impact/core/glob.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "impact/core/paths.hpp"

namespace annals::impact {
namespace {

constexpr std::string_view glob_specials = "*?[]{}()|\\!+@";

class GlobTranslator {
 public:
  explicit GlobTranslator(std::string_view glob) : rest_(glob) {}

  std::string translate() {
    while (!rest_.empty()) {
      if (!take_group_mark() && !take_wildcard()) {
        if (rest_.size() > 1) take("\\");
        expression_ += Pattern::quote(rest_.substr(0, first_character(rest_).bytes));
        rest_.remove_prefix(first_character(rest_).bytes);
      }
    }
    return "(?s)\\A(?:" + expression_ + ")\\z";
  }

 private:
  bool take(std::string_view start, std::string_view meaning = {}) {
    if (!rest_.starts_with(start)) return false;
    rest_.remove_prefix(start.size());
    expression_ += meaning;
    return true;
  }

  bool take_group_mark() {
    for (const auto& [opening, closing] : {std::pair("?(", ")?"),
                                           {"*(", ")*"},
                                           {"+(", ")+"},
                                           {"@(", ")"},
                                           {"!(", "|[^/]*)"},
                                           {"(", ")"},
                                           {"{", ")"}}) {
      if (!take(opening, "(?:")) continue;
      closings_.emplace_back(closing);
      return true;
    }
    if (closings_.empty()) return false;
    if (take(",", "|") || take("|", "|")) return true;
    if (!take(")", closings_.back()) && !take("}", closings_.back())) return false;
    closings_.pop_back();
    return true;
  }

  bool take_wildcard() {
    if (take("**/", "(?:.*/)?") || take("**", ".*") || take("*", "[^/]*") || take("?", "[^/]"))
      return true;
    const std::size_t end = rest_.find(']', 2);
    if (!rest_.starts_with('[') || end == std::string_view::npos) return false;
    std::string set(rest_.substr(0, end + 1));
    if (set[1] == '!') set[1] = '^';
    return take(rest_.substr(0, end + 1), set);
  }

  std::string_view rest_;
  std::string expression_;
  std::vector<std::string_view> closings_;
};

}  // namespace

Pattern compile_glob(std::string_view glob) { return Pattern(GlobTranslator(glob).translate()); }

std::string escaped_for_glob(std::string_view path) {
  std::string glob;
  for (const char c : path)
    glob.append(contains(glob_specials, {&c, 1}) ? 1 : 0, '\\').push_back(c);
  return glob;
}

std::string with_contents(std::string_view glob) { return std::string(glob) + "{,/**}"; }

std::string fixed_folder_of(std::string_view glob) {
  return std::string(folder_of(glob.substr(0, glob.find_first_of(glob_specials))));
}

bool matches_any(const std::vector<Pattern>& patterns, std::string_view path) {
  return std::ranges::any_of(patterns, [&](const Pattern& pattern) { return pattern.is_in(path); });
}

Pattern glob_from(std::string_view folder, std::string_view glob) {
  return compile_glob("/" + joined(escaped_for_glob(folder), glob));
}

void add_matches(const Tree& tree, const std::string& glob, std::vector<FileId>& files) {
  const Pattern pattern = compile_glob(glob);
  for (auto [file, end] = tree.range_under(fixed_folder_of(glob)); file < end; ++file) {
    if (pattern.is_in(tree.paths()[file])) files.push_back(file);
  }
}

}  // namespace annals::impact
