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
    "developer test testuser example foo bar home work code agent git linuxbrew sandbox project "
    "server config data www web service bot claude codex copilot github gitlab actions noreply";

// Latin letters with accents are part of a word, but a dash or a quotation mark of Unicode is not.
bool is_in_word(std::string_view text, std::size_t at) {
  if (at >= text.size()) return false;
  if (is_ascii(text[at])) return is_alnum(text[at]);
  const auto lead = static_cast<unsigned char>(text[character_start(text, at)]);
  return lead > 0xC2 && lead < 0xE0;
}

// Also between the parts of "adaLovelace".
bool is_word_end(std::string_view text, std::size_t at) {
  return !is_in_word(text, at) || !is_in_word(text, at - 1) ||
         (is_upper(text[at]) && is_lower(text[at - 1]));
}

// The length of the escape that ends at a name without a gap, as in "\nada", "[32mada" and
// "%2Fada".
std::size_t escape_length(std::string_view text, std::size_t at) {
  const Scan scan{text};
  if (scan.at(at) == '%' && is_hex(scan.at(at + 1)) && is_hex(scan.at(at + 2))) return 3;
  if (scan.at(at) == '\\' && is_one_of(scan.at(at + 1), "nrt")) return 2;
  const std::size_t letter = scan.skip(at, is_digit);
  return letter > at && scan.at(letter) == 'm' ? letter + 1 - at : 0;
}

std::string without_addresses(std::string_view text) {
  static const Pattern address(R"([\w.+-]+@[A-Za-z][\w-]*(?:\.[\w-]+)*\.[A-Za-z]{2,}\b)");
  std::string out;
  std::size_t copied = 0;
  for (auto found = contains(text, "@") ? address.find(text) : std::nullopt; found;
       found = address.find(text, found->end)) {
    if (found->in(text).starts_with("git@")) continue;
    out.append(text.substr(copied, found->begin - copied)).append("[email]");
    copied = found->end;
  }
  return out.append(text.substr(copied));
}

// A character of a script without spaces is a word by itself.
std::size_t end_of_word(std::string_view text, std::size_t begin) {
  std::size_t end = begin + first_character(text.substr(begin)).bytes;
  while (end < text.size() && !is_word_end(text, end)) ++end;
  return end;
}

}  // namespace

void UserNames::add(std::string_view name) {
  const bool is_word = !name.empty() && (is_alpha(name.front()) || !is_ascii(name.front()));
  if (!is_word || name.size() < shortest_user_name || is_listed(name, impersonal_names)) return;
  by_first_word_[to_lower(name.substr(0, end_of_word(name, 0)))].insert(to_lower(name));
}

void UserNames::learn_from(std::string_view text) {
  for (const std::string_view name : home_owners_in(text)) {
    // Not a file, as in /home/config.json.
    const bool goes_on = Scan{text}.at(static_cast<std::size_t>(name.end() - text.begin())) == '/';
    if (goes_on || !contains(name, ".")) add(name);
  }
  static const Pattern person(R"((?:Author:|Commit:|-[Bb]y:) +([^<>\n@]{2,60} <[\w.+-]+)@)");
  for (auto found = contains(text, "@") ? person.find_with_group(text, 0) : std::nullopt; found;
       found = person.find_with_group(text, found->whole.end)) {
    const std::string_view names = found->group.in(text);
    if (names.ends_with("<noreply")) continue;  // An agent.
    for (const std::string_view word : split(names, ' ')) {
      if (word.size() > shortest_user_name) add(word.substr(word.starts_with('<') ? 1 : 0));
    }
  }
}

std::string UserNames::masked(std::string_view original) const {
  std::string text = without_addresses(original);
  if (by_first_word_.empty()) return text;
  const std::string lower = to_lower(text);
  const std::string_view folded = lower;
  const auto end_of_name = [&](std::size_t begin, std::size_t word_end) -> std::size_t {
    const auto known = by_first_word_.find(folded.substr(begin, word_end - begin));
    if (known == by_first_word_.end()) return 0;
    for (const std::string& name : known->second) {
      const std::size_t end = begin + name.size();
      if (folded.substr(begin).starts_with(name) && is_word_end(text, end)) return end;
    }
    return 0;
  };

  std::string out;
  out.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t escape = escape_length(text, at);
    // In "DOMAIN\tim", the backslash begins no escape.
    const bool is_escape = escape > 0 && end_of_name(at + 1, end_of_word(text, at + 1)) == 0;
    const std::size_t end = is_escape ? at + escape : end_of_word(text, at);
    const std::size_t name_end = end_of_name(at, end);
    out += name_end != 0 ? "[user]" : std::string_view(text).substr(at, end - at);
    at = name_end != 0 ? name_end : end;
  }
  return out;
}

}  // namespace annals::redact
