// Values given to secret-like names: where each ends, and how much of the text goes with it.
#include "redact/generated_passwords.hpp"
#include "redact/lines.hpp"
#include "redact/rules/assignment.hpp"
#include "redact/rules/rules.hpp"
#include "redact/shapes.hpp"

namespace annals::redact {
namespace {

// In `input("Password: ")` the quote closes a string that the name is in.
bool closes_string(const Scan& scan, const Assignment& assignment) {
  const std::size_t at = scan.skip(assignment.value_begin, is_backslash, 7);
  const char quote = scan.at(at);
  const char next = scan.at(at + std::max<std::size_t>(apostrophe_bytes(scan, at), 1));
  if (!is_quote(quote) || !(is_space(next) || is_one_of(next, ",)+;.]}\\<"))) return false;
  const std::size_t line = scan.skip_back(at, [](char c) { return c != '\n'; });
  return std::ranges::count(scan.view({line, at}), quote) % 2 == 1;
}

// The rest of a line of YAML or INI, or of an element, if it is several words.
std::optional<Value> read_phrase(const Scan& scan, const Assignment& assignment) {
  if (assignment.meaning.kind != "password") return std::nullopt;
  const auto is_phrase_byte = [](char c) { return is_base64url(c) || c == '!' || c == ' '; };
  const std::size_t begin = assignment.value_begin;
  const std::size_t end = scan.skip_back(scan.skip(begin, is_phrase_byte, lookaround), is_blank);
  if (end <= begin) return std::nullopt;
  const auto blanks = std::ranges::count(scan.view({begin, end}), ' ');
  if (blanks == 0) return std::nullopt;
  const Value phrase{.span = {begin, end}, .is_quoted = true, .read_to = end};
  if (assignment.joint == Joint::markup) return phrase;
  if (!is_rest_of_line_empty(scan, end)) return std::nullopt;
  if (assignment.joint == Joint::field) return phrase;
  // After an equals sign, two words are more often code.
  const bool is_joined =
      assignment.joint == Joint::colon || (assignment.joint == Joint::spaced && blanks > 1);
  return is_joined && line_starting_at(scan, assignment.name.begin) ? std::optional(phrase)
                                                                    : std::nullopt;
}

std::string_view separators_after(const Scan& scan, const Assignment& assignment) {
  if (assignment.joint == Joint::markup) return "<]";
  if (assignment.joint != Joint::equals) return {};
  if (scan.at(assignment.name.end) == '%') return "%&";
  const char before = scan.at(assignment.name.begin - 1);
  if (before == '?' || before == '&') return "&#";
  if (before == '{' || is_in_expansion(scan, assignment.name)) return "}";
  return before == ';' ? ";" : "";
}

// The lines of a YAML block scalar, each on its own so that what stands before them is kept.
std::size_t claim_block(Scan& scan, const Assignment& assignment) {
  const auto heading = line_holding(scan, assignment.name.begin);
  std::size_t end = assignment.value_begin;
  if (!heading || assignment.meaning.secrecy != Secrecy::certain) return end;
  for (auto line = next_line(scan, end); line && line->indent > heading->indent;
       line = next_line(scan, end)) {
    const std::size_t line_end = end_of_line(scan, line->content, whole_line).value_or(end);
    const std::string_view text = scan.view({line->content, line_end});
    const Shape shape = shape_of(text);
    // A list of settings or a description has its secrets found line by line.
    if (shape == Shape::text ? !is_passphrase(text) : shape == Shape::harmless) break;
    if (shape == Shape::words && assignment.meaning.is_ambiguous) break;
    scan.add({line->content, line_end}, assignment.meaning.kind);
    end = line_end;
  }
  return end;
}

// Whether the value may reach to the end of its line: it is in no call, list or address.
bool may_fill_line(const Scan& scan, const Assignment& assignment) {
  if (assignment.joint == Joint::markup || !separators_after(scan, assignment).empty())
    return false;
  const auto is_lead_byte = [](char c) { return !is_one_of(c, "([{\"'`\n"); };
  return !is_one_of(scan.at(scan.skip_back(assignment.name.begin, is_lead_byte) - 1), "([{");
}

// Returns where the value ends, if it is a secret.
std::optional<std::size_t> claim_value(Scan& scan, const Assignment& assignment) {
  const auto claim = [&](const Value& value) {
    scan.add(value.span, assignment.meaning.kind);
    return value.span.end;
  };
  const std::size_t begin = assignment.value_begin;
  // Reading a string that is then passed over stays linear, since it ends no later than where the
  // next like it begins.
  if (const auto quoted = read_quoted(scan, begin)) {
    return is_secret(scan, assignment, *quoted) ? std::optional(claim(*quoted)) : std::nullopt;
  }
  if (assignment.meaning.secrecy == Secrecy::certain) {
    const auto password = read_generated_password(scan, begin);
    if (password && may_fill_line(scan, assignment)) return claim({.span = *password});
  }
  const auto phrase = read_phrase(scan, assignment);
  if (phrase && is_secret(scan, assignment, *phrase)) return claim(*phrase);
  // A value is judged by its start, and read to its end only if it is a secret.
  const std::string_view separators = separators_after(scan, assignment);
  Value start = read_bare(scan, begin, separators, lookaround);
  if (assignment.joint == Joint::markup) {
    start.read_to = scan.skip_one_of(start.read_to, {"]]>"});
    if (start.read_to - begin < lookaround && scan.at(start.read_to) != '<') return std::nullopt;
  }
  if (!is_secret(scan, assignment, start)) return std::nullopt;
  return claim(read_bare(scan, begin, separators));
}

// The string in an expression: SecretStr("…"), settings.value || "…".
std::optional<std::size_t> claim_string_in_code(Scan& scan, Assignment assignment) {
  if (assignment.joint == Joint::loose || opens_string(scan, assignment.value_begin)) {
    return std::nullopt;
  }
  auto link = link_into_call(scan, assignment.value_begin);
  if (!link) {
    const auto is_code_byte = [](char c) { return !is_space(c) && c != ',' && c != ';'; };
    link = link_to_fallback(scan, scan.skip(assignment.value_begin, is_code_byte, lookaround));
  }
  if (!link || link->joint == Joint::loose) return std::nullopt;
  assignment.joint = link->joint;
  assignment.value_begin = link->value_begin;
  return claim_value(scan, assignment);
}

// A diff names a secret once, and gives its old and its new value on lines of their own.
std::size_t claim_changed_value(Scan& scan, Assignment assignment, std::size_t end) {
  const auto old_line = line_holding(scan, assignment.value_begin);
  if (!old_line || old_line->start <= assignment.name.begin) return end;
  const auto new_line = next_line(scan, end);
  if (!new_line || !contains(scan.view({new_line->start, new_line->content}), "+")) return end;
  const std::string_view lead =
      scan.view({std::min(old_line->content, assignment.value_begin), assignment.value_begin});
  if (new_line->indent != old_line->indent || !scan.has(new_line->content, lead)) return end;
  assignment.value_begin = new_line->content + lead.size();
  return claim_value(scan, assignment).value_or(end);
}

}  // namespace

std::size_t find_assignment(Scan& scan, Trigger trigger) {
  const auto assignment = read_assignment(scan, trigger.begin);
  if (!assignment) return scan.skip(trigger.end, is_base64url, lookaround - 16);
  if (assignment->joint == Joint::block) return claim_block(scan, *assignment);
  if (closes_string(scan, *assignment)) return assignment->name.end;
  auto end = claim_value(scan, *assignment);
  if (!end) end = claim_string_in_code(scan, *assignment);
  // What was passed over may hold assignments of its own, as a URL does.
  if (!end || *end < assignment->name.end) return assignment->name.end;
  return claim_changed_value(scan, *assignment, *end);
}

}  // namespace annals::redact
