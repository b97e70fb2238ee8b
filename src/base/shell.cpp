#include "base/shell.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace annals {

std::vector<std::vector<std::string>> simple_commands(std::string_view line) {
  using Words = std::vector<std::string>;
  std::vector<Words> commands(1, Words(1));
  char quote = 0;
  bool is_in_backticks = false;
  for (const char c : line.substr(0, line.find("<<"))) {
    Words& words = commands.back();
    if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else if (quote != 0 || !(is_space(c) || contains(";&|()`", {&c, 1}))) {
      words.back() += c;
    } else if (is_space(c) && c != '\n') {
      words.emplace_back();
    } else {
      is_in_backticks = is_in_backticks != (c == '`');
      // The outer command keeps an argument, as it does before "$(".
      if (c == '`' && is_in_backticks) words.back() += '$';
      commands.emplace_back(1);
    }
  }
  const auto ends_arguments = [](const std::string& word) {
    return word.starts_with('#') || contains(word, ">");
  };
  for (Words& words : commands) {
    std::erase(words, "");
    words.erase(std::ranges::find_if(words, ends_arguments), words.end());
  }
  return commands;
}

}  // namespace annals
