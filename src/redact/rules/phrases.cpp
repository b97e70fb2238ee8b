// Secrets in sentences: "the password for staging is …" in several languages.
#include "redact/lines.hpp"
#include "redact/rules/assignment.hpp"
#include "redact/rules/rules.hpp"
#include "redact/shapes.hpp"

namespace annals::redact {
namespace {

using namespace std::string_view_literals;

// Between the noun and its value, as in "password for the staging database: …".
constexpr int most_words_between = 6;

// Past what announces a value, if that is at `at`: a colon, "is", "to", or their like.
std::size_t skip_announcement(const Scan& scan, std::size_t at) {
  const std::size_t verb =
      scan.skip_one_of(at, {" is", " was", " to", " ist", " lautet", " est", " es", " é", " è",
                            " är", " jest", " это", " будет", " -", " —", " –", "は", "는", "은"});
  if (verb > at && (is_one_of(scan.at(verb), " :") || !is_ascii(scan.at(at)))) {
    return scan.skip_blanks(scan.skip_one_of(verb, {":", " now "}));
  }
  const std::size_t sign = scan.skip_one_of(at, {": ", " : ", " = ", "："});
  return sign > at ? scan.skip_blanks(sign) : at;
}

// With nothing but a sentence around it, only a value that looks like a secret counts.
bool claim_spoken_secret(Scan& scan, std::size_t begin, std::string_view kind = "password") {
  const Value value = read_value(scan, begin);
  const Assignment assignment{.name = {begin, begin},
                              .meaning = {.secrecy = Secrecy::possible, .kind = kind},
                              .joint = Joint::loose,
                              .value_begin = begin};
  if (!is_secret(scan, assignment, value)) return false;
  scan.add(value.span, kind);
  return true;
}

std::string_view kind_of_english_noun(std::string_view noun) {
  if (same_letters(noun, "api key")) return "key";
  return is_listed(noun, "password token secret") ? meaning_of_name(noun).kind : "";
}

}  // namespace

std::size_t find_chinese_phrase(Scan& scan, Trigger trigger) {
  const std::size_t closed = scan.skip(trigger.end, is_quote_or_escape, 2);
  const std::size_t begin = skip_chinese_joint(scan, scan.at(closed) == ':' ? closed : trigger.end);
  const auto quoted = read_quoted(scan, begin);
  const Value value = quoted ? *quoted : read_bare(scan, begin);
  const std::string_view text = scan.view(value.span);
  if (text.empty() || !is_ascii(text.front())) return trigger.end;
  // Without "is" or a colon, a word after "password" is more often the name of something.
  const bool is_introduced = !trim(scan.view({trigger.end, begin})).empty();
  const bool is_likely = std::ranges::any_of(text, is_digit)
                             ? text.size() >= (is_introduced ? 6 : 8)
                             : is_introduced && text.size() >= 8;
  if (is_likely && shape_of(text) != Shape::harmless) scan.add(value.span, "password");
  return value.span.end;
}

std::size_t find_spoken_secret(Scan& scan, Trigger trigger) {
  const auto is_phrase_byte = [](char c) {
    return is_base64url(c) || !is_ascii(c) || is_one_of(c, "@.'");
  };
  if (is_word_byte(scan.at(trigger.end))) return trigger.end;
  // In English, another noun after "password" makes it an adjective: "password hash: …".
  const std::string_view english_kind =
      kind_of_english_noun(scan.view({trigger.begin, trigger.end}));
  const bool is_english = !english_kind.empty();
  const auto links = {" for "sv, " of "sv, " on "sv,  " to "sv,
                      " was "sv, " is "sv, " has "sv, " changed "sv};
  if (is_english && scan.skip_one_of(trigger.end, links) == trigger.end) return trigger.end;
  std::size_t at = trigger.end;
  if (!is_english) {
    // As a name in a file: passwort=…, "senha": "…".
    const std::size_t sign = scan.skip(at, is_quote_or_escape, 4);
    if (is_one_of(scan.at(sign), "=: ")) claim_spoken_secret(scan, scan.skip_blanks(sign + 1));
  }
  for (int words = 0; words <= most_words_between; ++words) {
    const std::size_t value = skip_announcement(scan, at);
    if (value > at && (claim_spoken_secret(scan, value, is_english ? english_kind : "password") ||
                       scan.at(at) == ':'))
      break;
    const std::size_t word = scan.at(at) == ' ' ? at + 1 : at;
    at = scan.skip(word, is_phrase_byte, 48);
    if (at == word || scan.at(at - 1) == '.') break;
  }
  return trigger.end;
}

// "login: ada / …"
std::size_t find_spoken_login(Scan& scan, Trigger trigger) {
  std::size_t user = scan.skip_one_of(trigger.end, {" are ", " with ", " as ", " using "});
  if (user == trigger.end) user = skip_announcement(scan, trigger.end);
  if (user == trigger.end) return trigger.end;
  const auto is_user_byte = [](char c) { return is_base64url(c) || is_one_of(c, "@.`"); };
  const std::size_t slash = scan.skip(user, is_user_byte, 48);
  if (scan.has(slash, " / ")) claim_spoken_secret(scan, slash + 3);
  return trigger.end;
}

// The 12 to 24 words from which a wallet's keys are made.
std::size_t find_seed_phrase(Scan& scan, Trigger trigger) {
  const auto is_joint = [](char c) { return is_one_of(c, " \"'`\\:=("); };
  TextRange phrase{.begin = scan.skip(trigger.end, is_joint, 8)};
  std::size_t words = 0;
  for (std::size_t at = phrase.begin; words < 24; at = phrase.end + 1) {
    const std::size_t end = scan.skip(at, is_lower, 9);
    // The list of such words has none that is shorter or longer, and no "the".
    if (end - at < 3 || end - at > 8 || is_listed(scan.view({at, end}), "the and for are")) break;
    phrase.end = end;
    ++words;
    if (scan.at(end) != ' ') break;
  }
  if (words >= 12 && words % 3 == 0) scan.add(phrase, "seed-phrase");
  return trigger.end;
}

}  // namespace annals::redact
