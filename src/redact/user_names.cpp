#include "redact/user_names.hpp"

#include "redact/home_paths.hpp"
#include "redact/scan.hpp"

namespace annals::redact {
namespace {

constexpr std::size_t shortest_user_name = 2;
constexpr std::string_view impersonal_names =
    "user users username name me my you your yourname root admin administrator guest default "
    "public "
    "shared all ubuntu debian ec2-user runner runneradmin vscode codespace gitpod node app dev "
    "developer test testuser example foo bar home work code agent git linuxbrew sandbox project";

// Latin letters with accents are part of a word, but a dash or a quotation mark of Unicode is not.
bool is_in_word(std::string_view text, std::size_t at) {
  if (at >= text.size()) return false;
  if (is_ascii(text[at])) return is_alnum(text[at]);
  const auto lead = static_cast<unsigned char>(text[character_start(text, at)]);
  return lead > 0xC2 && lead < 0xE0;
}

// A character of a script without spaces is a word by itself.
std::size_t end_of_word(std::string_view text, std::size_t begin) {
  std::size_t end = begin;
  while (is_in_word(text, end)) ++end;
  return end > begin ? end : begin + first_character(text.substr(begin)).bytes;
}

}  // namespace

void UserNames::add(std::string_view name) {
  const bool is_word = !name.empty() && (is_alpha(name.front()) || !is_ascii(name.front()));
  if (!is_word || name.size() < shortest_user_name || is_listed(name, impersonal_names)) return;
  by_first_word_[to_lower(name.substr(0, end_of_word(name, 0)))].insert(to_lower(name));
}

void UserNames::learn_from(std::string_view text) {
  for (const std::string_view name : home_owners_in(text)) add(name);
}

std::string UserNames::masked(std::string_view text) const {
  if (by_first_word_.empty()) return std::string(text);
  const std::string lower = to_lower(text);
  const std::string_view folded = lower;
  const auto end_of_name = [&](std::size_t begin, std::size_t word_end) -> std::size_t {
    const auto known = by_first_word_.find(folded.substr(begin, word_end - begin));
    if (known == by_first_word_.end()) return 0;
    for (const std::string& name : known->second) {
      const std::size_t end = begin + name.size();
      const bool is_whole = !is_in_word(text, end) || !is_in_word(text, end - 1);
      if (folded.substr(begin).starts_with(name) && is_whole) return end;
    }
    return 0;
  };

  std::string out;
  out.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    std::size_t end = end_of_word(text, at);
    const std::size_t name_end = end_of_name(at, end);
    // A name may follow an escape or a colour without a gap: "\nada", "[32mada".
    if (name_end == 0 && at > 0 && (text[at - 1] == '\\' || is_digit(text[at]))) {
      const std::size_t letter = Scan{text}.skip(at, is_digit);
      if (letter + 1 < end && is_one_of(text[letter], "mnrt")) end = letter + 1;
    }
    out += name_end != 0 ? "[user]" : text.substr(at, end - at);
    at = name_end != 0 ? name_end : end;
  }
  return out;
}

}  // namespace annals::redact
