// Values given to secret-like names.
#include <array>

#include "redact/assignment.hpp"
#include "redact/randomness.hpp"
#include "redact/rules.hpp"
#include "redact/values.hpp"

namespace annals::redact {
namespace {

constexpr std::size_t shortest_value = 8;

bool is_long_enough(std::string_view value) { return count_characters(value) >= shortest_value; }

bool is_uuid(std::string_view value) {
  return value.size() == 36 && std::ranges::count(value, '-') == 4 &&
         std::ranges::count_if(value, is_hex) == 32;
}

// OPENAI_API_KEY, which says where the secret is kept.
bool is_secret_variable(std::string_view value) {
  const auto is_shouted = [](char c) { return is_upper(c) || c == '_'; };
  return contains(value, "_") && std::ranges::all_of(value, is_shouted) &&
         meaning_of_name(value).secrecy != Secrecy::none;
}

bool stands_for_no_secret(std::string_view value) {
  for (const std::string_view scheme : {"Bearer ", "Basic ", "token "}) {
    if (value.starts_with(scheme)) value.remove_prefix(scheme.size());
  }
  return is_placeholder(value) || is_path_or_url(value) || is_secret_variable(value) ||
         is_listed(value, "undefined required optional redacted disabled same-origin");
}

bool looks_generated(std::string_view value, std::string_view kind) {
  if (!has_letter_and_digit(value) || contains(value, " ") || is_uuid(value)) return false;
  if (kind == "password") {
    return value.find_first_of("(=/[_.") == std::string_view::npos || !is_readable(value);
  }
  const auto is_token_byte = [](char c) { return is_base64url(c) || is_one_of(c, "+/=.:~"); };
  return value.size() >= 12 && std::ranges::all_of(value, is_token_byte) && !is_readable(value);
}

// Flags take secrets of any length, but are also written about: "--password is required".
bool is_flag_secret(std::string_view value) {
  if (value.front() == '-' || is_prose_word(value) || contains(value, "src=")) return false;
  if (std::ranges::none_of(value, is_alnum) && !is_long_enough(value)) return false;
  const bool is_shouted = std::ranges::none_of(value, is_lower);
  return !is_shouted || meaning_of_name(value).secrecy == Secrecy::none;
}

bool is_secret(const Scan& scan, const Assignment& assignment, const Value& value) {
  const std::string_view text = scan.view(value.span);
  const bool is_certain = assignment.meaning.secrecy == Secrecy::certain;
  if (is_certain && assignment.joint == Joint::flag) {
    return !stands_for_no_secret(text) && is_flag_secret(text);
  }
  if (!is_long_enough(text) || stands_for_no_secret(text)) return false;
  if (!is_certain && !looks_generated(text, assignment.meaning.kind)) return false;
  if (assignment.joint == Joint::markup) return scan.has(value.read_to, "</");
  return value.is_quoted || !is_code(scan, assignment, value.span);
}

// In `input("Password: ")` the quote closes a string that the name is in.
bool closes_string(const Scan& scan, const Assignment& assignment) {
  const std::size_t at = scan.skip(assignment.value_begin, [](char c) { return c == '\\'; }, 7);
  const char quote = scan.at(at);
  const char next = scan.at(at + 1);
  if (!is_quote(quote) || !(is_space(next) || is_one_of(next, ",)+;.]}\\<"))) return false;
  const std::size_t line = scan.skip_back(at, [](char c) { return c != '\n'; });
  return std::ranges::count(scan.view({line, at}), quote) % 2 == 1;
}

// The rest of a line of YAML or .env, if it is several words and does not read as a sentence.
std::optional<Span> read_passphrase(const Scan& scan, const Assignment& assignment) {
  if (assignment.meaning.kind != "password" || assignment.meaning.secrecy != Secrecy::certain ||
      assignment.joint != Joint::colon) {
    return std::nullopt;
  }
  const std::size_t indent = scan.skip_back(assignment.name.begin, is_blank);
  if (indent > 0 && scan.at(indent - 1) != '\n') return std::nullopt;
  Span phrase{assignment.value_begin, assignment.value_begin};
  int words = 0;
  for (std::size_t at = phrase.begin; is_alnum(scan.at(at)) && words < 12; at = phrase.end + 1) {
    phrase.end = scan.skip(at, [](char c) { return is_base64url(c) || c == '!'; }, 24);
    if (is_prose_word(scan.view({at, phrase.end}))) return std::nullopt;
    ++words;
    if (scan.at(phrase.end) != ' ') break;
  }
  const bool fills_line = scan.ends_line(phrase.end) || scan.has(phrase.end, " #");
  if (words < 2 || !fills_line || !is_long_enough(scan.view(phrase))) return std::nullopt;
  return phrase;
}

std::string_view separators_after(const Scan& scan, const Assignment& assignment) {
  if (assignment.joint != Joint::equals) return {};
  if (scan.at(assignment.name.end) == '%') return "%&";
  const char before = scan.at(assignment.name.begin - 1);
  if (before == '?' || before == '&') return "&#";
  if (before == '{') return "}";
  return before == ';' ? ";" : "";
}

std::size_t skip_chinese_joint(const Scan& scan, std::size_t at) {
  constexpr auto joints = std::to_array<std::string_view>(
      {" ",  ":",  "=",  "*",  "：", "＝", "　", "是", "为", "為", "就", "改", "成",
       "设", "設", "置", "定", "已", "修", "重", "叫", "“",  "‘",  "「", "『", "【"});
  for (int count = 0; count < 8; ++count) {
    const auto* const joint =
        std::ranges::find_if(joints, [&](std::string_view each) { return scan.has(at, each); });
    if (joint == joints.end()) break;
    at += joint->size();
  }
  return at;
}

}  // namespace

std::size_t find_assignment(Scan& scan, Trigger trigger) {
  const auto assignment = read_assignment(scan, trigger.begin);
  if (!assignment) return scan.skip(trigger.end, is_base64url, lookaround - 16);
  const std::string_view kind = assignment->meaning.kind;
  const std::size_t begin = assignment->value_begin;
  if (closes_string(scan, *assignment)) return assignment->name.end;
  if (const auto quoted = read_quoted(scan, begin)) {
    if (!is_secret(scan, *assignment, *quoted)) {
      // What was passed over may hold assignments of its own, as a URL does. Reading it again
      // stays linear, since a string ends no later than where the next like it begins.
      return assignment->name.end;
    }
    scan.add(quoted->span, kind);
    return quoted->span.end;
  }
  if (const auto phrase = read_passphrase(scan, *assignment)) {
    scan.add(*phrase, kind);
    return phrase->end;
  }
  // A value is judged by its start, and read to its end only if it is a secret.
  const std::string_view separators = separators_after(scan, *assignment);
  if (!is_secret(scan, *assignment, read_bare(scan, begin, separators, lookaround))) {
    return assignment->name.end;
  }
  const Value value = read_bare(scan, begin, separators);
  scan.add(value.span, kind);
  return value.read_to;
}

std::size_t find_chinese_phrase(Scan& scan, Trigger trigger) {
  const std::size_t closed =
      scan.skip(trigger.end, [](char c) { return is_quote(c) || c == '\\'; }, 2);
  const std::size_t begin = skip_chinese_joint(scan, scan.at(closed) == ':' ? closed : trigger.end);
  const auto quoted = read_quoted(scan, begin);
  const Value value = quoted ? *quoted : read_bare(scan, begin);
  const std::string_view text = scan.view(value.span);
  if (text.empty() || !is_ascii(text.front())) return trigger.end;
  // Without "is" or a colon, a word after "password" is more often the name of something.
  const bool is_introduced = !trim(scan.view({trigger.end, begin})).empty();
  const bool is_likely = std::ranges::any_of(text, is_digit)
                             ? text.size() >= (is_introduced ? 6 : shortest_value)
                             : is_introduced && is_long_enough(text);
  if (is_likely && !stands_for_no_secret(text)) scan.add(value.span, "password");
  return value.span.end;
}

}  // namespace annals::redact
