#include "history/index/error_text.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "base/text.hpp"
#include "history/index/words.hpp"

namespace annals::history {
namespace {

constexpr std::size_t max_error_line_bytes = 2000;

// `list` has a space before and after every word, so the neighbours read below always exist.
bool is_listed(std::string_view word, std::string_view list) {
  for (std::size_t at = list.find(word); at != std::string_view::npos;
       at = list.find(word, at + 1)) {
    if (list[at - 1] == ' ' && list[at + word.size()] == ' ') return true;
  }
  return false;
}

constexpr std::string_view file_extensions =
    " c cc cjs cpp cs css go h hpp html java js json jsx kt lock md mjs php py rb rs sh sql swift "
    "toml ts tsx txt vue xml yaml yml ";
constexpr std::string_view fault_words =
    " cannot denied failed failure invalid missing not refused timeout unable undefined unexpected "
    "unknown unresolved such ";
// Words too common in errors to tell one from another.
constexpr std::string_view plain_words =
    " a above an and assert assertionerror at be by call code command details e elifecycle equal "
    "err error errors exception exit exited expected fail failed failure failures false fatal file "
    "files for found in is last line make most no non none not npm of on passed process recent "
    "returned run see status test tests the to traceback true was with zero ";

bool is_path(std::string_view token) {
  if (token.find_first_of("/\\") != std::string_view::npos) return true;
  for (std::size_t dot = token.find('.'); dot != std::string_view::npos;
       dot = token.find('.', dot + 1)) {
    const std::string_view rest = token.substr(dot + 1);
    const std::string_view extension = rest.substr(0, rest.find_first_of(":(),'\"`"));
    if (!extension.empty() && is_listed(extension, file_extensions)) return true;
  }
  return false;
}

// Decimal or hexadecimal. Codes such as TS2339 and E0308 are not numbers: they name the error.
bool is_number(std::string_view word) {
  return is_digit(word.front()) ||
         (word.front() != 'E' && std::ranges::any_of(word, is_digit) &&
          to_lower(word).find_first_not_of("0123456789abcdef") == std::string::npos);
}

// Looks like a UUID.
bool is_identifier(std::string_view token) {
  return token.size() >= 36 && std::ranges::count(token, '-') >= 4 &&
         std::ranges::count_if(token, is_digit) >= 8;
}

bool holds_in_a_row(const std::vector<std::string>& line, const std::vector<std::string>& words,
                    bool at_end) {
  if (!at_end) return !std::ranges::search(line, words).empty();
  return line.size() >= words.size() &&
         std::ranges::equal(std::span(line).last(words.size()), words);
}

// How clearly a line reports a fault: 2 for "TypeError: ..." or "error TS2339: ...", 1 for "... not
// found", and 0 for the rest and for quoted source code.
int fault_rank(std::string_view line, const std::vector<std::string>& words) {
  const std::string lower = to_lower(trim(line));
  const auto starts_as = [&](std::string_view start) { return lower.starts_with(start); };
  if (lower.ends_with('{') || std::ranges::any_of(std::array{"except ", "raise ", "throw ", "if ",
                                                             "assert ", "> ", "// ", "with "},
                                                  starts_as))
    return 0;
  for (const std::string_view marker : {"error", "exception", "fatal", "panic"}) {
    const std::size_t at = lower.find(marker);
    const std::size_t colon = lower.find(": ", at);
    // Not "errors: 0", nor a call such as error(...).
    if (colon != std::string::npos && colon - at < 32 &&
        !contains("(s", lower.substr(at + marker.size(), 1)))
      return 2;
  }
  return std::ranges::any_of(words,
                             [](const std::string& word) {
                               return word == "error" || is_listed(word, fault_words);
                             })
             ? 1
             : 0;
}

}  // namespace

std::vector<std::string> plain_words_of(std::string_view line) {
  std::vector<std::string> words;
  for (std::string_view token : split(line.substr(0, max_error_line_bytes), ' ')) {
    // A test's name follows its file, and a scoped package is no path.
    if (is_path(token) && contains(token, "::")) token.remove_prefix(token.find("::"));
    if ((is_path(token) && token.find('@') > 1) || is_identifier(token)) continue;
    for (auto word = next_word(token, 0); word; word = next_word(token, word->span.end)) {
      if (!is_number(word->span.in(token))) words.push_back(to_lower(word->span.in(token)));
    }
  }
  return words;
}

bool ErrorLine::is_in(std::string_view output, bool must_end_line) const {
  return std::ranges::any_of(split(output, '\n'), [&](std::string_view line) {
    return contains(to_lower(line), telling.empty() ? words.front() : telling.front()) &&
           holds_in_a_row(plain_words_of(line), words, must_end_line);
  });
}

ErrorLine main_error_in(std::string_view output) {
  ErrorLine best;
  std::pair<int, int> best_rank{0, -1};
  for (const std::string_view line : split(output, '\n')) {
    ErrorLine error{.words = plain_words_of(line)};
    std::ranges::copy_if(error.words, std::back_inserter(error.telling),
                         [](const std::string& word) { return !is_listed(word, plain_words); });
    const int fault = fault_rank(line.substr(0, max_error_line_bytes), error.words);
    // A fault with two or more distinctive words ranks first; then any line with one. Among equals
    // the earliest wins.
    const std::pair rank(error.telling.size() >= 2 ? fault : 0,
                         3 * static_cast<int>(!error.telling.empty()) + fault);
    if (fault == 0 && contains(trim(output), "\n")) continue;
    if (error.words.empty() || rank <= best_rank) continue;
    std::ranges::stable_sort(error.telling, std::greater(), &std::string::size);
    error.text = one_line(line, 300);
    error.names_a_fault = fault > 0;
    best = std::move(error);
    best_rank = rank;
    if (rank.first == 2) break;
  }
  return best;
}

}  // namespace annals::history
