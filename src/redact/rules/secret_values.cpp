// Tells `password: hunter2` from `password: user.password` and `"password": "Enter it again"`.
// The less a value looks like a secret, the more its surroundings must look like a setting.
#include "redact/lines.hpp"
#include "redact/rules/assignment.hpp"
#include "redact/shapes.hpp"

namespace annals::redact {
namespace {

constexpr std::string_view type_words =
    "str string field type bytes array input mock callable function handler helper manager service "
    "schema config options ref value data text hash hasher encoder validator model observable";

struct Candidate {
  const Scan& scan;
  const Assignment& assignment;
  const Value& value;
  std::string_view name;
  std::string_view text;
  Shape shape;

  [[nodiscard]] bool is_password() const { return assignment.meaning.kind == "password"; }
  [[nodiscard]] bool is_joined_by(Joint joint) const { return assignment.joint == joint; }
};

bool is_identifier_byte(char c) { return is_word_byte(c) || c == '$'; }
bool is_token_byte(char c) { return is_base64url(c) || is_one_of(c, "+/=.:~|%"); }

// Past `a.b`, `a::b`, `a->b` or `a?.b`, with any signs before it.
std::size_t end_of_reference(const Scan& scan, TextRange value) {
  std::size_t at = scan.skip(value.begin, [](char c) { return is_one_of(c, "&*!@:+\\"); }, 2);
  if (!is_identifier_byte(scan.at(at)) || is_digit(scan.at(at))) return value.begin;
  while (at < value.end) {
    const std::size_t member =
        scan.skip_one_of(at, {".#", ".", "::", "->", "?.", "!.", "&.", "\\"});
    if (!is_identifier_byte(scan.at(member)) || (member > at && is_digit(scan.at(member)))) break;
    at = member + 1;
  }
  return std::min(at, value.end);
}

// What follows a value in code, and not in a settings file.
bool is_punctuated(const Candidate& c) {
  const std::size_t next = c.scan.skip_blanks(c.value.span.end);
  if (c.scan.at(next) == ';') return !c.is_joined_by(Joint::equals);
  if (c.scan.at(next) == '}' && is_in_expansion(c.scan, c.assignment.name)) return false;
  if (is_one_of(c.scan.at(next), ",)}]")) return true;
  return !c.is_joined_by(Joint::equals) && is_one_of(c.scan.at(next), "{|=?+");
}

bool is_declared_in_code(const Candidate& c) {
  return c.scan.follows_one_of(
      c.assignment.name.begin,
      {"self.", "this.", "->", "const ", "let ", "var ", "auto ", "val ", "mut ", "type ", "def ",
       ":param ", "@param ", "#define ", " define ", "$", "@"});
}

// From a line's start to its end, as in YAML, INI and .properties files.
bool fills_line(const Candidate& c) {
  if (!is_rest_of_line_empty(c.scan, c.value.span.end)) return false;
  const std::size_t key = c.scan.skip_back(c.assignment.name.begin, is_dotted_name_byte);
  return line_starting_at(c.scan, c.scan.skip_escape_tail(key)).has_value();
}

// As in .env files, query strings and connection strings, which hold no variables.
bool is_setting(const Candidate& c) {
  if (c.is_joined_by(Joint::markup) || c.is_joined_by(Joint::flag)) return true;
  if (!c.is_joined_by(Joint::equals)) return false;
  if (is_in_expansion(c.scan, c.assignment.name)) return true;
  if (is_shouted(c.name)) return !is_punctuated(c) || c.shape != Shape::words;
  return !c.value.is_quoted && is_one_of(c.scan.at(c.assignment.name.begin - 1), "?&;");
}

// "access_token", "x-api-key", "ResetPassword": the name of a field, a header or a route.
bool names_a_secret(const Candidate& c) {
  constexpr std::string_view made_up =
      "my super very top test dev fake dummy mock change changeme local strong";
  if (has_word(c.text, made_up)) return false;
  return has_secret_noun(c.text) || contains(to_lower(c.name), to_lower(c.text));
}

// A string is taken for a name only if it says little that its own name does not.
bool repeats_name(const Candidate& c) {
  const std::string name = to_lower(c.name);
  std::size_t shared = 0;
  std::size_t others = 0;
  std::string_view rest = c.text;
  for (auto word = take_last_word(rest); !word.empty(); word = take_last_word(rest)) {
    const bool is_shared = contains(name, to_lower(word)) || is_secret_noun(word);
    if (is_shared) ++shared;
    if (!is_shared && !is_listed(word, "x api access id current new reset change user")) ++others;
  }
  return shared > 0 && names_a_secret(c) && (others == 0 || shared > others || is_upper(c.text[0]));
}

bool is_one_lower_case_word(std::string_view text) { return std::ranges::all_of(text, is_lower); }

// Flags take secrets of any length, but are also written about: "--password is required".
bool is_flag_secret(const Candidate& c) {
  if (c.text.front() == '-' || is_prose_word(c.text) || contains(c.text, "src=")) return false;
  if (c.shape == Shape::text) return c.value.is_quoted && is_passphrase(c.text);
  if (c.shape != Shape::words) return c.is_password() || c.text.size() >= 6;
  if (is_constant_or_error_code(c.text) || !std::ranges::all_of(c.text, is_base64url)) return false;
  const bool is_plainly_given = c.value.is_quoted || c.scan.at(c.assignment.name.end) == '=';
  // A word with more words after it is part of a sentence or of a help text.
  const std::size_t next = c.scan.skip_blanks(c.value.read_to);
  if (!is_plainly_given && is_alpha(c.scan.at(next))) {
    const TextRange word{next, c.scan.skip(next, is_alpha, 16)};
    if (!c.is_password() || next > c.value.read_to + 1 || is_prose_word(c.scan.view(word))) {
      return false;
    }
  }
  return c.is_password() || (c.text.size() >= 8 && !names_a_secret(c));
}

// Where the name or the joint leaves doubt, the value must leave none.
bool is_evident_secret(const Candidate& c) {
  if (!c.value.is_quoted && is_expression(c.scan, c.value.span)) return false;
  if (!c.is_password()) {
    return c.shape == Shape::generated && c.text.size() >= 10 && !is_uuid(c.text) &&
           has_letter_and_digit(c.text) && std::ranges::all_of(c.text, is_token_byte);
  }
  if (c.shape < Shape::mixed || c.text.size() < 6 || !has_letter_and_digit(c.text)) return false;
  if (is_constant_or_error_code(c.text)) return false;
  // PSK-AES128-CCM8, reset-password-v10
  if (contains(c.text, "-") && has_secret_noun(c.text)) return false;
  return c.shape == Shape::generated || c.text.find_first_of("(=/[_.:<") == std::string_view::npos;
}

bool are_quoted_words_secret(const Candidate& c) {
  if (c.text.size() < (c.is_password() ? 3 : 8) || is_prose_word(c.text)) return false;
  if (is_constant_or_error_code(c.text) && contains(c.text, "_")) return false;
  // Pieces of a longer string, selectors and rules of validation.
  if (!is_alpha(c.text.front()) || !is_alnum(c.text.back())) return false;
  if (c.text.find_first_of("|:=/\\<>()[],") != std::string_view::npos) return false;
  // api.organization: a scope, or the key of a setting or a translation.
  if (contains(c.text, ".") && !c.is_password() && !is_setting(c)) return false;
  if (c.assignment.meaning.is_ambiguous) {
    if (c.is_joined_by(Joint::compared)) return false;
    if (is_setting(c) && !c.name.ends_with("_KEY")) return true;
    return same_letters(c.name, "token") && is_one_lower_case_word(c.text);
  }
  return is_setting(c) || !repeats_name(c);
}

// A line of YAML or INI, unless it declares a field or assigns a variable.
bool are_words_on_own_line_secret(const Candidate& c) {
  if (c.is_joined_by(Joint::colon) && is_shouted(c.name)) return true;
  // Types start with a capital, and variables of several words have no dashes.
  const bool is_dashed = contains(c.text, "-") && is_lower(c.text.front());
  if (is_dashed || is_one_lower_case_word(c.text)) {
    return !names_a_secret(c) && (c.is_joined_by(Joint::colon) || c.text.size() >= 8);
  }
  return c.is_password() && c.is_joined_by(Joint::colon) && !contains(c.text, "_") &&
         !names_a_secret(c) && !has_word(c.text, type_words);
}

bool are_bare_words_secret(const Candidate& c) {
  if (c.text.size() < (c.is_password() ? 4 : 8) || is_prose_word(c.text)) return false;
  if (!is_alpha(c.text.front()) || !is_alnum(c.text.back())) return false;
  if (is_constant_or_error_code(c.text) && (contains(c.text, "_") || !is_setting(c))) return false;
  if (c.assignment.meaning.is_ambiguous && (!is_shouted(c.name) || c.name.ends_with("_KEY"))) {
    return false;
  }
  if (is_setting(c)) return !c.is_joined_by(Joint::markup) || !is_upper(c.text.front());
  if (is_punctuated(c) || is_declared_in_code(c)) return false;
  if (c.is_joined_by(Joint::field)) return !names_a_secret(c);
  if (c.is_joined_by(Joint::equals)) {
    // `password=other_password` is a keyword argument, and `password=blueotter` a setting.
    if (c.text == c.name || contains(c.text, "_")) return false;
    return fills_line(c) || (!is_compound(c.text) && !names_a_secret(c));
  }
  return fills_line(c) && are_words_on_own_line_secret(c);
}

// `password2`, `userToken1`, `PASS_16`.
bool is_numbered_variable(std::string_view text) {
  return std::ranges::all_of(text, is_identifier_byte) && !is_digit(text.front()) &&
         std::ranges::count_if(text, is_digit) <= 2 && has_secret_noun(text);
}

bool is_bare_mixture_secret(const Candidate& c) {
  if (is_setting(c)) return true;
  const bool is_identifier =
      std::ranges::all_of(c.text, is_identifier_byte) && !is_digit(c.text.front());
  const bool may_be_code = is_identifier || contains(c.text, "_");
  if (may_be_code && is_declared_in_code(c) && !c.is_joined_by(Joint::equals)) return false;
  const bool is_in_code = is_punctuated(c) || c.is_joined_by(Joint::spaced);
  if (is_in_code && is_numbered_variable(c.text)) return false;
  if (c.shape == Shape::generated && !(is_identifier && contains(c.text, "_"))) {
    return c.is_password() || std::ranges::all_of(c.text, is_token_byte) || fills_line(c);
  }
  if (is_constant_or_error_code(c.text)) return c.is_password() && !is_in_code && fills_line(c);
  if (is_punctuated(c) && c.shape != Shape::generated) {
    return c.is_password() && c.text.size() >= 6 && !contains(c.text, "_") && is_alnum(c.text[0]);
  }
  if (c.is_password()) return c.text.size() >= 6 || fills_line(c);
  if (!std::ranges::all_of(c.text, is_token_byte)) return fills_line(c) && !is_in_code;
  return c.text.size() >= 8 || (!c.assignment.meaning.is_ambiguous && !is_in_code);
}

bool is_quoted_mixture_secret(const Candidate& c) {
  if (c.shape == Shape::generated || c.is_password() || is_setting(c)) return true;
  if (is_constant_or_error_code(c.text)) return false;
  if (!c.assignment.meaning.is_ambiguous) return true;
  if (same_letters(c.name, "token") && has_letter_and_digit(c.text)) return true;
  return c.text.size() >= 8 && c.text.find_first_of("./:([<") == std::string_view::npos;
}

bool is_number_secret(const Candidate& c) {
  if (!c.is_password()) return c.text.size() >= 8 && (c.value.is_quoted || is_setting(c));
  if (c.text.size() < 4) return false;
  if (c.value.is_quoted || is_setting(c)) return true;
  return c.text.size() >= 6 ? !is_declared_in_code(c) : !is_punctuated(c) && fills_line(c);
}

// A setting may hold dots, but not a call or a member that is named after the secret.
bool is_code(const Candidate& c) {
  if (c.value.is_quoted) return false;
  // KEY=n++
  if (c.text.ends_with("++") && c.text.size() <= 4) return true;
  // token: options2.token
  const std::size_t dot = c.text.rfind('.');
  if (dot != std::string_view::npos && c.text.substr(dot + 1) == c.name && !is_setting(c))
    return true;
  if (!is_expression(c.scan, c.value.span)) return false;
  if (c.text.find_first_of("([{") != std::string_view::npos || contains(c.text, "env."))
    return true;
  if (is_setting(c) && !is_punctuated(c)) return false;
  return c.shape < Shape::mixed || c.is_joined_by(Joint::spaced) || has_secret_noun(c.text) ||
         !fills_line(c);
}

// "form.login.password": "Contrasinal", and password: "label.password".
bool is_translation(const Candidate& c) {
  if (!c.value.is_quoted || c.shape > Shape::words) return false;
  const auto is_message_key = [](std::string_view key) {
    return contains(key, ".") &&
           is_listed(key.substr(0, key.find('.')),
                     "form label labels menu page error errors message messages button");
  };
  const TextRange key{c.scan.skip_back(c.assignment.name.begin, is_dotted_name_byte),
                      c.assignment.name.end};
  // A label starts with a capital.
  const bool is_quoted_key = is_quote_or_escape(c.scan.at(key.end));
  return is_message_key(c.text) ||
         (is_quoted_key && !is_lower(c.text.front()) && is_message_key(c.scan.view(key)));
}

// Values with a secret's name that are made to be shown: a handshake's nonce, a badge's address,
// and the class of token in a highlighter's rule.
bool is_shown_by_design(const Candidate& c) {
  if (c.scan.follows(c.assignment.name.end, "Sec-WebSocket-Key")) return true;
  if (c.name != "token") return false;
  const std::size_t name = c.assignment.name.begin;
  return c.scan.follows(name, "/badge.svg?") ||
         (c.shape == Shape::words &&
          contains(c.scan.view({name - std::min(name, lookaround), name}), "regex:"));
}

}  // namespace

bool is_expression(const Scan& scan, TextRange value) {
  const std::string_view text = scan.view(value);
  if (text.empty()) return false;
  const bool is_random = is_scrambled(text);
  const bool has_password_symbols = text.find_first_of("@#%^~", 1) != std::string_view::npos;
  if (is_random && has_password_symbols) return false;
  if (is_one_of(text.front(), "([{<") || text == "!0" || text == "!1") return !is_random;
  const std::size_t end = end_of_reference(scan, value);
  const std::string_view reference = scan.view({value.begin, end});
  const bool is_member = !std::ranges::all_of(reference, is_identifier_byte);
  const bool is_qualified =
      contains(reference, ".") || contains(reference, "_") || contains(reference, "::");
  if (is_qualified && scan.at(end) == '(' && !is_random) return true;
  if (reference.empty() || shape_of(reference) == Shape::generated) return false;

  const std::size_t bracket = scan.skip_one_of(end, {"!", "?.", "?", "::"});
  const std::size_t pair = std::string_view("([<{").find(scan.at(bracket));
  if (pair != std::string_view::npos) {
    // Unlike Pass(w0rd and a[1]b, which are passwords.
    const std::string_view rest = scan.view({bracket, std::max(bracket, value.end)});
    const std::size_t close = rest.rfind(std::string_view(")]>}")[pair]);
    if (close != std::string_view::npos &&
        (close + 1 == rest.size() || !is_alnum(rest[close + 1]))) {
      return true;
    }
    return shape_of(reference) < Shape::mixed && !is_random &&
           (!has_letter_and_digit(rest) || !is_rest_of_line_empty(scan, value.end));
  }
  if (end == value.end) return is_member && (is_alpha(text[0]) || !has_letter_and_digit(text));
  // Minified code, and types such as String!) and Foo|Bar.
  return is_one_of(scan.at(bracket), ",;)|=&") && !is_random &&
         shape_of(reference) < Shape::mixed && !is_digit(scan.at(bracket + 1));
}

bool is_secret(const Scan& scan, const Assignment& assignment, const Value& value) {
  std::string_view text = scan.view(value.span);
  for (const std::string_view scheme : {"Bearer ", "Basic ", "token "}) {
    if (text.starts_with(scheme)) text.remove_prefix(scheme.size());
  }
  const Candidate c{.scan = scan,
                    .assignment = assignment,
                    .value = value,
                    .name = scan.view(assignment.name),
                    .text = text,
                    .shape = shape_of(text)};
  if (c.shape == Shape::harmless || is_translation(c) || is_shown_by_design(c)) return false;
  // The sign was the padding of base64 that happens to end like a name.
  if (!value.is_quoted && text.front() == ',') return false;
  if (assignment.meaning.secrecy != Secrecy::certain) return is_evident_secret(c);
  if (c.is_joined_by(Joint::flag)) return is_flag_secret(c);
  if (is_code(c)) return false;
  switch (c.shape) {
    case Shape::text:
      if (!contains(text, " ")) return c.is_password() && c.is_joined_by(Joint::equals);
      return (c.is_password() || assignment.meaning.kind == "secret") &&
             !assignment.meaning.is_ambiguous && is_passphrase(text);
    case Shape::words:
      return value.is_quoted ? are_quoted_words_secret(c) : are_bare_words_secret(c);
    case Shape::number:
      return is_number_secret(c);
    default:
      if (text.size() < (c.is_password() || is_setting(c) ? 3 : 6)) return false;
      if (!value.is_quoted) return is_bare_mixture_secret(c);
      return is_quoted_mixture_secret(c);
  }
}

}  // namespace annals::redact
