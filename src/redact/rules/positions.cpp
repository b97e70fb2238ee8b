// Passwords that only their position gives away: in a file's format, an address or SQL.
#include "redact/lines.hpp"
#include "redact/rules/rules.hpp"
#include "redact/shapes.hpp"
#include "redact/values.hpp"

namespace annals::redact {
namespace {

bool is_pgpass_byte(char c) { return is_base64url(c) || c == '.' || c == '*'; }
bool is_unbroken(char c) { return !is_space(c) && !is_quote(c) && c != '\\'; }

void claim_password(Scan& scan, TextRange span) {
  const std::string_view text = scan.view(span);
  if (!is_placeholder(text) && !contains(text, "${") && !contains(text, "%s")) {
    scan.add(span, "password");
  }
}

// "password" on a line of its own, in an entry of .netrc.
bool is_in_netrc_entry(const Scan& scan, std::size_t keyword) {
  auto line = line_starting_at(scan, keyword);
  if (line) line = previous_line(scan, *line);
  return line && scan.skip_one_of(line->content, {"machine ", "login "}) > line->content;
}

}  // namespace

std::size_t find_introduced_password(Scan& scan, Trigger trigger) {
  const Value password = read_value(scan, trigger.end);
  const bool quoted = password.is_quoted;
  const std::string_view text = scan.view(password.span);
  if (is_blank(scan.at(trigger.end - 1))) {
    // Things are "identified by" their names in English too.
    const bool is_sql = is_upper(scan.at(trigger.end - 2));
    const bool is_in_sql_quotes = quoted && scan.at(password.span.begin - 1) == '\'';
    const bool has_user = is_quote(scan.at(trigger.begin - 2)) || scan.at(trigger.begin) == '_';
    const bool is_literal = is_in_sql_quotes && has_user;
    const bool ends_statement = is_sql || scan.at(password.read_to - (quoted ? 0 : 1)) == ';';
    const auto looks_like_password = [&] {
      return quoted || (shape_of(text) >= Shape::mixed && is_alpha(text[0]));
    };
    if (!is_literal && !(ends_statement && looks_like_password())) return trigger.end;
  }
  claim_password(scan, password.span);
  return password.read_to;
}

// host:port:database:user:password
std::size_t find_pgpass_entry(Scan& scan, Trigger trigger) {
  if (!is_pgpass_byte(scan.at(trigger.begin - 1))) return trigger.begin;
  const std::size_t port = trigger.begin + 1;
  std::size_t colon = scan.at(port) == '*' ? port + 1 : scan.skip(port, is_digit, 5);
  if (scan.at(port) != '*' && colon - port < 4) return trigger.begin;
  for (int field = 0; field < 2; ++field) {
    const std::size_t end = scan.skip(colon + 1, is_pgpass_byte, 64);
    // Digits here are a column, or the rest of an IPv6 address or a port mapping.
    if (scan.at(colon) != ':' || end == colon + 1 || is_digit(scan.at(colon + 1)))
      return trigger.begin;
    colon = end;
  }
  const Value password = read_bare(scan, colon + 1, {}, lookaround);
  const bool is_last = is_rest_of_line_empty(scan, password.read_to) ||
                       is_one_of(scan.at(password.read_to), "\"'`\\") ||
                       scan.has(password.read_to, " >");
  // Behind grep's "file:", the fields seem to start one earlier.
  const bool is_shifted = scan.has(port, "*:") && contains(scan.view(password.span), ":") &&
                          line_starting_at(scan, port);
  if (scan.at(colon) == ':' && is_last && !is_shifted && !is_one_of(scan.at(colon + 1), ":*")) {
    claim_password(scan, password.span);
  }
  return trigger.begin;
}

// machine host login user password secret, on one line or on several.
std::size_t find_netrc_password(Scan& scan, Trigger trigger) {
  if (!is_blank(scan.at(trigger.end)) || scan.at(trigger.begin) != 'p') return trigger.end;
  const std::size_t user = scan.skip_back(scan.skip_back(trigger.begin, is_blank), is_unbroken);
  const std::size_t host = scan.skip_back(user - std::min<std::size_t>(user, 7), is_unbroken);
  const bool is_on_one_line = scan.follows(user, " login ") &&
                              (scan.follows(host, "machine ") || scan.has(host, "default "));
  if (!is_on_one_line && !is_in_netrc_entry(scan, trigger.begin)) return trigger.end;
  const std::size_t begin = scan.skip_blanks(trigger.end);
  const Value password = read_value(scan, begin);
  if (shape_of(scan.view(password.span)) != Shape::harmless &&
      (is_on_one_line || is_rest_of_line_empty(scan, password.read_to))) {
    claim_password(scan, password.span);
  }
  return trigger.end;
}

// As in /etc/shadow and htpasswd files. A hash lets anyone try guesses at leisure.
std::size_t find_password_hash(Scan& scan, Trigger trigger) {
  const auto is_hash_byte = [](char c) { return is_base64(c) || is_one_of(c, ".$,"); };
  if (is_word_byte(scan.at(trigger.begin - 1))) return trigger.end;
  const std::size_t read_to = scan.skip(trigger.end, is_hash_byte);
  const std::size_t end = scan.skip_back(read_to, [](char c) { return c == ','; });
  const std::string_view hash = scan.view({trigger.end, end});
  const std::string_view digest = hash.substr(hash.rfind('$') + 1);
  if (digest.size() >= 22) scan.add({trigger.begin, end}, "password-hash", Evidence::format);
  return read_to;
}

// Go's user:password@tcp(host)/database
std::size_t find_dsn_password(Scan& scan, Trigger trigger) {
  std::size_t begin = scan.skip_back(trigger.begin, is_unbroken);
  const auto line = line_holding(scan, trigger.begin);
  if (line && line->content < trigger.begin) begin = std::max(begin, line->content);
  const std::string_view login = scan.view({begin, trigger.begin});
  const std::size_t scheme = login.find("://");
  const std::size_t colon = login.find(':', scheme == std::string_view::npos ? 0 : scheme + 3);
  if (colon != std::string_view::npos) claim_password(scan, {begin + colon + 1, trigger.begin});
  return trigger.end;
}

// jdbc:oracle:thin:user/password@host
std::size_t find_oracle_password(Scan& scan, Trigger trigger) {
  const std::size_t user = scan.skip(trigger.end, is_alnum, 8) + 1;
  const std::size_t slash = scan.skip(user, is_word_byte, 64);
  const std::string_view rest = scan.view({slash, scan.skip(slash, is_unbroken, lookaround)});
  const std::size_t host = rest.rfind('@');
  if (rest.starts_with('/') && host != std::string_view::npos) {
    claim_password(scan, {slash + 1, slash + host});
  }
  return trigger.end;
}

}  // namespace annals::redact
