#include "history/index/words.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "base/text.hpp"

namespace annals::history {
namespace {

enum class Role : std::uint8_t { separator, letter, ideograph, escape, undecided };

constexpr std::array<Role, 256> byte_roles = [] {
  std::array<Role, 256> roles{};
  for (std::size_t byte = 0; byte < roles.size(); ++byte) {
    const auto c = static_cast<char>(byte);
    if (is_alnum(c) || c == '_') roles.at(byte) = Role::letter;
    if (!is_ascii(c)) roles.at(byte) = Role::undecided;
  }
  roles['\x1B'] = Role::escape;
  return roles;
}();

Role role_of_byte(char c) { return byte_roles[static_cast<unsigned char>(c)]; }

bool is_unspaced_script(char32_t code) {
  static constexpr std::array<std::pair<char32_t, char32_t>, 7> ranges{{
      {0x3400, 0x9FFF},    // Han
      {0x3040, 0x30FF},    // Kana
      {0xAC00, 0xD7AF},    // Hangul
      {0x0E00, 0x0EFF},    // Thai, Lao
      {0xF900, 0xFAFF},    // Han, compatibility forms
      {0xFF66, 0xFF9F},    // Half-width kana
      {0x20000, 0x3FFFF},  // Han, rare
  }};
  return std::ranges::any_of(
      ranges, [code](const auto& range) { return code >= range.first && code <= range.second; });
}

Role role_of_character(char32_t code) {
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(code));
  // Letters, marks and digits are neighbours in this enumeration.
  if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_NL) return Role::separator;
  const bool is_variation_selector = code >= 0xFE00 && code <= 0xFE0F;
  if (is_variation_selector) return Role::separator;
  return is_unspaced_script(code) ? Role::ideograph : Role::letter;
}

std::size_t end_of_colour_code(std::string_view text, std::size_t escape) {
  if (!text.substr(escape + 1).starts_with('[')) return escape + 1;
  const std::size_t last = text.find_first_not_of("0123456789;?", escape + 2);
  return last != std::string_view::npos && is_alpha(text[last]) ? last + 1 : escape + 1;
}

std::size_t end_of_word(std::string_view text, std::size_t at) {
  while (true) {
    while (at < text.size() && role_of_byte(text[at]) == Role::letter) ++at;
    if (at == text.size() || is_ascii(text[at])) return at;
    const Character character = first_character(text.substr(at));
    if (role_of_character(character.code) != Role::letter) return at;
    at += character.bytes;
  }
}

bool starts_part(std::string_view word, std::size_t at) {
  if (!is_upper(word[at])) return false;
  if (!is_upper(word[at - 1]))
    return is_ascii(word[at - 1]) || (at + 1 < word.size() && is_lower(word[at + 1]));
  // The last capital of a run starts the next part (HTTPHeader), but a plural is none (URLs).
  const auto lower_at = [word](std::size_t i) { return i < word.size() && is_lower(word[i]); };
  return lower_at(at + 1) && (word[at + 1] != 's' || lower_at(at + 2));
}

// Letters with a stroke, which Unicode does not take apart.
utf8proc_int32_t without_stroke(utf8proc_int32_t code) {
  constexpr std::u32string_view stroked = U"øłđħı";
  const std::size_t index = stroked.find(static_cast<char32_t>(code));
  return index == std::u32string_view::npos ? code : std::string_view("oldhi")[index];
}

// Marks that writers leave out at will. Those of Indic scripts are vowels, and stay.
bool is_accent(utf8proc_int32_t code) {
  const bool is_mark = utf8proc_category(code) == UTF8PROC_CATEGORY_MN;
  return is_mark && (code < 0x0900 || code >= 0x1AB0);
}

void append_folded(char32_t code, std::string& folded) {
  constexpr auto options = static_cast<utf8proc_option_t>(  // NOLINT(*EnumCastOutOfRange)
      UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD);
  std::array<utf8proc_int32_t, 32> codes{};
  const auto count = utf8proc_decompose_char(static_cast<utf8proc_int32_t>(code), codes.data(),
                                             codes.size(), options, nullptr);
  for (utf8proc_ssize_t i = 0; i < std::min(count, std::ssize(codes)); ++i) {
    const utf8proc_int32_t part = codes.at(static_cast<std::size_t>(i));
    if (is_accent(part)) continue;
    std::array<utf8proc_uint8_t, 4> bytes{};
    const auto size = utf8proc_encode_char(without_stroke(part), bytes.data());
    folded.append(bytes.begin(), bytes.begin() + size);
  }
}

}  // namespace

std::optional<Word> next_word(std::string_view text, std::size_t from) {
  for (std::size_t at = from; at < text.size();) {
    Role role = role_of_byte(text[at]);
    std::size_t next = at + 1;
    if (role == Role::undecided) {
      const Character character = first_character(text.substr(at));
      role = role_of_character(character.code);
      next = at + character.bytes;
    }
    if (role == Role::letter) return Word{{at, end_of_word(text, next)}, false};
    if (role == Role::ideograph) return Word{{at, next}, true};
    at = role == Role::escape ? end_of_colour_code(text, at) : next;
  }
  return std::nullopt;
}

void split_identifier(std::string_view word, std::vector<TextRange>& parts) {
  parts.clear();
  std::size_t begin = 0;
  for (std::size_t at = 0; at <= word.size(); ++at) {
    const bool is_gap = at == word.size() || word[at] == '_';
    if (!is_gap && (at == begin || !starts_part(word, at))) continue;
    if (at > begin) parts.push_back({begin, at});
    begin = is_gap ? at + 1 : at;
  }
}

std::string fold(std::string_view text) {
  std::string folded;
  folded.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    if (is_ascii(text[at])) {
      folded += to_lower(text[at++]);
      continue;
    }
    const Character character = first_character(text.substr(at));
    if (is_unspaced_script(character.code)) {
      folded += text.substr(at, character.bytes);  // Their marks make other letters, not accents.
    } else {
      append_folded(character.code, folded);
    }
    at += character.bytes;
  }
  return folded;
}

}  // namespace annals::history
