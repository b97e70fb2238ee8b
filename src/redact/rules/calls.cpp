#include "redact/rules/calls.hpp"

#include "redact/rules/rules.hpp"
#include "redact/shapes.hpp"
#include "redact/values.hpp"

namespace annals::redact {
namespace {

constexpr int most_arguments = 3;

// At the comma or bracket after an argument, which may hold brackets and strings of its own.
std::size_t end_of_argument(const Scan& scan, std::size_t begin) {
  if (const auto string = read_quoted(scan, begin)) return string->read_to;
  int depth = 0;
  std::size_t at = begin;
  for (; at < begin + lookaround; ++at) {
    const char c = scan.at(at);
    if (depth == 0 && is_one_of(c, ",)]}")) break;
    if (is_one_of(c, "([{")) ++depth;
    if (is_one_of(c, ")]}")) --depth;
  }
  return at;
}

bool is_secret_argument(SecretArgument wanted, int index, bool is_last) {
  if (wanted == SecretArgument::last) return index > 0 && is_last;
  return index == (wanted == SecretArgument::first ? 0 : 1);
}

bool is_literal_secret(std::string_view text) {
  if (text.size() <= 3 || contains(text, "${") || contains(text, "%s")) return false;
  const Shape shape = shape_of(text);
  return shape == Shape::text ? is_passphrase(text) : shape != Shape::harmless;
}

}  // namespace

std::size_t find_call_secret(Scan& scan, Trigger trigger) {
  const SecretCall& call = secret_calls[trigger.row];
  const std::size_t bracket =
      call.callee.ends_with('(') ? trigger.end - 1 : scan.skip(trigger.end, is_word_byte, 16);
  if (scan.at(bracket) != '(') return trigger.end;
  std::size_t at = bracket + 1;
  for (int index = 0; index < most_arguments; ++index) {
    const std::size_t end = end_of_argument(scan, at);
    const auto string = read_quoted(scan, scan.skip_one_of(at, {"[]byte(", "Some("}));
    if (string && is_secret_argument(call.argument, index, scan.at(end) == ')') &&
        is_literal_secret(scan.view(string->span))) {
      scan.add(string->span, call.kind);
    }
    if (scan.at(end) != ',') break;
    at = scan.skip_blanks(end + 1);
  }
  return trigger.end;
}

}  // namespace annals::redact
