// Keys with no prefix that tells them apart. Most have a run of 32 characters or more, so they are
// looked for among the runs.
#include <optional>

#include "redact/names.hpp"
#include "redact/rules/rules.hpp"
#include "redact/shapes.hpp"

namespace annals::redact {
namespace {

std::optional<Finding> key_at(TextRange span, std::string_view kind) {
  return Finding{.span = span, .kind = kind, .evidence = Evidence::likely_format};
}

// Keys of several parts, of which `run` is the last.
std::optional<Finding> read_key_ending_in(const Scan& scan, TextRange run) {
  const char joint = scan.at(run.begin - 1);
  if (!is_one_of(joint, ":|.~")) return std::nullopt;
  const std::size_t length = run.end - run.begin;
  const std::size_t number = scan.skip_back(run.begin - 1, is_digit);
  const std::size_t digits = run.begin - 1 - number;
  if (joint == ':' && digits >= 5 && length == 35 && scan.has(run.begin, "AA")) {
    return key_at({number, run.end}, "telegram-token");
  }
  if (joint == '|' && digits >= 15) return key_at({number, run.end}, "facebook-token");
  const std::size_t word = scan.skip_escape_tail(scan.skip_back(run.begin - 1, is_alnum));
  if (joint == '.' && length == 64 && run.begin - word == 18 && scan.has(word, "pat")) {
    return key_at({word, run.end}, "airtable-token");
  }
  if (scan.follows(run.begin, ".atlasv1.")) {
    return key_at({scan.skip_escape_tail(scan.skip_back(word - 1, is_alnum)), run.end},
                  "terraform-token");
  }
  return std::nullopt;
}

// In one letter case a key looks like a hash, unless its prefix says what it is: acme_sk_….
bool has_telling_prefix(const Scan& scan, TextRange run) {
  const std::size_t body = scan.skip_back(run.end, is_alnum);
  if (run.end - body < 20 || body <= run.begin || !is_one_of(scan.at(body - 1), "_-")) return false;
  const std::string_view prefix = scan.view({run.begin, body});
  const bool is_file_name = scan.at(run.end) == '.' && is_alpha(scan.at(run.end + 1));
  if (prefix.size() > 24 || contains(prefix, "/") || is_file_name) return false;
  if (!is_shouted(prefix) && std::ranges::any_of(prefix, is_upper)) return false;
  const bool is_named = has_word(prefix, "sk pat secret live tok apikey") ||
                        meaning_of_name(prefix).secrecy == Secrecy::certain ||
                        is_listed(prefix, "key- key_ api_");
  return is_named && !has_word(prefix, "pk pub public publishable") &&
         shape_of(scan.view({body, run.end})) == Shape::generated;
}

std::optional<Finding> read_key(const Scan& scan, TextRange run) {
  const std::string_view text = scan.view(run);
  const auto is_all_hex = [](std::string_view part) { return std::ranges::all_of(part, is_hex); };
  if (text.size() == 34 && text.starts_with("SK") && is_all_hex(text.substr(2))) {
    return key_at(run, "twilio-key");
  }
  if (text.size() <= 37 && text.substr(32).starts_with("-us") && is_all_hex(text.substr(0, 32))) {
    return key_at(run, "mailchimp-key");
  }
  if (const auto key = read_key_ending_in(scan, run)) return key;
  if (!has_telling_prefix(scan, run)) return std::nullopt;
  return Finding{.span = run, .kind = "key", .evidence = Evidence::randomness};
}

}  // namespace

void find_unprefixed_key(Scan& scan, TextRange run) {
  if (const auto key = read_key(scan, run)) scan.findings.push_back(*key);
}

// Three characters, a digit, "Q~" and 31 to 34 more.
std::size_t find_azure_secret(Scan& scan, Trigger trigger) {
  const auto is_secret_byte = [](char c) { return is_base64url(c) || c == '~' || c == '.'; };
  const std::size_t end = scan.skip(trigger.end, is_secret_byte, 40);
  if (trigger.begin >= 3 && end - trigger.end >= 31 && end - trigger.end <= 35) {
    scan.add({trigger.begin - 3, end}, "azure-secret", Evidence::likely_format);
  }
  return trigger.end;
}

// "s." and 24 characters, which only their randomness tells from a member of a variable `s`.
std::size_t find_old_vault_token(Scan& scan, Trigger trigger) {
  constexpr std::size_t length = 24;
  const std::size_t end = scan.skip(trigger.end, is_word_byte, length + 1);
  const std::string_view body = scan.view({trigger.end, end});
  if (body.size() == length && scan.at(end) != '(' && !contains(body, "_") &&
      shape_of(body) == Shape::generated) {
    scan.add({trigger.begin + 1, end}, "vault-token", Evidence::likely_format);
  }
  return trigger.end;
}

}  // namespace annals::redact
