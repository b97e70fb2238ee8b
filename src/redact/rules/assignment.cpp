#include "redact/rules/assignment.hpp"

#include "redact/lines.hpp"
#include "redact/shapes.hpp"

namespace annals::redact {
namespace {

// What closes a name in env["NAME"], \"name\", name[] and **name**.
bool closes_name(char c) { return is_quote(c) || is_one_of(c, "\\[]*"); }

// Past the type in `name: str = "…"` and `name string = "…"`.
std::optional<Link> link_after_type(const Scan& scan, std::size_t type) {
  const auto is_type_byte = [](char c) { return is_word_byte(c) || is_one_of(c, " &'[]<>|?.:"); };
  const std::size_t sign = scan.skip(type, is_type_byte, 32);
  if (sign == type || scan.at(sign) != '=') return std::nullopt;
  const std::string_view written = trim(scan.view({type, sign}));
  const bool is_one_type = !contains(written, " ") || contains(written, "|") || written[0] == '&';
  const std::size_t value = scan.skip_blanks(sign + 1);
  const bool is_spaced = is_blank(scan.at(sign - 1));
  if (!is_one_type || !opens_string(scan, value)) return std::nullopt;
  if (!is_spaced && !is_listed(written, "str string")) return std::nullopt;
  return Link{Joint::spaced, value};
}

// ${NAME:-default} and ${NAME:=default} in a shell, ${NAME:default} in Spring.
std::optional<Link> link_in_expansion(const Scan& scan, std::size_t colon) {
  const char next = scan.at(colon + 1);
  if (is_one_of(next, "?+ ")) return std::nullopt;
  // ${TOKEN:0:8} is a substring.
  const std::size_t digits_end = scan.skip(colon + 1, is_digit, 3);
  if (digits_end > colon + 1 && is_one_of(scan.at(digits_end), ":}")) return std::nullopt;
  return Link{Joint::equals, colon + (is_one_of(next, "-=") ? 2 : 1)};
}

std::optional<Link> link_at_colon(const Scan& scan, TextRange name, std::size_t colon) {
  if (is_in_expansion(scan, name)) return link_in_expansion(scan, colon);
  const char next = scan.at(colon + 1);
  if (next == '=') return Link{Joint::spaced, scan.skip_blanks(colon + 2)};
  // The branches of `hidden ? "password" : "text"` are no name and value.
  if (next == ':' || scan.follows(scan.skip_back(name.begin, closes_name), "? ")) {
    return std::nullopt;
  }
  const std::size_t value = scan.skip_blanks(colon + (scan.has(colon, ":** ") ? 3 : 1));
  if (const auto typed = link_after_type(scan, value)) return typed;
  if (is_one_of(scan.at(value), "|>")) {
    const std::size_t end = scan.skip_one_of(value + 1, {"-", "+"});
    if (is_rest_of_line_empty(scan, end)) return Link{Joint::block, end};
  }
  if (scan.ends_line(value)) return link_to_next_line(scan, name, value);
  const bool is_usual = value > colon + 1 && !is_blank(scan.at(colon - 1));
  return Link{is_usual || opens_string(scan, value) ? Joint::colon : Joint::loose, value};
}

std::optional<Link> link_at_equals(const Scan& scan, TextRange name, std::size_t sign) {
  const char next = scan.at(sign + 1);
  if (next == '~') return std::nullopt;
  if (next == '>') return Link{Joint::spaced, scan.skip_blanks(sign + 2)};
  const std::size_t value = scan.skip_blanks(sign + 1);
  if (is_blank(scan.at(sign - 1))) {
    return scan.ends_line(value) ? link_to_next_line(scan, name, value)
                                 : Link{Joint::spaced, value};
  }
  if (!is_blank(next)) return Link{Joint::equals, sign + 1};
  // In a shell, "NAME= word" assigns nothing.
  return Link{opens_string(scan, value) ? Joint::spaced : Joint::loose, value};
}

// ("NAME", "…"): the default of a lookup, or what a map or a form is given.
Link link_to_second_argument(const Scan& scan, std::size_t bracket, std::size_t comma) {
  const std::size_t value = scan.skip_blanks(comma + 1);
  const bool is_known = scan.follows_one_of(bracket, {"env", "environ.get", "ENV.fetch", "default",
                                                      "Property", ".put", "define", "fill"});
  return {is_known && opens_string(scan, value) ? Joint::spaced : Joint::loose, value};
}

// name == "…", name.equals("…"), and a test that types into the field of that name.
std::optional<Link> link_to_operand(const Scan& scan, std::size_t name_end) {
  const auto is_closer = [](char c) { return closes_name(c) || c == ')' || c == '}'; };
  const std::size_t sign = scan.skip_blanks(scan.skip(name_end, is_closer, 8));
  const std::size_t end = scan.skip_one_of(sign, {"===", "!==", "==", "!=", ".equals(", ".fill(",
                                                  ".type(", ".sendKeys(", ".send_keys("});
  if (end == sign) return std::nullopt;
  return Link{Joint::compared, scan.skip_blanks(end)};
}

std::optional<Link> link_after_flag(const Scan& scan, std::size_t name_end) {
  if (scan.at(name_end) == '=') return Link{Joint::flag, name_end + 1};
  if (scan.at(name_end) == ' ' && !is_blank(scan.at(name_end + 1))) {
    return Link{Joint::flag, name_end + 1};
  }
  // In a list of arguments, but not in a list of a flag's spellings, which a dash gives away.
  const std::size_t comma = scan.skip(name_end, closes_name, 4);
  if (comma == name_end || scan.at(comma) != ',') return std::nullopt;
  const std::size_t value = scan.skip_blanks(comma + 1);
  return opens_string(scan, value) ? std::optional(Link{Joint::flag, value}) : std::nullopt;
}

// setPassword("…"), withApiKey("…"), and a builder's .password("…").
bool is_setter(const Scan& scan, TextRange name) {
  if (scan.at(name.end) != '(' || !opens_string(scan, name.end + 1)) return false;
  // The first argument of SetBasicAuth is the user.
  if (scan.follows(name.end, "BasicAuth")) {
    const auto user = read_quoted(scan, name.end + 1);
    if (user && scan.at(user->read_to) == ',') return false;
  }
  if (scan.skip_one_of(name.begin, {"set", "with"}) > name.begin) return true;
  return scan.at(name.begin - 1) == '.' &&
         is_listed(scan.view(name), "password apikey api_key clientsecret secretkey accesstoken");
}

// Where a space alone assigns: #define, a Dockerfile's ENV, redis.conf, and SQL's WITH PASSWORD.
std::optional<Link> link_after_keyword(const Scan& scan, TextRange name, std::size_t value) {
  if (scan.follows(name.begin, "#define ")) return Link{Joint::spaced, value};
  if (is_shouted(scan.view(name)) &&
      scan.follows_one_of(name.begin, {"env ", "set -x ", "set -gx ", "setx "})) {
    return Link{Joint::equals, value};
  }
  if (is_listed(scan.view(name), "requirepass masterauth bindpw rootpw") &&
      line_starting_at(scan, name.begin)) {
    return Link{Joint::field, value};
  }
  const bool is_sql =
      scan.view(name) == "PASSWORD" ||
      scan.follows_one_of(name.begin, {"with ", "encrypted ", "login ", "superuser "});
  return is_sql && scan.at(value) == '\'' ? std::optional(Link{Joint::spaced, value})
                                          : std::nullopt;
}

// name value, with only blanks between.
std::optional<Link> link_after_blank(const Scan& scan, TextRange name, std::size_t value) {
  if (const auto typed = link_after_type(scan, value)) return typed;
  if (const auto link = link_after_keyword(scan, name, value)) return link;
  // As Gradle has it.
  if (is_quote(scan.at(value)) && scan.at(value) != '`' && line_starting_at(scan, name.begin)) {
    const auto string = read_quoted(scan, value);
    if (string && is_rest_of_line_empty(scan, string->read_to)) return Link{Joint::spaced, value};
  }
  return Link{Joint::loose, scan.skip_blanks(scan.skip_one_of(value, {"is ", "is: "}))};
}

std::optional<Link> link_at_sign(const Scan& scan, TextRange name) {
  const bool is_closed = !scan.ends_line(name.end) && scan.skip_blanks(name.end) == name.end;
  const std::size_t closed = is_closed ? scan.skip(name.end, closes_name, 9) : name.end;
  const std::size_t sign = scan.skip_blanks(closed);
  if (scan.at(sign) == ':') return link_at_colon(scan, name, sign);
  if (scan.at(sign) == '=') return link_at_equals(scan, name, sign);
  if (const std::size_t end = scan.skip_one_of(sign, {"?=", "<- "}); end > sign) {
    return Link{Joint::spaced, scan.skip_blanks(end)};
  }
  if (scan.has(sign, "：")) return Link{Joint::colon, scan.skip_blanks(sign + 3)};
  if (const std::size_t cell = scan.skip_one_of(sign, {"| ", "│ ", "</td><td>"}); cell > sign) {
    return Link{Joint::loose, scan.skip_blanks(cell)};
  }
  if (scan.at(sign) == ',' && closed > name.end) {
    const auto is_name_byte = [](char c) { return is_base64url(c) || is_one_of(c, ".#\"'\\"); };
    const std::size_t bracket = scan.skip_back(name.begin, is_name_byte) - 1;
    if (scan.at(bracket) == '(') return link_to_second_argument(scan, bracket, sign);
  }
  if (sign == closed || closed > name.end) return std::nullopt;
  return link_after_blank(scan, name, sign);
}

// "…".equals(name) and "…" == name.
std::optional<Link> link_to_left_operand(const Scan& scan, TextRange name) {
  if (!scan.follows_one_of(name.begin, {"\".equals(", "\" == ", "\" === ", "' === "}))
    return std::nullopt;
  const std::size_t close = scan.skip_back(name.begin, [](char c) { return !is_quote(c); }) - 1;
  const std::size_t string =
      scan.skip_back(close, [](char c) { return !is_quote(c) && !is_space(c); });
  if (scan.at(string - 1) != scan.at(close)) return std::nullopt;
  return Link{Joint::compared, scan.skip_back(string - 1, is_backslash)};
}

std::optional<Link> link_after(const Scan& scan, TextRange name) {
  if (is_setter(scan, name)) return Link{Joint::spaced, name.end + 1};
  if (scan.has(name.begin, "--") || (scan.at(name.begin) == '-' && scan.at(name.end) == '=')) {
    if (const auto link = link_after_flag(scan, name.end)) return link;
  }
  if (const auto link = link_into_element(scan, name)) return link;
  if (scan.has(name.end, "%3D")) return Link{Joint::equals, name.end + 3};
  if (const auto link = link_to_value_field(scan, name)) return link;
  if (const auto link = link_to_fallback(scan, name.end)) return link;
  if (const auto link = link_to_operand(scan, name.end)) {
    if (opens_string(scan, link->value_begin)) return link;
    // No line of code starts with NAME==, but a password may start with the sign.
    const auto is_qualifier_byte = [](char c) { return is_alnum(c) || c == '.'; };
    const bool is_setting = scan.has(name.end, "==") &&
                            line_starting_at(scan, scan.skip_back(name.begin, is_qualifier_byte));
    return is_setting ? std::optional(Link{Joint::equals, name.end + 1}) : std::nullopt;
  }
  if (const auto link = link_to_left_operand(scan, name)) return link;
  return link_at_sign(scan, name);
}

// Most words that hold a trigger are followed by nothing that could lead to a value.
bool may_lead_to_value(const Scan& scan, TextRange name) {
  const char next = scan.at(name.end);
  if (next == '(') return opens_string(scan, name.end + 1);
  if (next == '.') return link_to_operand(scan, name.end).has_value();
  return next != '/' && next != ';';
}

// "key", "pass" and "auth" mean many things, so the setting decides.
Secrecy secrecy_of_lone_word(const Scan& scan, TextRange name, Link link, Secrecy usual) {
  const std::string_view word = scan.view(name);
  if (same_letters(word, "key") && scan.at(name.begin - 1) == '.') {
    // The qualifier of api.key is a name of its own.
    const std::size_t begin = scan.skip_back(name.begin - 1, is_alpha);
    const Secrecy secrecy = meaning_of_name(scan.view({begin, name.end})).secrecy;
    return secrecy == Secrecy::certain ? secrecy : Secrecy::none;
  }
  if (same_letters(word, "key")) {
    // "API key: …", in a sentence.
    if (scan.follows_one_of(name.begin, {"api ", "secret ", "access ", "license ", "my "})) {
      return Secrecy::certain;
    }
    return word == "KEY" || is_one_of(scan.at(name.begin - 1), "?&") ? usual : Secrecy::none;
  }
  if (!same_letters(word, "pass")) return usual;
  // After a word it is mostly a verb: "check that the tests pass: `make test`".
  const bool ends_phrase = scan.at(name.begin - 1) == ' ' && is_alpha(scan.at(name.begin - 2));
  if (link.joint == Joint::equals || (!ends_phrase && opens_string(scan, link.value_begin))) {
    // A test's report says PASS: "name" and pass=12.
    return word == "pass" || link.joint == Joint::equals ? Secrecy::certain : Secrecy::none;
  }
  return word == "pass" ? usual : Secrecy::none;
}

std::optional<Assignment> assignment_of(const Scan& scan, TextRange name, Link link) {
  std::string_view written = scan.view(name);
  if (written.starts_with("with") || written.starts_with("With")) written.remove_prefix(4);
  NameMeaning meaning = meaning_of_name(written);
  meaning.secrecy = secrecy_of_lone_word(scan, name, link, meaning.secrecy);
  if (meaning.secrecy == Secrecy::none) return std::nullopt;
  // Base64 may hold "_PW" by chance, and ends with an equals sign.
  if (meaning.secrecy == Secrecy::possible && written.size() >= 32 && is_scrambled(written))
    return std::nullopt;
  // In code a FOO_KEY is most often a name in a map; in the environment it is a secret.
  if (link.joint == Joint::equals && written.ends_with("_KEY")) meaning.secrecy = Secrecy::certain;
  if (link.joint == Joint::loose) {
    if (meaning.secrecy != Secrecy::certain) return std::nullopt;
    meaning.secrecy = Secrecy::possible;
  }
  return Assignment{name, meaning, link.joint, link.value_begin};
}

}  // namespace

bool is_in_expansion(const Scan& scan, TextRange name) {
  return scan.follows(scan.skip_back(name.begin, is_dotted_name_byte), "${");
}

std::optional<Assignment> read_assignment(const Scan& scan, std::size_t offset) {
  const TextRange name{start_of_word(scan, offset), scan.skip(offset, is_base64url, lookaround)};
  // The end of a path, as in "/etc/passwd: Permission denied".
  const bool ends_path = scan.at(name.begin - 1) == '/' && scan.at(name.begin - 2) != '/';
  if (ends_path && scan.at(name.end) != '=') {
    const auto field = link_to_value_field(scan, name);
    return field ? assignment_of(scan, name, *field) : std::nullopt;
  }
  if (!may_lead_to_value(scan, name)) return std::nullopt;
  const auto link = link_after(scan, name);
  if (!link) return std::nullopt;
  if (link->joint == Joint::loose) {
    // Most of these are sentences, which are cheaper to tell by the value than by the name.
    const auto is_plain = [](char c) { return !is_digit(c) && !is_space(c); };
    if (!is_digit(scan.at(scan.skip(link->value_begin, is_plain, lookaround)))) return std::nullopt;
  }
  return assignment_of(scan, name, *link);
}

}  // namespace annals::redact
