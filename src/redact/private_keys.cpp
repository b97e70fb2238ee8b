// Private keys in PEM, OpenSSH, PGP, SSH2 and PuTTY form. An unclosed one runs to the end.
#include <optional>

#include "redact/rules.hpp"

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

}  // namespace

std::size_t find_private_key(Scan& scan, Trigger trigger) {
  const auto body = end_of_key_label(scan, trigger.end);
  if (!body) return trigger.end;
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
