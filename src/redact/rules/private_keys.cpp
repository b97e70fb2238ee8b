// Private keys in PEM, OpenSSH, PGP, SSH2 and PuTTY form. An unclosed one runs to the end.
#include <optional>

#include "redact/lines.hpp"
#include "redact/randomness.hpp"
#include "redact/rules/rules.hpp"

namespace annals::redact {
namespace {

// The end of "RSA PRIVATE KEY-----", if such a label is at `offset`.
std::optional<std::size_t> end_of_key_label(const Scan& scan, std::size_t offset) {
  const std::size_t end =
      scan.skip(offset, [](char c) { return is_upper(c) || is_digit(c) || c == ' '; }, 48);
  const std::string_view label = scan.view({offset, end});
  if (!contains(label, "PRIVATE KEY") && !contains(label, "SECRET KEY")) return std::nullopt;
  return scan.skip(end, [](char c) { return c == '-'; }, 5);
}

// Code that looks for a key, and text about one, have its first line and nothing more.
bool has_key_material(const Scan& scan, std::size_t body) {
  if (is_rest_of_line_empty(scan, body)) {
    const auto line = next_line(scan, body);
    if (!line) return false;
    const std::size_t word_end = scan.skip(line->content, is_base64, lookaround);
    // grep shows the first line alone, and then another file's.
    const std::size_t shortest = line->content == line->start ? 1 : 16;
    if (word_end >= line->content + shortest && scan.ends_line(word_end)) return true;
    if (scan.skip_one_of(line->content, {"Proc-Type:", "Version:", "Comment:"}) > line->content) {
      return true;
    }
  }
  // In code, quotes and operators stand between the lines. Nothing else but prefixes may.
  std::size_t at = body;
  for (int lines = 0; lines < 4; ++lines) {
    const auto is_syntax = [](char c) { return is_quote(c) || is_one_of(c, " \t+,.-\\"); };
    while (!scan.ends_line(at) && at - body < usual_line && is_syntax(scan.at(at))) ++at;
    const std::string_view data = scan.view({at, scan.skip(at, is_base64, 40)});
    if (data.size() >= 16 && !is_readable(data)) return true;
    const auto line = next_line(scan, at, 24);
    if (!line) break;
    at = line->content;
  }
  return false;
}

}  // namespace

std::size_t find_private_key(Scan& scan, Trigger trigger) {
  const auto body = end_of_key_label(scan, trigger.end);
  if (!body || !has_key_material(scan, *body)) return trigger.end;
  std::size_t begin = trigger.begin;
  while (trigger.begin - begin < 4 && scan.at(begin - 1) == '-') --begin;

  std::size_t end = scan.text.size();
  for (std::size_t at = scan.text.find("END ", *body); at != std::string_view::npos;
       at = scan.text.find("END ", at + 1)) {
    if (const auto closed = end_of_key_label(scan, at + 4)) {
      end = *closed;
      break;
    }
  }
  scan.add({begin, end}, "private-key", Evidence::key_block);
  // The next block may share the dashes.
  return end - 5;
}

// A listing may start in the middle of a key, whose last line is too short to be a random run.
std::size_t find_end_of_private_key(Scan& scan, Trigger trigger) {
  auto line =
      end_of_key_label(scan, trigger.end) ? line_holding(scan, trigger.begin) : std::nullopt;
  if (line) line = previous_line(scan, *line);
  if (!line) return trigger.end;
  const std::size_t end = scan.skip(line->content, is_base64, lookaround);
  if (end >= line->content + 4 && scan.ends_line(end)) {
    scan.add({line->content, end}, "private-key", Evidence::key_block);
  }
  return trigger.end;
}

std::size_t find_putty_key(Scan& scan, Trigger trigger) {
  if (scan.at(trigger.end) != ' ' || !is_digit(scan.at(trigger.end + 1))) return trigger.end;
  constexpr std::string_view last_line = "Private-MAC: ";
  const std::size_t closed = scan.text.find(last_line, trigger.end);
  const std::size_t end = closed == std::string_view::npos
                              ? scan.text.size()
                              : scan.skip(closed + last_line.size(), is_hex);
  scan.add({trigger.begin, end}, "private-key", Evidence::key_block);
  return end;
}

}  // namespace annals::redact
