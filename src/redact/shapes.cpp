#include "redact/shapes.hpp"

#include "redact/names.hpp"
#include "redact/randomness.hpp"
#include "redact/values.hpp"

namespace annals::redact {
namespace {

// What settings and code give to a secret's name when they mean no secret.
constexpr std::string_view keywords =
    "true false yes no on off null nil none undefined nullptr empty unset default auto required "
    "optional redacted hidden masked omitted filtered disabled enabled same-origin include omit "
    "inherit string str text bytes bool boolean int integer number object any unknown never void "
    "function varchar char value input prompt env file stdin read write todo tbd n/a ok error "
    "missing invalid expired valid present set keyword operator identifier variable constant "
    "delimiter comment literal whitespace punctuation attribute property hashed encrypted compat "
    "files string! id!";

// Digits after these words belong to the name of a type or an algorithm.
constexpr std::string_view numbered_terms =
    "uint int float u i f bytes byte base utf sha md ed x p rsa pss aes hs rs es ps pkcs oauth "
    "auth v ec s secp k r curve argon pbkdf blake chacha poly ipv http h tls ssl bip erc web crc "
    "win fido scram vec array hex b mlkem kem";

bool has_digits_of_its_own(std::string_view value) {
  for (std::size_t at = 0; at < value.size(); ++at) {
    if (!is_digit(value[at]) || (at > 0 && is_digit(value[at - 1]))) continue;
    // A bundler's Name$1.
    if (at > 1 && value[at - 1] == '$' && at + 1 == value.size()) continue;
    if (at == 0 || !is_alpha(value[at - 1])) return true;
    std::string_view before = value.substr(0, at);
    const std::string_view term = take_last_word(before);
    const std::string_view rest = value.substr(at);
    const std::string_view number = rest.substr(0, rest.find_first_not_of("0123456789"));
    const bool is_usual = number.size() == 1 ||
                          is_listed(number,
                                    "11 12 13 16 20 32 39 64 128 192 224 256 384 448 509 512 521 "
                                    "768 1024 1305 2048 4096 25519");
    // Not the s of "s3cret".
    const bool is_inside_word =
        term.size() == 1 && number.size() == 1 && rest.size() > 1 && is_lower(rest[1]);
    if (!is_usual || is_inside_word || !is_listed(term, numbered_terms)) return true;
  }
  return false;
}

// ^10.12.3, >=1.0, v2.1.0-beta.1, workspace:*.
bool is_version(std::string_view value) {
  if (value.starts_with("workspace:") || value.starts_with("npm:")) return true;
  const Scan scan{value};
  const std::size_t major = scan.skip(0, [](char c) { return is_one_of(c, "^~<>=v "); }, 3);
  const std::size_t dot = scan.skip(major, is_digit, 4);
  if (dot == major || scan.at(dot) != '.') return false;
  const std::size_t end =
      scan.skip(dot, [](char c) { return is_digit(c) || is_one_of(c, ".x*"); }, 16);
  return end > dot + 1 && (end == value.size() || is_one_of(value[end], "-+, "));
}

// 0x00000040UL, -0x3f879678, 4294967295U, 1_000. A longer hexadecimal number may be a key.
bool is_numeric_literal(std::string_view value) {
  if (value.starts_with('-')) value.remove_prefix(1);
  const bool is_hexadecimal = value.starts_with("0x") || value.starts_with("0X");
  if (is_hexadecimal) value.remove_prefix(2);
  const bool is_plain_number = !is_hexadecimal && std::ranges::all_of(value, is_digit);
  return !is_plain_number && value.size() <= 19 && !value.empty() &&
         (is_hexadecimal || is_digit(value.front())) && std::ranges::all_of(value, [&](char c) {
           return (is_hexadecimal ? is_hex(c) : is_digit(c)) || is_one_of(c, "_ULul");
         });
}

bool is_pattern_or_template(std::string_view value) {
  const auto is_there = [&](std::string_view mark) { return contains(value, mark); };
  const auto sure_marks = {"a-z", "A-Z", "0-9]", "[^",        "\\w",   "\\d",
                           "\\s", "\\S", "\\u",  "required|", "|min:", "|max:"};
  if (std::ranges::any_of(sure_marks, is_there)) return true;
  // A generated password holds any pair of symbols by chance.
  const auto marks = {"(?", "\\b", ".*", ".+", "]+", "]*", "]{",
                      "${", "{{",  "#{", "$(", "%s", "{}", "\\("};
  return std::ranges::any_of(marks, is_there) && !is_scrambled(value);
}

// your-api-key, sk-ant-..., ghp_xxxx.
bool asks_to_be_filled_in(std::string_view value) {
  return value.ends_with("...") || value.ends_with("…") || contains(value, "***") ||
         has_word(value, "your here placeholder redacted xxx xxxx xxxxx xxxxxxxx");
}

bool has_long_hex_run(std::string_view value) {
  std::size_t run = 0;
  for (const char c : value) {
    run = is_hex(c) ? run + 1 : 0;
    if (run == 16) return has_letter_and_digit(value);
  }
  return false;
}

bool is_generated(std::string_view value) {
  if (has_long_hex_run(value) || is_uuid(value) || is_scrambled(value)) return true;
  const auto length = static_cast<long>(value.size());
  if (has_digits_of_its_own(value)) return length >= 8 && randomness(value) >= length;
  if (length < 8 || 2 * randomness(value) < length) return false;
  if (length >= 12 && 2 * randomness(value) >= 3 * length) return true;
  // Letters of both cases at random make words of two or three letters.
  long words = 0;
  for (std::string_view rest = value; !take_last_word(rest).empty();) ++words;
  return std::ranges::all_of(value, is_alpha) && 7 * words >= 2 * length;
}

}  // namespace

Shape shape_of(std::string_view value) {
  // The start says enough, and keeps the time linear.
  value = value.substr(0, 2 * lookaround);
  if (is_placeholder(value) || is_path_or_url(value) || is_listed(value, keywords) ||
      is_version(value) || is_numeric_literal(value) || is_pattern_or_template(value)) {
    return Shape::harmless;
  }
  // AAAAAAAAAAAAAAAA shows how long a key is.
  if (value.size() >= 16 && value.find_first_not_of(value.front()) == std::string_view::npos) {
    return Shape::harmless;
  }
  if (contains(value, " ")) return Shape::text;
  if (std::ranges::all_of(value, is_digit)) return Shape::number;
  // The first characters of a key, as documents show them.
  if (value.size() <= 20 && contains(value, "...")) return Shape::harmless;
  if (is_generated(value)) return Shape::generated;
  if (asks_to_be_filled_in(value)) return Shape::harmless;
  const bool has_digits = has_digits_of_its_own(value);
  if (!std::ranges::all_of(value, is_ascii)) return has_digits ? Shape::mixed : Shape::text;
  if (std::ranges::none_of(value, is_alnum)) return Shape::harmless;
  const bool has_symbols = value.substr(1).find_first_of("!@#%^&*+~") != std::string_view::npos ||
                           (contains(value, "$") && !is_digit(value.back()));
  return has_digits || has_symbols ? Shape::mixed : Shape::words;
}

bool is_scrambled(std::string_view value) {
  const bool is_of_all_kinds =
      std::ranges::any_of(value, is_upper) && std::ranges::any_of(value, is_lower) &&
      (value.find_first_of("@#%^~") != std::string_view::npos || has_digits_of_its_own(value));
  return value.size() >= 10 && is_of_all_kinds &&
         value.find_first_of(",;\"' ") == std::string_view::npos &&
         2 * randomness(value) >= static_cast<long>(value.size());
}

bool is_passphrase(std::string_view value) {
  if (value.size() > lookaround || value.size() < 7 || !is_alnum(value.front())) return false;
  if (!std::ranges::all_of(value, is_ascii) || is_one_of(value.back(), " .:?")) return false;
  if (value.find_first_of("()[]{}<>|=,") != std::string_view::npos) return false;
  std::size_t words = 0;
  std::size_t capitalised = 0;
  std::size_t prose = 0;
  for (const std::string_view word : split(value, ' ')) {
    if (word.empty()) return false;
    if (word.size() >= 6 && has_letter_and_digit(word) && shape_of(word) >= Shape::mixed)
      return true;
    ++words;
    if (is_upper(word.front())) ++capitalised;
    if (is_prose_word(word) || is_listed(word, keywords)) ++prose;
  }
  if (prose > 0 || has_word(value, "password passwords passphrase passwort passe")) return false;
  // A label starts with a capital, and a short one may have a capital on each word.
  return capitalised == 0 || (capitalised == words && words >= 4) || is_digit(value.back());
}

bool is_constant_or_error_code(std::string_view value) {
  if (value.empty() || !is_upper(value.front()) || !is_shouted(value)) return false;
  if (contains(value, "_")) return std::ranges::all_of(value, is_word_byte);
  const Scan scan{value};
  const std::size_t letters = scan.skip(0, is_upper);
  const std::size_t digits = scan.at(letters) == '-' ? letters + 1 : letters;
  return letters == value.size() ||
         (letters <= 4 && scan.skip(digits, is_digit, 5) == value.size());
}

bool is_uuid(std::string_view value) {
  return value.size() == 36 && std::ranges::count(value, '-') == 4 &&
         std::ranges::count_if(value, is_hex) == 32;
}

bool is_shouted(std::string_view name) { return std::ranges::none_of(name, is_lower); }

bool is_compound(std::string_view identifier) {
  take_last_word(identifier);
  return !identifier.empty();
}

bool has_word(std::string_view text, std::string_view list) {
  for (auto word = take_last_word(text); !word.empty(); word = take_last_word(text)) {
    if (is_listed(word, list)) return true;
  }
  return false;
}

bool has_secret_noun(std::string_view text) {
  for (auto word = take_last_word(text); !word.empty(); word = take_last_word(text)) {
    if (is_secret_noun(word)) return true;
  }
  return false;
}

}  // namespace annals::redact
