#include "guard/steady_text.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"

namespace annals::guard {
namespace {

std::size_t end_of_run(std::string_view text, std::size_t at, bool (*belongs)(char)) {
  while (at < text.size() && belongs(text[at])) ++at;
  return at;
}

// Of digits, with any fraction.
std::size_t end_of_number(std::string_view text, std::size_t at) {
  at = end_of_run(text, at, is_digit);
  const bool has_fraction =
      at + 1 < text.size() && (text[at] == '.' || text[at] == ',') && is_digit(text[at + 1]);
  return has_fraction ? end_of_run(text, at + 1, is_digit) : at;
}

// These return the length of what `text` starts with, or zero.

// "9:41:07" or "09:41:07.250".
std::size_t length_of_clock(std::string_view text) {
  const std::size_t hours = end_of_run(text, 0, is_digit);
  const std::string_view rest = text.substr(hours);
  const bool is_clock = hours <= 2 && rest.size() >= 6 && rest[0] == ':' &&
                        end_of_run(rest, 1, is_digit) == 3 && rest[3] == ':' &&
                        end_of_run(rest, 4, is_digit) == 6;
  return is_clock ? end_of_number(text, hours + 4) : 0;
}

// "0.31s", "12 ms" or "3 minutes".
std::size_t length_of_duration(std::string_view text) {
  std::size_t unit = end_of_number(text, 0);
  if (text.substr(unit).starts_with(' ')) ++unit;
  if (constexpr std::string_view micro = "µ"; text.substr(unit).starts_with(micro))
    unit += micro.size();
  const std::size_t end = end_of_run(text, unit, is_alpha);
  const bool is_unit = end > unit && is_one_of(text.substr(unit, end - unit),
                                               {"ns", "us", "ms", "s", "m", "h", "sec", "secs",
                                                "min", "second", "seconds", "minute", "minutes"});
  return is_unit ? end : 0;
}

// Whether a number after this text is a time, as after `"duration_ms": `.
bool ends_in_label_of_time(std::string_view text) {
  text = text.substr(0, text.find_last_not_of("\":= ") + 1);
  std::size_t start = text.size();
  while (start > 0 && (is_alpha(text[start - 1]) || text[start - 1] == '_')) --start;
  return start < text.size() &&
         is_one_of(to_lower(text.substr(start)), {"duration", "duration_ms", "durationms",
                                                  "elapsed", "elapsed_ms", "took", "timestamp"});
}

// "src/a.go:12:3:", "a.ts(12,3):" or "12:3".
bool names_a_place(std::string_view word) {
  const std::size_t mark = word.find_first_of(":(");
  if (mark == std::string_view::npos || mark == 0) return false;
  const std::string_view file = word.substr(0, mark);
  return word[mark] == ':' ? contains(file, ".") || parse_integer(file).has_value()
                           : word.ends_with("):");
}

// A commit, an address, or a temporary folder's name. Other long numbers may show progress.
bool is_generated(std::string_view name, bool is_in_a_path) {
  if (name.size() < 7 || std::ranges::count_if(name, is_digit) < 3) return false;
  const bool is_hexadecimal = name.find_first_not_of("0123456789abcdefx") == std::string_view::npos;
  return is_in_a_path || (is_hexadecimal && !std::ranges::all_of(name, is_digit));
}

}  // namespace

std::string without_times(std::string_view output) {
  std::string steady;
  steady.reserve(output.size());
  std::size_t kept_from = 0;
  for (std::size_t at = 0; at < output.size(); ++at) {
    if (!is_digit(output[at])) continue;
    const std::string_view rest = output.substr(at);
    const bool starts_word = at == kept_from || !is_alpha(output[at - 1]);
    std::size_t length = length_of_clock(rest);
    if (length == 0 && starts_word) length = length_of_duration(rest);
    if (length == 0 && ends_in_label_of_time(output.substr(0, at))) length = end_of_number(rest, 0);
    if (length == 0) {
      at = end_of_run(output, at, is_digit) - 1;
      continue;
    }
    // Columns are padded to fit the number.
    steady += trim(output.substr(kept_from, at - kept_from));
    kept_from = at + length;
    at = kept_from - 1;
  }
  steady += output.substr(kept_from);
  // A time that is all of the output is what was asked for.
  return std::ranges::none_of(steady, is_alnum) ? std::string(output) : steady;
}

std::string without_incidental_times(std::string_view line) {
  const auto has = [&](std::string_view sign) { return contains(line, sign); };
  constexpr std::array signs_of_a_bound{
      " < ", " > ", " <= ", " >= ", "limit", "budget", "expected", "want"};
  return std::ranges::any_of(signs_of_a_bound, has) ? std::string(line) : without_times(line);
}

std::string without_time_limits(std::string_view command) {
  if (!contains(command, "timeout")) return std::string(command);
  std::vector<std::string> kept;
  bool may_be_limit = false;
  for (const std::string_view word : split(command, ' ')) {
    if (word.empty() || (std::exchange(may_be_limit, false) && is_digit(word[0]))) continue;
    may_be_limit = is_one_of(word, {"timeout", "gtimeout", "-timeout", "--timeout"});
    if (!may_be_limit && !starts_with_one_of(word, {"-timeout=", "--timeout="}))
      kept.emplace_back(word);
  }
  return join(kept, " ");
}

std::string without_places(std::string_view line) {
  std::string steady;
  for (const std::string_view word : split(line, ' ')) {
    const bool is_place = names_a_place(word);
    const std::size_t last_slash = word.rfind('/');
    for (std::size_t at = 0; at < word.size();) {
      const std::size_t end = std::max(end_of_run(word, at, is_alnum), at + 1);
      const std::string_view piece = word.substr(at, end - at);
      if (!is_generated(piece, last_slash != std::string_view::npos && at < last_slash) &&
          !(is_place && parse_integer(piece)))
        steady += piece;
      at = end;
    }
  }
  return steady;
}

}  // namespace annals::guard
