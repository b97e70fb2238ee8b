// Functions on text, which count in code points.
#include <utf8proc.h>

#include <map>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "graph/functions/calendar.hpp"
#include "graph/functions/function.hpp"

namespace annals::graph {
namespace {

constexpr std::size_t max_text_bytes = std::size_t{64} << 20;
constexpr std::size_t max_kept_patterns = 100;
constexpr std::string_view blanks = " \t\r\n";

std::string bounded(std::string text) {
  if (text.size() > max_text_bytes) throw cannot_answer("a text may have at most 64 MiB");
  return text;
}

std::string as_text(const Value& value) {
  return value.kind() == Kind::time ? spelled(*value.as<Instant>()) : to_text(value);
}

Value joined_text(const Call& call) { return bounded(as_text(call[0]) + as_text(call[1])); }

std::size_t count_in(const Value& number) {
  return static_cast<std::size_t>(std::max<std::int64_t>(number.integer(), 0));
}

std::string_view after_characters(std::string_view text, std::size_t count) {
  return text.substr(first_characters(text, count).size());
}

Value substring(const Call& call) {
  const std::string_view rest = after_characters(call[0].text(), count_in(call[1]));
  return std::string(call.count > 2 ? first_characters(rest, count_in(call[2])) : rest);
}

Value right_end(const Call& call) {
  const std::size_t length = count_characters(call[0].text());
  return std::string(
      after_characters(call[0].text(), length - std::min(length, count_in(call[1]))));
}

template <bool left, bool right>
Value trimmed(const Call& call) {
  std::string_view text = call[0].text();
  if (left) text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return std::string(right ? text.substr(0, text.find_last_not_of(blanks) + 1) : text);
}

template <bool is_upper>
Value in_case(const Call& call) {
  std::string result;
  for (std::string_view rest = call[0].text(); !rest.empty();
       rest.remove_prefix(first_character(rest).bytes)) {
    const auto code = static_cast<utf8proc_int32_t>(first_character(rest).code);
    std::array<utf8proc_uint8_t, 4> bytes{};
    const utf8proc_ssize_t size = utf8proc_encode_char(
        is_upper ? utf8proc_toupper(code) : utf8proc_tolower(code), bytes.data());
    result += is_upper && code == U'ß' ? "SS" : std::string(bytes.begin(), bytes.begin() + size);
  }
  return result;
}

// An empty separator parts the characters.
std::vector<std::string> pieces_of(std::string_view text, std::string_view separator) {
  for (std::vector<std::string> pieces;;) {
    const std::size_t end =
        separator.empty() && !text.empty() ? first_character(text).bytes : text.find(separator);
    pieces.emplace_back(text.substr(0, end));
    if (end >= text.size()) return pieces;
    text.remove_prefix(end + separator.size());
  }
}

Value split_text(const Call& call) {
  const std::vector<std::string> pieces = pieces_of(call[0].text(), call[1].text());
  return Row(pieces.begin(), pieces.end());
}

Value replaced(const Call& call) {
  if (call[1].text().empty()) return call[0];
  const std::vector<std::string> pieces = pieces_of(call[0].text(), call[1].text());
  if ((pieces.size() - 1) * call[2].text().size() > max_text_bytes)
    throw cannot_answer("a text may have at most 64 MiB");
  return join(pieces, call[2].text());
}

Value reversed_text(const Call& call) {
  std::vector<std::string> characters = pieces_of(call[0].text(), "");
  std::ranges::reverse(characters);
  return join(characters, "");
}

// The whole text must match.
Value matches(const Call& call) {
  thread_local std::map<std::string, Pattern> patterns;
  auto known = patterns.find(call[1].text());
  if (known == patterns.end()) {
    if (patterns.size() == max_kept_patterns) patterns.clear();
    std::ignore = Pattern(call[1].text());  // Its error points into the user's own text.
    known = patterns.emplace(call[1].text(), Pattern("\\A(?:" + call[1].text() + ")\\z")).first;
  }
  return known->second.is_in(call[0].text());
}

// A test of text gives null for a value of another type.
Value unknown(const Call& /*call*/) { return {}; }

}  // namespace

std::span<const Function> text_functions() {
  static constexpr auto table = std::to_array<Function>({
      {"+", "tt", "t", joined_text},
      {"+", "tn", "t", joined_text},
      {"+", "nt", "t", joined_text},
      {"starts with", "tt", "b",
       [](const Call& call) -> Value { return call[0].text().starts_with(call[1].text()); }},
      {"ends with", "tt", "b",
       [](const Call& call) -> Value { return call[0].text().ends_with(call[1].text()); }},
      {"contains", "tt", "b",
       [](const Call& call) -> Value { return contains(call[0].text(), call[1].text()); }},
      {"=~", "tt", "b", matches},
      {"starts with", "aa", "b", unknown},
      {"ends with", "aa", "b", unknown},
      {"contains", "aa", "b", unknown},
      {"=~", "aa", "b", unknown},
      {"size", "t", "i",
       [](const Call& call) -> Value {
         return static_cast<std::int64_t>(count_characters(call[0].text()));
       }},
      {"reverse", "t", "t", reversed_text},
      {"tolower", "t", "t", in_case<false>},
      {"toupper", "t", "t", in_case<true>},
      {"trim", "t", "t", trimmed<true, true>},
      {"ltrim", "t", "t", trimmed<true, false>},
      {"rtrim", "t", "t", trimmed<false, true>},
      {"replace", "ttt", "t", replaced},
      {"substring", "ti", "t", substring},
      {"substring", "tii", "t", substring},
      {"left", "ti", "t",
       [](const Call& call) -> Value {
         return std::string(first_characters(call[0].text(), count_in(call[1])));
       }},
      {"right", "ti", "t", right_end},
      {"split", "tt", "lt", split_text},
      {"tostring", "t", "t", [](const Call& call) -> Value { return as_text(call[0]); }},
      {"tostring", "n", "t", [](const Call& call) -> Value { return as_text(call[0]); }},
      {"tostring", "b", "t", [](const Call& call) -> Value { return as_text(call[0]); }},
      {"tostring", "d", "t", [](const Call& call) -> Value { return as_text(call[0]); }},
  });
  return table;
}

}  // namespace annals::graph
