#include "redact/generated_passwords.hpp"

#include <string>

#include "redact/lines.hpp"
#include "redact/names.hpp"
#include "redact/randomness.hpp"

namespace annals::redact {
namespace {

constexpr std::size_t shortest_generated_password = 8;
constexpr std::string_view opening_brackets = "([{<";
constexpr std::string_view closing_brackets = ")]}>";

// Whether brackets fail to pair up, or a word follows one that closes.
bool has_stray_bracket(std::string_view text) {
  std::string awaited;
  char previous = '\0';
  for (const char c : text) {
    if (is_alnum(c) && is_one_of(previous, ")]")) return true;
    const bool is_arrow = c == '>' && is_one_of(previous, "-=");
    if (const std::size_t kind = opening_brackets.find(c); kind != std::string_view::npos) {
      awaited.push_back(closing_brackets[kind]);
    } else if (is_one_of(c, closing_brackets) && !is_arrow) {
      if (!awaited.ends_with(c)) return true;
      awaited.pop_back();
    }
    previous = c;
  }
  return !awaited.empty();
}

bool is_mostly_words(std::string_view text) {
  const auto letters = static_cast<std::size_t>(std::ranges::count_if(text, is_alpha));
  std::size_t in_words = 0;
  for (auto word = take_last_word(text); !word.empty(); word = take_last_word(text)) {
    const bool is_word = word.size() >= 3 && randomness(word) <= -2 * std::ssize(word);
    if (is_word || is_secret_noun(word)) in_words += word.size();
  }
  return 2 * in_words > letters;
}

bool is_template_or_pattern(std::string_view text) {
  return (text.starts_with("${") && contains(text, "}")) ||
         (text.starts_with("{{") && contains(text, "}}")) ||
         (text.starts_with("$(") && text.ends_with(')')) ||
         (text.starts_with("%(") && text.ends_with(")s")) || contains(text, "a-z") ||
         contains(text, "A-Z") || contains(text, "0-9");
}

}  // namespace

std::optional<TextRange> read_generated_password(const Scan& scan, std::size_t offset) {
  const auto is_password_byte = [](char c) {
    return c > ' ' && c <= '~' && !is_one_of(c, "\"'`\\");
  };
  const TextRange span{offset, scan.skip(offset, is_password_byte, lookaround)};
  const std::string_view text = scan.view(span);
  if (text.size() < shortest_generated_password || is_one_of(text.back(), ",;") ||
      text.find_first_of("()[]{}<>") == std::string_view::npos ||
      !is_rest_of_line_empty(scan, span.end)) {
    return std::nullopt;
  }
  // The start of a call with a string in it.
  if (is_one_of(text.back(), "([") && !is_space(scan.at(span.end)) && !scan.ends_line(span.end)) {
    return std::nullopt;
  }
  const bool has_both_cases =
      std::ranges::any_of(text, is_upper) && std::ranges::any_of(text, is_lower);
  if (!has_both_cases || is_template_or_pattern(text) || is_mostly_words(text)) return std::nullopt;
  // Code may leave a bracket open at the end of a line.
  const std::string_view closed = text.substr(0, text.find_last_not_of("([{") + 1);
  const bool has_rare_sign = text.find_first_of("@#%^~", 1) != std::string_view::npos;
  return has_rare_sign || has_stray_bracket(closed) ? std::optional(span) : std::nullopt;
}

}  // namespace annals::redact
