#include "history/index/error_text.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "base/os/files.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "history/index/words.hpp"

namespace annals::history {
namespace {

constexpr std::size_t max_error_line_bytes = 2000;
constexpr std::size_t max_error_characters = 300;
constexpr std::size_t words_of_a_long_line = 8;
constexpr std::size_t lines_of_a_short_output = 8;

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
    "returned run see status test tests the to traceback true was with zero "
    // What assertion libraries say of any failure.
    "actual assertion but deeply eq expect got left received right should strictly tobe "
    "tobedefined tobetruthy tocontain toequal tohavelength tomatch tostrictequal values want ";

// A module as in `Cannot find module './cart'`, a Go subtest, or a name behind its package as in
// os/exec.Command. Each tells one error from another.
bool is_name_with_slashes(std::string_view token) {
  if (token.starts_with("Test")) return !contains(token, ".");
  const std::size_t dot = token.find('.', token.rfind('/'));
  if (dot != std::string_view::npos && dot + 2 < token.size() && is_upper(token[dot + 1]) &&
      is_lower(token[dot + 2]))
    return true;
  if (token.size() < 3 || !contains("\"'`", token.substr(0, 1)) || !contains(token, "/"))
    return false;
  const bool is_absolute = token[1] == '/' || token[1] == '~';
  return !is_absolute && !contains(token, ":") &&
         (dot == std::string_view::npos || token[0] == '`');
}

bool is_path(std::string_view token) {
  if (is_name_with_slashes(token)) return false;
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
  const bool is_source_code =
      lower.ends_with('{') || starts_with_one_of(lower, {"except ", "raise ", "throw ", "if ",
                                                         "assert ", "> ", "// ", "with "});
  if (is_source_code) return 0;
  for (const std::string_view marker : {"error", "exception", "fatal", "panic"}) {
    const std::size_t at = lower.find(marker);
    const std::size_t colon = lower.find(": ", at);
    // Not "errors: 0", nor a call such as error(...).
    if (colon != std::string::npos && colon - at < 32 &&
        !contains("(s", lower.substr(at + marker.size(), 1)))
      return 2;
  }
  const auto names_fault = [](const std::string& word) {
    return word == "error" || is_listed(word, fault_words);
  };
  return std::ranges::any_of(words, names_fault) ? 1 : 0;
}

// A linter that runs a compiler adds its own rule to the line, as in " (typecheck)".
std::string_view without_rule(std::string_view line) {
  line = trim(line);
  const std::size_t open = line.rfind(" (");
  if (open == std::string_view::npos || !line.ends_with(')')) return line;
  const std::string_view rule = line.substr(open + 2, line.size() - open - 3);
  return std::ranges::all_of(rule, is_lower) ? line.substr(0, open) : line;
}

// What a compiler puts in backquotes is code, in which case and digits matter.
bool has_code_of(std::string_view line, std::string_view error) {
  const std::vector<std::string_view> parts = split(error, '`');
  for (std::size_t at = 1; at + 1 < parts.size(); at += 2) {
    if (parts[at].find_first_of("/\\") == std::string_view::npos && !contains(line, parts[at]))
      return false;
  }
  return true;
}

// The paths of a line that says that something cannot be found or opened, apart from its place.
std::vector<std::string> missing_files_in(std::string_view line) {
  static const Pattern lack(
      R"(no such file|not found|(?:not|n't|unable to|failed to) (?:find|open|load|read|resolve|import|stat|exist))"
      R"(|no rule to make|pathspec|provides package|is not in std|permission denied)",
      true);
  static const Pattern place(R"([:(]\[?\d|::|:\(|/bin/\S*:$)");
  std::vector<std::string> files;
  if (!lack.is_in(line)) return files;
  std::string_view previous;
  for (const std::string_view token : split(line, ' ')) {
    const bool is_place = is_one_of(std::exchange(previous, token), {"from", "in", "at", "by"});
    if (is_place || !is_path(token) || place.is_in(token)) continue;
    std::string file(token);
    std::erase_if(file, [](char c) { return !is_ascii(c) || contains("'\"`()<>,:;", {&c, 1}); });
    if (file.starts_with("./")) file.erase(0, 2);
    // The folders of a full path differ between checkouts, and digits between temporary files.
    if (file.starts_with('/')) {
      file = std::string(file_name(file));
      std::erase_if(file, is_digit);
    }
    while (file.ends_with('.')) file.pop_back();
    if (!file.empty()) files.push_back(std::move(file));
  }
  return files;
}

std::vector<std::string> objects_in(std::string_view line) {
  static const Pattern code(
      R"(\b(?:(?:status(?:_?code)?|code|http(?:/[\d.]+| error)?|errno|signal)["']?[ :=]+|error )(\d{1,5})\b)",
      true);
  line = line.substr(0, max_error_line_bytes);
  std::vector<std::string> objects = missing_files_in(line);
  for (auto match = code.find_with_group(line, 0); match;
       match = code.find_with_group(line, match->group.end))
    objects.emplace_back(match->group.in(line));
  return objects;
}

bool has_objects(std::string_view line, const std::vector<std::string>& objects) {
  if (objects.empty()) return true;
  const std::vector<std::string> own = objects_in(line);
  return std::ranges::all_of(
      objects, [&](const std::string& object) { return std::ranges::count(own, object) > 0; });
}

bool has_detail(const std::vector<std::string_view>& lines, std::string_view detail) {
  const std::vector<std::string> words = plain_words_of(detail);
  return words.empty() || std::ranges::any_of(lines, [&](std::string_view line) {
           return has_code_of(line, detail) && holds_in_a_row(plain_words_of(line), words, true);
         });
}

ErrorLine words_of_error(std::string_view line) {
  ErrorLine error{.words = plain_words_of(line)};
  std::ranges::copy_if(error.words, std::back_inserter(error.telling),
                       [](const std::string& word) { return !is_listed(word, plain_words); });
  std::ranges::stable_sort(error.telling, std::greater(), &std::string::size);
  return error;
}

// For output in no form that is known.
ErrorLine likeliest_error_in(std::string_view output) {
  ErrorLine best;
  std::pair<int, int> best_rank{0, -1};
  for (const std::string_view line : split(output, '\n')) {
    ErrorLine error = words_of_error(line);
    const int fault = fault_rank(line.substr(0, max_error_line_bytes), error.words);
    if (error.words.empty() || (fault == 0 && contains(trim(output), "\n"))) continue;
    const bool quotes_source = contains(line, "│") || contains(line, " | ");
    if (is_summary(line) || is_progress(line) || quotes_source) error.telling.clear();
    // A fault with two or more distinctive words ranks first; then any line with one. Among equals
    // the earliest wins.
    const std::pair rank(error.telling.size() >= 2 ? fault : 0,
                         3 * static_cast<int>(!error.telling.empty()) + fault);
    if (rank <= best_rank) continue;
    error.text = one_line(line, max_error_characters);
    error.objects = objects_in(line);
    error.names_a_fault = fault > 0;
    best = std::move(error);
    best_rank = rank;
    if (rank.first == 2) break;
  }
  return best;
}

// In a short output that says that it failed, the longest other line most likely says why.
ErrorLine line_beside_summary(std::string_view output) {
  const std::vector<std::string_view> lines = split(trim(output), '\n');
  ErrorLine best;
  if (lines.size() > lines_of_a_short_output || std::ranges::none_of(lines, is_summary))
    return best;
  for (const std::string_view line : lines) {
    ErrorLine error = words_of_error(line);
    const bool is_echo = contains(line, "$ ") || line.starts_with("> ") || contains(line, "│");
    if (is_echo || is_summary(line) || is_progress(line) ||
        error.telling.size() <= std::max<std::size_t>(best.telling.size(), 2))
      continue;
    error.text = one_line(line, max_error_characters);
    error.objects = objects_in(line);
    best = std::move(error);
  }
  return best;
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

std::string ErrorLine::identity() const {
  return join(words, " ") + "\n" + join(objects, " ") + "\n" +
         one_line(detail, max_error_characters);
}

bool ErrorLine::is_generic() const { return telling.empty() || is_summary(text); }

bool ErrorLine::is_specific() const {
  // These say nothing without the line that follows, which a filter may have dropped.
  if (detail.empty() &&
      (text.ends_with("mismatched types") || text.ends_with("cannot find symbol")))
    return false;
  // A test's name, or what a compiler says, can be one word.
  const bool is_exact = kind == Diagnostic::Kind::source || kind == Diagnostic::Kind::failed_test;
  return names_a_fault && !is_generic() && (is_exact || telling.size() >= 2);
}

bool ErrorLine::is_in(std::string_view output) const {
  // "undefined: Cart" is not "undefined: Cart.Total". A long line may have been cut by the caller.
  const bool must_end_line =
      kind == Diagnostic::Kind::source && words.size() < words_of_a_long_line;
  const std::vector<std::string_view> lines = split(output, '\n');
  const bool has_line = std::ranges::any_of(lines, [&](std::string_view line) {
    return contains(to_lower(line), telling.empty() ? words.front() : telling.front()) &&
           !is_progress(line) && (kind != Diagnostic::Kind::source || has_code_of(line, text)) &&
           holds_in_a_row(plain_words_of(must_end_line ? without_rule(line) : line), words,
                          must_end_line) &&
           has_objects(line, objects);
  });
  return has_line && has_detail(lines, detail);
}

ErrorLine error_line_of(const Diagnostic& diagnostic) {
  const bool is_source = diagnostic.kind == Diagnostic::Kind::source;
  ErrorLine error = words_of_error(is_source ? without_rule(diagnostic.text) : diagnostic.text);
  error.text = one_line(diagnostic.text, max_error_characters);
  error.names_a_fault = true;
  error.kind = diagnostic.kind;
  error.path = diagnostic.path;
  error.objects = objects_in(diagnostic.text);
  error.detail = diagnostic.detail;
  return error;
}

std::vector<ErrorLine> errors_in(std::string_view output) {
  std::vector<ErrorLine> errors;
  const std::vector<Diagnostic> diagnostics = diagnostics_in(output);
  for (const Diagnostic& diagnostic : diagnostics) {
    if (!errors.empty() && diagnostic.kind != errors.front().kind) break;
    ErrorLine error = error_line_of(diagnostic);
    // "expected 1, got 2" says less than the name of its test.
    const bool is_vague = error.kind == Diagnostic::Kind::assertion && !error.is_specific() &&
                          diagnostics.back().kind == Diagnostic::Kind::failed_test;
    if (!error.is_generic() && !is_vague &&
        std::ranges::count(errors, error.identity(), &ErrorLine::identity) == 0)
      errors.push_back(std::move(error));
  }
  if (!errors.empty() || is_noisy(output)) return errors;
  ErrorLine guess = likeliest_error_in(output);
  if (guess.is_generic()) guess = line_beside_summary(output);
  if (!guess.is_generic()) errors.push_back(std::move(guess));
  return errors;
}

ErrorLine main_error_in(std::string_view output) {
  std::vector<ErrorLine> errors = errors_in(output);
  return errors.empty() ? likeliest_error_in(output) : std::move(errors.front());
}

}  // namespace annals::history
