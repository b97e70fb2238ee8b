// Values that stand apart from their name: in another field, on another line, or as a default.
#include "redact/lines.hpp"
#include "redact/rules/assignment.hpp"

namespace annals::redact {
namespace {

// Lines of `type`, `description` and the like between a heading and its value.
constexpr int most_lines_between = 6;

// Past blanks and `fillers`, and on to the next line if nothing else is on this one.
std::size_t skip_to_next_item(const Scan& scan, std::size_t at, std::string_view fillers) {
  const auto skip_fillers = [&](std::size_t from) {
    for (std::size_t left = 16; left > 0; --left) {
      from = scan.skip_blanks(from);
      if (scan.ends_line(from) || !is_one_of(scan.at(from), fillers)) break;
      ++from;
    }
    return from;
  };
  at = skip_fillers(at);
  const auto line = scan.ends_line(at) ? next_line(scan, at) : std::nullopt;
  return line ? skip_fillers(line->content) : at;
}

// `value: …`, `"Value": …`, `ParameterValue=…`, `--value …` or `default = …` at `at`.
std::optional<Link> link_at_field(const Scan& scan, std::size_t at, std::string_view fields) {
  const std::size_t begin = scan.skip_one_of(scan.skip(at, is_quote_or_escape, 4), {"android:"});
  const std::size_t end = scan.skip(begin, is_base64url, 24);
  const std::string_view field = scan.view({begin, end});
  if (!is_listed(field, fields)) return std::nullopt;
  const std::size_t sign = scan.skip_blanks(scan.skip(end, is_quote_or_escape, 4));
  if (!is_one_of(scan.at(sign), ":=")) {
    const bool is_flag = scan.at(begin) == '-' || scan.follows(begin, "--");
    return is_flag ? std::optional(Link{Joint::field, sign}) : std::nullopt;
  }
  const std::size_t value = scan.skip_blanks(sign + (scan.at(sign + 1) == '>' ? 2 : 1));
  // With blanks around it, an equals sign is code's, where a bare word is a variable.
  const bool is_code = scan.at(sign) == '=' && value > sign + 1;
  return Link{is_code ? Joint::spaced : Joint::field, value};
}

// <string name="NAME">…<, <key>NAME</key><string>…< and <name>NAME</name><value>…<.
std::optional<Link> link_in_markup(const Scan& scan, TextRange name) {
  std::size_t at = scan.skip(name.end, is_quote_or_escape, 4);
  if (at > name.end) {
    // Other attributes may come before the end of the tag.
    const auto is_attribute_byte = [](char c) { return is_base64url(c) || is_one_of(c, " =\"\\"); };
    at = scan.skip(at, is_attribute_byte, 40);
    if (scan.at(at) != '>' || scan.at(at - 1) == '=') return std::nullopt;
    const std::size_t opening =
        scan.skip_back(scan.skip_back(name.begin, is_dotted_name_byte), is_quote_or_escape);
    if (!scan.follows_one_of(opening, {"name=", "key="})) return std::nullopt;
    ++at;
    if (!scan.ends_line(at) && scan.at(at) != '<') return Link{Joint::markup, at};
  } else {
    at = scan.skip_one_of(name.end, {"</key>", "</name>", "</param-name>"});
    if (at == name.end) return std::nullopt;
  }
  const std::size_t tag = skip_to_next_item(scan, at, "");
  const std::size_t value = scan.skip_one_of(tag, {"<string>", "<value>", "<param-value>"});
  return value > tag ? std::optional(Link{Joint::markup, value}) : std::nullopt;
}

// <input type="password" id="a" value="…">
std::optional<Link> link_to_later_attribute(const Scan& scan, TextRange name) {
  if (!scan.follows(scan.skip_back(name.begin, is_quote_or_escape), "=")) return std::nullopt;
  const auto is_attribute_byte = [](char c) { return is_base64url(c) || is_one_of(c, " =\"\\"); };
  const std::string_view rest = scan.view({name.end, scan.skip(name.end, is_attribute_byte, 64)});
  const std::size_t field = rest.find("\" value=");
  if (field == std::string_view::npos) return std::nullopt;
  return link_at_field(scan, name.end + field + 2, "value");
}

// The field among the lines that are indented below the name's.
std::optional<Link> link_in_block(const Scan& scan, TextRange name, std::size_t opening) {
  constexpr std::string_view fields = "value default defaultvalue";
  if (!is_rest_of_line_empty(scan, opening)) {
    return link_at_field(scan, scan.skip_blanks(opening), fields);
  }
  const auto heading = line_holding(scan, name.begin);
  auto line = next_line(scan, opening);
  for (int count = 0; heading && line && count <= most_lines_between; ++count) {
    if (line->indent <= heading->indent) break;
    if (const auto link = link_at_field(scan, line->content, fields)) return link;
    line = next_line(scan, line->content);
  }
  return std::nullopt;
}

// Ruby's ENV.fetch("NAME") { "…" }.
std::optional<Link> link_into_fetch_block(const Scan& scan, std::size_t name_end,
                                          std::size_t brace) {
  if (scan.at(brace) != '{') return std::nullopt;
  const std::size_t name =
      scan.skip_back(scan.skip_back(name_end, is_word_byte), is_quote_or_escape);
  const std::size_t value = scan.skip_blanks(brace + 1);
  if (!scan.follows(name, ".fetch(") || !opens_string(scan, value)) return std::nullopt;
  return Link{Joint::spaced, value};
}

}  // namespace

std::optional<Link> link_to_value_field(const Scan& scan, TextRange name) {
  if (const auto link = link_in_markup(scan, name)) return link;
  if (const auto link = link_to_later_attribute(scan, name)) return link;
  const std::size_t closed = scan.skip_blanks(
      scan.ends_line(name.end) ? name.end : scan.skip(name.end, is_quote_or_escape, 4));
  const bool has_sign = is_one_of(scan.at(closed), ":=");
  const std::size_t opening = has_sign ? scan.skip_blanks(closed + 1) : closed;
  if (scan.at(opening) == '{') return link_in_block(scan, name, opening + 1);
  if (has_sign) {
    return is_rest_of_line_empty(scan, opening) ? link_in_block(scan, name, opening) : std::nullopt;
  }
  const std::size_t field = skip_to_next_item(scan, name.end, "\"',\\");
  // "the token value: …" is a sentence.
  if (field == name.end + 1 && scan.at(name.end) == ' ' && scan.at(field) != '-') {
    return std::nullopt;
  }
  return link_at_field(scan, field, "value parametervalue --value --secret-string default");
}

std::optional<Link> link_into_element(const Scan& scan, TextRange name) {
  const auto is_tag_byte = [](char c) { return is_base64url(c) || c == '.' || c == ':'; };
  if (scan.at(scan.skip_back(name.begin, is_tag_byte) - 1) != '<') return std::nullopt;
  const auto is_in_tag = [](char c) { return !is_one_of(c, "<>\n"); };
  const std::size_t close =
      scan.at(name.end) == ' ' ? scan.skip(name.end, is_in_tag, 2 * lookaround) : name.end;
  if (scan.at(close) != '>' || scan.at(close - 1) == '/') return std::nullopt;
  if (scan.ends_line(close + 1)) return link_to_next_line(scan, name, close + 1);
  return Link{Joint::markup, scan.skip_one_of(close + 1, {"<![CDATA["})};
}

std::optional<Link> link_to_next_line(const Scan& scan, TextRange name, std::size_t from) {
  const auto line = next_line(scan, from);
  const auto heading = line_holding(scan, name.begin);
  if (!line || !heading || line->indent < heading->indent) return std::nullopt;
  // What has a colon after it, or a dash before it, is the next level of a tree.
  const auto quoted = read_quoted(scan, line->content);
  const Value value = quoted ? *quoted : read_bare(scan, line->content, ":", usual_line);
  if (scan.at(value.read_to) == ':') return std::nullopt;
  if (quoted && line->indent > heading->indent) return Link{Joint::spaced, line->content};
  return is_rest_of_line_empty(scan, value.read_to)
             ? std::optional(Link{Joint::loose, line->content})
             : std::nullopt;
}

std::optional<Link> link_to_fallback(const Scan& scan, std::size_t from) {
  const std::size_t sign = skip_to_next_item(scan, from, "\"')]\\");
  const std::size_t end =
      scan.skip_one_of(sign, {"||=", "?\?=", "||", "??", "?:", "or ", ".unwrap_or(", ".orElse(",
                              ".unwrap_or_else(|_| ", "| default("});
  if (end == sign) return link_into_fetch_block(scan, from, sign);
  const std::size_t value = skip_to_next_item(scan, end, "");
  if (!opens_string(scan, value)) return std::nullopt;
  // In a sentence, "or" lists alternatives: `token` or `cookie`.
  const bool is_listing = is_alpha(scan.at(sign)) && is_quote(scan.at(sign - 2));
  return Link{is_listing ? Joint::loose : Joint::spaced, value};
}

std::optional<Link> link_into_call(const Scan& scan, std::size_t from) {
  const auto is_callee_byte = [](char c) { return is_word_byte(c) || is_one_of(c, ".:[]"); };
  const std::size_t begin = scan.skip_one_of(from, {"new "});
  const std::size_t bracket = scan.skip(begin, is_callee_byte, 48);
  if (scan.at(bracket) != '(' || !opens_string(scan, bracket + 1)) return std::nullopt;
  const std::string_view callee = scan.view({begin, bracket});
  if (is_listed(callee,
                "[]byte some string string::from secretstr secretstring secret::new buffer.from "
                "secretstring::new secretstring::from aws.string bytes str sensitive password")) {
    return Link{Joint::spaced, bracket + 1};
  }
  if (!scan.follows_one_of(bracket, {"env", ".get", ".fetch", "property", "config", "default"})) {
    return std::nullopt;
  }
  const std::size_t comma = scan.skip(bracket, [](char c) { return c != ',' && c != ')'; }, 64);
  const std::size_t value = scan.skip_one_of(scan.skip_blanks(comma + 1), {"default="});
  if (scan.at(comma) != ',' || !opens_string(scan, value)) return std::nullopt;
  return Link{Joint::spaced, value};
}

}  // namespace annals::redact
