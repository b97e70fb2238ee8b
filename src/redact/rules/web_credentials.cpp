// Passwords in URLs, and the credentials of HTTP authorization.
#include <optional>

#include "redact/lines.hpp"
#include "redact/randomness.hpp"
#include "redact/rules/rules.hpp"
#include "redact/shapes.hpp"
#include "redact/values.hpp"

namespace annals::redact {
namespace {

// Stopping at the next URL keeps the time linear.
bool ends_url(const Scan& scan, std::size_t offset) {
  const char c = scan.at(offset);
  if (is_alnum(c)) return false;
  if (c == '\'') return is_one_of(scan.at(offset + 1), ",):]}");
  if (c == ':') return scan.has(offset, "://") || scan.has(offset, ":\\/\\/");
  return is_space(c) || c == '"' || c == '`' || scan.has(offset, "</") || scan.ends_line(offset);
}

bool is_host_byte(char c) { return is_base64url(c) || c == '.' || c == ':'; }

bool is_evident_host(std::string_view host) {
  return host == "localhost" || host.find_first_of(".:") != std::string_view::npos;
}

bool is_port(const Scan& scan, std::size_t offset) {
  const std::size_t digits_end = scan.skip(offset, is_digit, 5);
  if (digits_end > offset) return is_one_of(scan.at(digits_end), "/?#,;)]|\\");
  const std::size_t end = scan.skip(offset, [](char c) { return c != '/' && c != '@'; }, 32);
  const std::string_view word = scan.view({offset, end});
  return scan.at(end) == '/' && !word.empty() &&
         (is_placeholder(word) || same_letters(word, "port"));
}

// A password may hold @ and /, so the @ that counts is the first before an evident host, or else
// the last one before the query.
std::optional<std::size_t> end_of_url_password(const Scan& scan, std::size_t begin) {
  std::optional<std::size_t> end;
  for (std::size_t at = begin; !ends_url(scan, at); ++at) {
    if (end && scan.at(at) == '?' && scan.at(scan.skip(at + 1, is_word_byte, 32)) == '=') break;
    if (scan.at(at) != '@') continue;
    const std::size_t host_end = scan.skip(at + 1, is_host_byte, lookaround);
    const std::string_view host = scan.view({at + 1, host_end});
    if (host.starts_with("sha256:")) break;
    if (is_evident_host(host) && !is_one_of(scan.at(host_end), "@!$%^*+")) return at;
    // Not the scope of a package, as in /node_modules/@types.
    if (scan.at(at - 1) != '/') end = at;
  }
  return end;
}

bool is_credential_byte(char c) { return is_base64url(c) || is_one_of(c, ".~+/=%|:"); }

TextRange read_credential(const Scan& scan, std::size_t from) {
  const std::size_t begin = scan.skip(from, [](char c) { return is_blank(c) || is_quote(c); }, 4);
  std::size_t end = scan.skip(begin, is_credential_byte);
  while (end > begin && is_one_of(scan.at(end - 1), ".:|")) --end;
  return {begin, end};
}

// Whether `encoded` is the base64 of a printable "user:password".
bool encodes_login(std::string_view encoded) {
  const auto decoded = decode_printable(encoded);
  return decoded && contains(*decoded, ":");
}

}  // namespace

std::size_t find_url_password(Scan& scan, Trigger trigger) {
  if (scan.at(trigger.end) == '[') return trigger.end;
  // A token may stand in the user's place.
  const TextRange token{trigger.end, scan.skip(trigger.end, is_alnum, lookaround)};
  if (token.end - token.begin >= 20 && has_letter_and_digit(scan.view(token)) &&
      (scan.at(token.end) == '@' || scan.has(token.end, ":x-oauth-basic@"))) {
    scan.add(token, "token");
  }
  std::size_t colon = trigger.end;
  while (!ends_url(scan, colon) && !is_one_of(scan.at(colon), ":/?#")) ++colon;
  if (scan.at(colon) != ':' || ends_url(scan, colon)) return trigger.end;
  const std::string_view user = scan.view({trigger.end, colon});
  const bool is_drive = user.size() == 1 && is_one_of(scan.at(colon + 1), "/\\");
  if (is_drive || user.starts_with("git@") || is_port(scan, colon + 1)) return trigger.end;
  const auto end = end_of_url_password(scan, colon + 1);
  if (!end) return trigger.end;
  const std::string_view password = scan.view({colon + 1, *end});
  // user:password@host shows the form of an address.
  const bool is_form = is_listed(user, "user username") && is_listed(password, "password pass");
  if (!is_form && !is_placeholder(password)) scan.add({colon + 1, *end}, "password");
  return trigger.end;
}

std::size_t find_authorization(Scan& scan, Trigger trigger) {
  const auto is_joint = [](char c) { return is_quote(c) || is_one_of(c, " \t\\]:=,>"); };
  const std::size_t scheme_begin = scan.skip(trigger.end, is_joint, 16);
  const std::string_view joint = scan.view({trigger.end, scheme_begin});
  if (joint.find_first_of(":=\"'") == std::string_view::npos) return trigger.end;
  const std::size_t scheme_end = scan.skip(scheme_begin, is_alpha, 12);
  const std::string_view scheme = scan.view({scheme_begin, scheme_end});
  const bool has_scheme =
      is_blank(scan.at(scheme_end)) &&
      is_listed(scheme, "bearer basic token apikey key bot negotiate ntlm ssws");
  const TextRange span = read_credential(scan, has_scheme ? scheme_end : scheme_begin);
  const std::string_view text = scan.view(span);
  if (text.size() < 4 || is_prose_word(text) || shape_of(text) == Shape::harmless) return span.end;
  // "Bearer " + token
  const bool is_after_string = is_quote(scan.at(span.begin - 1)) && is_one_of(text.front(), "+.");
  if (is_after_string || (shape_of(text) == Shape::words && has_secret_noun(text))) return span.end;
  const bool is_stand_in = std::ranges::none_of(text, is_lower) && !has_letter_and_digit(text) &&
                           is_upper(text.front()) && is_readable(text);
  if (has_scheme ? !is_stand_in
                 : text.size() >= 12 && has_letter_and_digit(text) && !is_readable(text)) {
    scan.add(span, same_letters(scheme, "basic") ? "basic-auth" : "bearer-token");
  }
  return span.end;
}

std::size_t find_cookies(Scan& scan, Trigger trigger) {
  const auto is_joint = [](char c) { return is_quote(c) || is_one_of(c, " \\:"); };
  std::size_t at = scan.skip(trigger.end, is_joint, 8);
  while (at > trigger.end) {
    const std::size_t sign = scan.skip(at, is_dotted_name_byte, lookaround);
    if (scan.at(sign) != '=') break;
    const TextRange value{sign + 1, scan.skip(sign + 1, is_credential_byte)};
    if (value.end - value.begin >= 16 && has_letter_and_digit(scan.view(value))) {
      scan.add(value, "cookie");
    }
    if (scan.at(value.end) != ';') return value.end;
    at = scan.skip(value.end + 1, is_blank, 4);
  }
  return at;
}

// Whoever has a web session's id has the session. Agents name their sessions by UUIDs and by ids
// with a prefix, which open nothing.
std::size_t find_session_id(Scan& scan, Trigger trigger) {
  const std::size_t name_end = scan.skip(trigger.begin, is_base64url, 16);
  const auto is_joint = [](char c) { return is_one_of(c, " \"'\\:="); };
  const std::size_t begin = scan.skip(name_end, is_joint, 12);
  // Express signs its cookies, and marks them so.
  const std::size_t id = scan.skip_one_of(begin, {"s%3A", "s:"});
  const std::string_view start = scan.view({id, scan.skip(id, is_alnum, lookaround)});
  if (id == begin && start.size() < 16) return name_end;

  const std::string_view name = scan.view({trigger.begin, name_end});
  const bool is_cookie = scan.at(name_end) == '=' && !scan.follows(trigger.begin, "--");
  const bool is_named = is_listed(name, "sessionid session_id session-id sessid") ||
                        (is_cookie && same_letters(name, "session")) ||
                        (is_cookie && same_letters(name, "sid") &&
                         start_of_word(scan, trigger.begin) == trigger.begin);
  if (!is_named) return name_end;
  const TextRange value = read_credential(scan, begin);
  const std::string_view text = scan.view(value);
  if (has_letter_and_digit(text) && shape_of(id == begin ? start : text) == Shape::generated) {
    scan.add(value, "cookie");
  }
  return value.end;
}

std::size_t find_bearer(Scan& scan, Trigger trigger) {
  const TextRange span = read_credential(scan, trigger.end);
  const std::string_view text = scan.view(span);
  const bool is_generated = has_letter_and_digit(text)
                                ? text.size() >= 16 || (text.size() >= 8 && !is_readable(text))
                                : text.size() >= 16 && !is_readable(text);
  if (is_generated && !is_path_or_url(text)) scan.add(span, "bearer-token");
  return trigger.end;
}

// Docker's "auth": "…" and npm's _auth=….
std::size_t find_encoded_login(Scan& scan, Trigger trigger) {
  const auto is_joint = [](char c) { return is_one_of(c, "\"\\:= "); };
  const std::size_t begin = scan.skip(trigger.end, is_joint, 12);
  const TextRange span{begin, scan.skip(begin, is_base64, 4 * lookaround)};
  if (begin > trigger.end && span.end - span.begin >= 12 && encodes_login(scan.view(span))) {
    scan.add(span, "basic-auth", Evidence::likely_format);
  }
  return trigger.end;
}

// The signature that makes a link to Azure's or Amazon's storage a credential.
std::size_t find_url_signature(Scan& scan, Trigger trigger) {
  const std::size_t end = scan.skip(trigger.end, [](char c) { return is_base64(c) || c == '%'; });
  if (end - trigger.end >= 32) scan.add({trigger.end, end}, "token");
  return end;
}

std::size_t find_basic(Scan& scan, Trigger trigger) {
  const TextRange span = read_credential(scan, trigger.end);
  if (span.end - span.begin >= 8 && encodes_login(scan.view(span))) scan.add(span, "basic-auth");
  return trigger.end;
}

}  // namespace annals::redact
