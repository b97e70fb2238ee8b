// Tells `password: hunter2hunter2` from `password: user.password`. The text alone cannot always
// say, so a bare word is taken for the secret unless something about it speaks of code.
#include "redact/assignment.hpp"
#include "redact/randomness.hpp"
#include "redact/values.hpp"

namespace annals::redact {
namespace {

// Past `a.b`, `a::b`, `a->b` or `a?.b`.
std::size_t end_of_reference(const Scan& scan, Span value) {
  std::size_t at = scan.skip(value.begin, [](char c) { return is_one_of(c, "&*!@:"); }, 2);
  if (!is_alpha(scan.at(at)) && scan.at(at) != '_') return value.begin;
  while (at < value.end) {
    if (is_word_byte(scan.at(at)) || scan.at(at) == '.') {
      ++at;
    } else if (scan.has(at, "::") || scan.has(at, "->") || scan.has(at, "?.") ||
               scan.has(at, "!.")) {
      at += 2;
    } else {
      break;
    }
  }
  return std::min(at, value.end);
}

bool is_member_access(std::string_view reference) {
  return reference.find_first_of(".>") != std::string_view::npos || contains(reference, "::");
}

bool is_call_or_index(const Scan& scan, std::size_t bracket, Span value) {
  if (scan.at(bracket) == '!') ++bracket;
  const std::size_t kind = std::string_view("([<{").find(scan.at(bracket));
  if (kind == std::string_view::npos) return false;
  const std::string_view rest = scan.view({bracket, std::max(bracket, value.end)});
  const std::size_t close = rest.rfind(std::string_view(")]>}")[kind]);
  if (close != std::string_view::npos) {
    return close + 1 == rest.size() || !is_alnum(rest[close + 1]);
  }
  return scan.at(value.end) == ',' || std::ranges::none_of(rest, is_digit) || is_readable(rest);
}

// As in .env files, query strings and connection strings, which hold no variables.
bool is_setting(const Scan& scan, const Assignment& assignment) {
  if (assignment.joint == Joint::spaced) return false;
  if (std::ranges::none_of(scan.view(assignment.name), is_lower)) return true;
  return assignment.joint == Joint::equals && is_one_of(scan.at(assignment.name.begin - 1), "?&;");
}

bool is_declared_in_code(const Scan& scan, Span name) {
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"self.", "this.", "->", "const ", "let ", "var ",
                                              "auto ", "val ", ":param ", "@param "},
      [&](std::string_view opening) { return scan.follows(name.begin, opening); });
}

bool names_a_secret_or_type(std::string_view reference) {
  return meaning_of_name(reference).secrecy != Secrecy::none ||
         is_listed(take_last_word(reference), "str string type provider buffer bytes data");
}

bool is_compound(std::string_view word) {
  take_last_word(word);
  return !word.empty();
}

// Whether a word of letters alone, with nothing after it, is a variable or a type.
bool is_lone_variable(const Scan& scan, const Assignment& assignment, std::string_view word) {
  std::string_view name = scan.view(assignment.name);
  const bool is_password = assignment.meaning.kind == "password";
  if (assignment.joint == Joint::spaced) {
    if (same_letters(word, take_last_word(name))) return true;
    if (!is_password) return is_compound(word) || assignment.meaning.kind == "token";
    return is_compound(word) && (contains(word, "_") || is_lower(word.front()));
  }
  if (assignment.joint == Joint::equals) return word == name && is_compound(word);
  if (contains(word, "_")) return std::ranges::none_of(word, is_lower) || word == name;
  if (!is_compound(word)) return !is_password && names_a_secret_or_type(word);
  if (is_password && is_upper(word.front()))
    return word.ends_with("Str") || word.ends_with("String");
  return names_a_secret_or_type(word);
}

// Whether `reference`, which is all of the value, reads as a variable or a member.
bool is_variable(const Scan& scan, const Assignment& assignment, Span value,
                 std::string_view reference) {
  const bool has_digit = std::ranges::any_of(reference, is_digit);
  const bool is_punctuated = is_one_of(scan.at(value.end), ",)}") ||
                             (scan.at(value.end) == ';' && assignment.joint != Joint::equals);
  if (is_member_access(reference)) {
    if (contains(reference, "env.")) return true;
    if (assignment.joint == Joint::equals && is_setting(scan, assignment) && !is_punctuated) {
      return false;
    }
    if (names_a_secret_or_type(reference)) return true;
    return !has_digit && (is_punctuated || assignment.joint == Joint::spaced);
  }
  if (has_digit)
    return is_punctuated && is_compound(reference) && is_alpha(reference.back()) &&
           names_a_secret_or_type(reference);
  if (is_setting(scan, assignment)) return false;
  if (is_punctuated) return true;
  const std::size_t next = scan.skip(value.end, is_blank, lookaround);
  const bool goes_on = !scan.ends_line(next) && !is_one_of(scan.at(next), "#\"'\\.");
  if (goes_on && assignment.joint != Joint::equals) return true;
  return is_lone_variable(scan, assignment, reference);
}

}  // namespace

bool is_code(const Scan& scan, const Assignment& assignment, Span value) {
  const std::string_view text = scan.view(value);
  if (is_one_of(text.front(), "([{") && assignment.joint != Joint::equals) {
    return !has_letter_and_digit(text) || is_readable(text);
  }
  const std::size_t end = end_of_reference(scan, value);
  if (end == value.begin) return false;
  const std::string_view reference = scan.view({value.begin, end});
  const bool has_digit = std::ranges::any_of(reference, is_digit);
  if (randomness(reference) > (has_digit ? 4 : 16)) return false;
  if (is_call_or_index(scan, end, value)) return true;
  if (end < value.end && (end + 1 < value.end || !is_one_of(scan.at(end), "!?:"))) {
    return !has_digit && is_one_of(scan.at(end), ",)|") && !has_letter_and_digit(text);
  }
  if (is_declared_in_code(scan, assignment.name)) return true;
  return is_variable(scan, assignment, value, reference);
}

}  // namespace annals::redact
