#include "redact/assignment.hpp"

#include "redact/values.hpp"

namespace annals::redact {
namespace {

struct Link {
  Joint joint;
  std::size_t value_begin;
};

std::size_t skip_blanks(const Scan& scan, std::size_t from) {
  return scan.skip(from, is_blank, lookaround);
}

// What closes a name in env["NAME"], \"name\", name[] and **name**.
bool closes_name(char c) { return is_quote(c) || is_one_of(c, "\\[]*"); }

bool opens_string(const Scan& scan, std::size_t offset) {
  return is_quote(scan.at(scan.skip(offset, [](char c) { return c == '\\' || c == 'b'; }, 7)));
}

// Past the type in `name: str = "…"` and `name string = "…"`.
std::optional<Link> link_after_type(const Scan& scan, std::size_t type) {
  const auto is_type_byte = [](char c) { return is_word_byte(c) || is_one_of(c, " &'[]<>|?.:"); };
  const std::size_t sign = scan.skip(type, is_type_byte, 32);
  if (sign == type || scan.at(sign) != '=') return std::nullopt;
  const std::string_view written = trim(scan.view({type, sign}));
  const bool is_one_type = !contains(written, " ") || contains(written, "|") || written[0] == '&';
  const std::size_t value = skip_blanks(scan, sign + 1);
  const bool is_spaced = is_blank(scan.at(sign - 1));
  if (!is_one_type || !opens_string(scan, value)) return std::nullopt;
  if (!is_spaced && !is_listed(written, "str string")) return std::nullopt;
  return Link{Joint::spaced, value};
}

std::optional<Link> link_at_colon(const Scan& scan, Span name, std::size_t colon) {
  const char next = scan.at(colon + 1);
  if (next == '=') return Link{Joint::spaced, skip_blanks(scan, colon + 2)};
  if (next == ':') return std::nullopt;
  if (scan.follows(name.begin, "${")) {
    return next == '-' ? std::optional(Link{Joint::equals, colon + 2}) : std::nullopt;
  }
  const std::size_t value = skip_blanks(scan, colon + (scan.has(colon, ":** ") ? 3 : 1));
  if (const auto typed = link_after_type(scan, value)) return typed;
  if (is_one_of(scan.at(value), "|>")) {
    const std::size_t line_end = value + (scan.at(value + 1) == '-' ? 2 : 1);
    if (is_one_of(scan.at(line_end), "\r\n")) {
      return Link{Joint::equals, scan.skip(line_end, is_space, lookaround)};
    }
  }
  const bool is_usual = value > colon + 1 && !is_blank(scan.at(colon - 1));
  return Link{is_usual || opens_string(scan, value) ? Joint::colon : Joint::loose, value};
}

std::optional<Link> link_at_equals(const Scan& scan, std::size_t sign) {
  const char next = scan.at(sign + 1);
  if (next == '=' || next == '~') return std::nullopt;
  if (next == '>') return Link{Joint::spaced, skip_blanks(scan, sign + 2)};
  if (is_blank(scan.at(sign - 1))) return Link{Joint::spaced, skip_blanks(scan, sign + 1)};
  if (!is_blank(next)) return Link{Joint::equals, sign + 1};
  // In a shell, "NAME= word" assigns nothing.
  const std::size_t value = skip_blanks(scan, sign + 1);
  return Link{opens_string(scan, value) ? Joint::spaced : Joint::loose, value};
}

// The second half of `name: DB_PASSWORD, value: …`, as manifests and XML write it.
std::optional<Link> link_at_value_field(const Scan& scan, std::size_t from) {
  const auto is_filler = [](char c) { return is_space(c) || is_quote(c) || c == ',' || c == '\\'; };
  const std::size_t field = scan.skip(from, is_filler, lookaround);
  if (field == from || !scan.has(field, "value")) return std::nullopt;
  const std::size_t sign = scan.skip(field + 5, closes_name, 4);
  const bool is_on_its_own = contains(scan.view({from, field}), "\n") || !is_blank(scan.at(from));
  if (!is_on_its_own || !is_one_of(scan.at(sign), ":=")) return std::nullopt;
  return Link{Joint::colon, skip_blanks(scan, sign + 1)};
}

std::optional<Link> link_after_flag(const Scan& scan, std::size_t name_end) {
  if (scan.at(name_end) == '=') return Link{Joint::flag, name_end + 1};
  if (scan.at(name_end) == ' ' && !is_blank(scan.at(name_end + 1))) {
    return Link{Joint::flag, name_end + 1};
  }
  // In a list of arguments, but not in a list of a flag's spellings, which a dash gives away.
  const std::size_t comma = scan.skip(name_end, closes_name, 4);
  if (comma == name_end || scan.at(comma) != ',') return std::nullopt;
  const std::size_t value = skip_blanks(scan, comma + 1);
  return opens_string(scan, value) ? std::optional(Link{Joint::flag, value}) : std::nullopt;
}

bool follows_one_of(const Scan& scan, std::size_t offset,
                    std::initializer_list<std::string_view> openings) {
  return std::ranges::any_of(openings, [&](auto opening) { return scan.follows(offset, opening); });
}

// setPassword("…"), and a builder's .password("…").
bool is_setter(const Scan& scan, Span name) {
  return scan.at(name.end) == '(' && opens_string(scan, name.end + 1) &&
         (scan.has(name.begin, "set") || scan.has(name.begin - 1, ".password("));
}

// Where a space alone assigns: #define, a Dockerfile's ENV, and SQL's WITH PASSWORD '…'.
std::optional<Link> link_after_keyword(const Scan& scan, Span name, std::size_t value) {
  if (scan.follows(name.begin, "#define ")) return Link{Joint::spaced, value};
  const bool is_shouted = std::ranges::none_of(scan.view(name), is_lower);
  if (is_shouted && follows_one_of(scan, name.begin, {"env ", "set -x ", "set -gx "})) {
    return Link{Joint::equals, value};
  }
  const bool is_sql = scan.view(name) == "PASSWORD" ||
                      follows_one_of(scan, name.begin, {"with ", "encrypted ", "login "});
  return is_sql && scan.at(value) == '\'' ? std::optional(Link{Joint::spaced, value})
                                          : std::nullopt;
}

std::optional<Link> link_after(const Scan& scan, Span name) {
  if (is_setter(scan, name)) return Link{Joint::spaced, name.end + 1};
  if (scan.has(name.begin, "--") || (scan.at(name.begin) == '-' && scan.at(name.end) == '=')) {
    if (const auto link = link_after_flag(scan, name.end)) return link;
  }
  if (scan.at(name.begin - 1) == '<' && scan.at(name.end) == '>') {
    return Link{Joint::markup, name.end + 1};
  }
  if (scan.has(name.end, "%3D")) return Link{Joint::equals, name.end + 3};
  const std::size_t closed = scan.skip(name.end, closes_name, 9);
  const std::size_t sign = skip_blanks(scan, closed);
  if (scan.at(sign) == ':') return link_at_colon(scan, name, sign);
  if (scan.at(sign) == '=') return link_at_equals(scan, sign);
  if (scan.has(sign, "?=")) return Link{Joint::spaced, skip_blanks(scan, sign + 2)};
  if (scan.has(sign, "：")) return Link{Joint::colon, skip_blanks(scan, sign + 3)};
  if (const auto link = link_at_value_field(scan, name.end)) return link;
  if (scan.at(sign) == ',' && closed > name.end && scan.at(name.begin - 2) == '(') {
    // The default in getenv("NAME", "…"), or the value in setProperty("name", "…").
    const std::size_t value = skip_blanks(scan, sign + 1);
    const bool is_lookup = follows_one_of(
        scan, name.begin - 2, {"env", "environ.get", "ENV.fetch", "default", "Property", ".put"});
    return Link{is_lookup && opens_string(scan, value) ? Joint::spaced : Joint::loose, value};
  }
  if (sign == closed || closed > name.end) return std::nullopt;
  if (const auto typed = link_after_type(scan, sign)) return typed;
  if (const auto link = link_after_keyword(scan, name, sign)) return link;
  if (scan.has(sign, "is ") || scan.has(sign, "is: ")) {
    return Link{Joint::loose, skip_blanks(scan, sign + 3)};
  }
  return Link{Joint::loose, sign};
}

// "key", "pass" and "auth" mean many things, so the setting decides.
Secrecy secrecy_of_lone_word(const Scan& scan, Span name, Link link, Secrecy usual) {
  const std::string_view word = scan.view(name);
  if (same_letters(word, "key")) {
    return word == "KEY" || is_one_of(scan.at(name.begin - 1), "?&") ? usual : Secrecy::none;
  }
  if (!same_letters(word, "pass")) return usual;
  // After a word it is mostly a verb: "check that the tests pass: `make test`".
  const bool ends_phrase = scan.at(name.begin - 1) == ' ' && is_alpha(scan.at(name.begin - 2));
  if (link.joint == Joint::equals || (!ends_phrase && opens_string(scan, link.value_begin)))
    return Secrecy::certain;
  return word == "pass" ? usual : Secrecy::none;
}

}  // namespace

std::optional<Assignment> read_assignment(const Scan& scan, std::size_t offset) {
  const std::size_t begin = scan.skip_escape_tail(scan.skip_back(offset, is_base64url));
  const Span name{std::min(begin, offset), scan.skip(offset, is_base64url, lookaround)};
  // The end of a path, as in "/etc/passwd: Permission denied".
  if (scan.at(name.begin - 1) == '/' && scan.at(name.end) != '=') return std::nullopt;
  const auto link = link_after(scan, name);
  if (!link) return std::nullopt;
  if (link->joint == Joint::loose) {
    // Most of these are sentences, which are cheaper to tell by the value than by the name.
    const auto is_plain = [](char c) { return !is_digit(c) && !is_space(c); };
    if (!is_digit(scan.at(scan.skip(link->value_begin, is_plain, lookaround)))) return std::nullopt;
  }
  NameMeaning meaning = meaning_of_name(scan.view(name));
  meaning.secrecy = secrecy_of_lone_word(scan, name, *link, meaning.secrecy);
  if (meaning.secrecy == Secrecy::none) return std::nullopt;
  // In code a FOO_KEY is most often a name in a map; in the environment it is a secret.
  if (link->joint == Joint::equals && scan.view(name).ends_with("_KEY")) {
    meaning.secrecy = Secrecy::certain;
  }
  if (link->joint == Joint::loose) {
    if (meaning.secrecy != Secrecy::certain) return std::nullopt;
    meaning.secrecy = Secrecy::possible;
  }
  return Assignment{name, meaning, link->joint, link->value_begin};
}

}  // namespace annals::redact
