#include "redact/rules/provider_tokens.hpp"

#include "redact/randomness.hpp"
#include "redact/rules/rules.hpp"

namespace annals::redact {
namespace {

bool is_in_alphabet(char c, Alphabet alphabet) {
  switch (alphabet) {
    case Alphabet::capitals:
      return is_upper(c) || is_digit(c);
    case Alphabet::capitals_and_dashes:
      return is_upper(c) || is_digit(c) || c == '-';
    case Alphabet::alnum:
      return is_alnum(c);
    case Alphabet::word:
      return is_word_byte(c);
    case Alphabet::base64:
      return is_base64url(c) || is_one_of(c, "+/=%");
    case Alphabet::base64url:
      return is_base64url(c);
    case Alphabet::dotted:
      return is_base64url(c) || c == '.';
    case Alphabet::path:
      return is_base64url(c) || c == '/' || c == '@';
  }
  return false;
}

// Unlike "learn-compatible-estimators".
bool is_token_body(std::string_view body, const TokenFamily& family) {
  if (family.alphabet == Alphabet::capitals) return body.size() == family.shortest_body;
  std::size_t unbroken = 0;
  for (const char c : body) {
    unbroken = is_alnum(c) ? unbroken + 1 : 0;
    if (unbroken >= std::min<std::size_t>(family.shortest_body, 16)) return true;
  }
  const auto digits = static_cast<std::size_t>(std::ranges::count_if(body, is_digit));
  return digits * 3 >= body.size() || !is_readable(body);
}

}  // namespace

std::size_t find_provider_token(Scan& scan, Trigger trigger) {
  const TokenFamily& family = token_families[trigger.row];
  if (scan.view({trigger.begin, trigger.end}) != family.prefix) return trigger.begin;
  if (family.is_ambiguous && !scan.starts_word(trigger.begin)) return trigger.begin;
  const std::size_t read_to =
      scan.skip(trigger.end, [&](char c) { return is_in_alphabet(c, family.alphabet); });
  std::size_t end = read_to;
  while (end > trigger.end && scan.at(end - 1) == '.') --end;
  const std::string_view body = scan.view({trigger.end, end});
  const bool is_blanked_out = body.find_first_not_of("xX") == std::string_view::npos ||
                              body.ends_with("/XXXXXXXXXXXXXXXXXXXXXXXX");
  if (body.size() < family.shortest_body || is_blanked_out) return read_to;
  if (family.is_ambiguous && !is_token_body(body, family)) return read_to;
  const bool keeps_host = family.alphabet == Alphabet::path;
  // The next token's prefix may have been read as this one's body: "ghp" in ghp_…ghp_….
  if (scan.at(end) == '_' && scan.follows(end + 1, family.prefix)) {
    end = scan.skip(end, is_word_byte);
  }
  scan.add({keeps_host ? trigger.end : trigger.begin, end}, family.kind,
           family.is_ambiguous ? Evidence::likely_format : Evidence::format);
  return end;
}

std::size_t find_jwt(Scan& scan, Trigger trigger) {
  if (scan.view({trigger.begin, trigger.end}) != "eyJ") return trigger.begin;
  const auto is_part_byte = [](char c) { return is_base64url(c) || c == '='; };
  const std::size_t header_end = scan.skip(trigger.end, is_part_byte);
  if (header_end - trigger.begin < 12 || scan.at(header_end) != '.') return header_end;
  // An encrypted token has five parts, the second of which may be empty.
  const bool has_claims = scan.has(header_end, ".ey") || scan.has(header_end, ".e30");
  const std::size_t most_parts = has_claims ? 3 : 5;
  std::size_t end = header_end;
  std::size_t parts = 1;
  for (; parts < most_parts && scan.at(end) == '.'; ++parts) {
    const std::size_t part_end = scan.skip(end + 1, is_part_byte);
    if (part_end == end + 1 && (parts > 1 || scan.at(part_end) != '.')) break;
    end = part_end;
  }
  if (!has_claims && parts < 3) return header_end;
  scan.add({trigger.begin, end}, "jwt", Evidence::format);
  return header_end;
}

}  // namespace annals::redact
