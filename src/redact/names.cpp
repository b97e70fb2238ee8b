#include "redact/names.hpp"

#include <array>

#include "redact/scan.hpp"

namespace annals::redact {
namespace {

struct Noun {
  std::string_view word;
  std::string_view kind;
  // The noun is also known at the end of a longer word, as in PGPASSWORD.
  bool may_be_joined = false;
  // Before the noun, these make a secret certain. Empty: it is certain alone.
  std::string_view telling_qualifiers;
};

constexpr std::string_view key_qualifiers =
    "api secret access private priv signing encryption master license licence auth app account "
    "client subscription service shared deploy admin jwt hmac aes crypto consumer application "
    "webhook role preshared unseal";
constexpr std::string_view pass_qualifiers =
    "db database user admin root smtp mail email ftp ssh redis mysql pg proxy auth store key my "
    "require rabbitmq mongo postgres sudo become vault wifi login ldap";

constexpr bool joinable = true;

constexpr auto secret_nouns = std::to_array<Noun>({
    {"password", "password", joinable},
    {"passwd", "password", joinable},
    {"passphrase", "password", joinable},
    {"passcode", "password"},
    {"pwd", "password", joinable},
    {"bindpw", "password"},
    {"rootpw", "password"},
    {"pw", "password"},
    {"psk", "password"},
    {"pass", "password", !joinable, pass_qualifiers},
    {"secret", "secret", joinable},
    {"credential", "secret"},
    {"credentials", "secret"},
    {"creds", "secret"},
    {"auth", "secret", !joinable, "basic http proxy redis rediscli master"},
    {"token", "token", joinable},
    {"key", "key", !joinable, key_qualifiers},
    {"keys", "key", !joinable, "api secret"},
});

// Before "token", these rule out a lexer's.
constexpr std::string_view token_qualifiers =
    "access auth api bearer refresh id session bot oauth secret private personal admin deploy "
    "github gh gitlab npm slack vault service security app user client";

// Before a noun, these make it something else.
constexpr std::string_view harmless_qualifiers =
    "primary foreign public pub publishable cache sort partition idempotency unique map hash row "
    "object group lookup index routing dedupe message hot shortcut query "
    "max min num per first last next prev previous page continuation cancel cancellation "
    "eos bos pad unk sep cls mask start end stop no ask prompt has is use show skip hide "
    "forgot invalid unexpected expected missing unknown err error design progress";

// After a noun, these say that the value is about the secret.
constexpr std::string_view harmless_endings =
    "file files filename path dir folder url uri endpoint name names id ids arn ref type kind "
    "count limit budget usage length len size index field label header prefix pattern regex "
    "policy expiry expires expiration at time timeout ttl ms seconds env var stdin command cmd "
    "helper provider method mode format version algorithm error message hint fingerprint address "
    "sha hash digest sock source title description placeholder max min flag param attr class "
    "schema strength required bits bytes offset characters chars charset alphabet";

// After a noun, these change nothing.
constexpr std::string_view neutral_endings =
    "value val str string text plain raw base b hex prod production dev staging test live old new "
    "confirm confirmation data";

bool ends_with_letters(std::string_view word, std::string_view ending) {
  return word.size() >= ending.size() &&
         same_letters(word.substr(word.size() - ending.size()), ending);
}

// `rest` is the part of the name before `word`.
NameMeaning meaning_of_word(std::string_view word, std::string_view rest) {
  for (const Noun& noun : secret_nouns) {
    if (!ends_with_letters(word, noun.word)) continue;
    const std::string_view joined = word.substr(0, word.size() - noun.word.size());
    const std::string_view qualifier = joined.empty() ? take_last_word(rest) : joined;
    if (is_listed(qualifier, noun.telling_qualifiers)) return {Secrecy::certain, noun.kind};
    if (!joined.empty() && !noun.may_be_joined) return {};
    if (is_listed(qualifier, harmless_qualifiers)) {
      // CACHE_PASSWORD is a password, though a CACHE_KEY is no key.
      const bool may_be_secret = noun.may_be_joined && noun.kind != "token";
      return may_be_secret ? NameMeaning{Secrecy::possible, noun.kind} : NameMeaning{};
    }
    // A .NET assembly's PublicKeyToken.
    if (same_letters(qualifier, "key") && same_letters(take_last_word(rest), "public")) return {};
    const bool is_shouted_pass =
        noun.word == "pass" && !qualifier.empty() && std::ranges::all_of(word, is_upper);
    const bool is_certain = noun.telling_qualifiers.empty() || is_shouted_pass;
    const bool is_ambiguous = !is_certain || noun.word.starts_with("cred") ||
                              (noun.kind == "token" && !is_listed(qualifier, token_qualifiers));
    return {is_certain ? Secrecy::certain : Secrecy::possible, noun.kind, is_ambiguous};
  }
  return {};
}

}  // namespace

bool is_secret_noun(std::string_view word) {
  if (word.size() > 3 && to_lower(word.back()) == 's' && to_lower(word[word.size() - 2]) != 's') {
    word.remove_suffix(1);
  }
  return is_listed(
      word,
      "password passwd passphrase passcode pwd pw psk pass secret credential cred auth "
      "token key apikey pubkey privkey passwort kennwort senha wachtwoord passord adgangskode "
      "salasana heslo parola parool lozinka geslo contrasenya sandi passe contrasinal parol");
}

bool is_public_field(std::string_view name) {
  return is_listed(take_last_word(name),
                   "user username name host hostname port database db region env environment "
                   "namespace email type provider ttl crt");
}

std::string_view take_last_word(std::string_view& name) {
  while (!name.empty() && !is_alpha(name.back())) name.remove_suffix(1);
  std::size_t begin = name.size();
  while (begin > 0 && is_lower(name[begin - 1])) --begin;
  if (begin == name.size()) {
    while (begin > 0 && is_upper(name[begin - 1])) --begin;
  } else if (begin > 0 && is_upper(name[begin - 1])) {
    --begin;
  }
  const std::string_view word = name.substr(begin);
  name = name.substr(0, begin);
  return word;
}

NameMeaning meaning_of_name(std::string_view name) {
  bool ends_in_noun = true;
  for (auto word = take_last_word(name); !word.empty(); word = take_last_word(name)) {
    const NameMeaning meaning = meaning_of_word(word, name);
    if (meaning.secrecy != Secrecy::none) {
      if (ends_in_noun) return meaning;
      return meaning.secrecy == Secrecy::certain ? NameMeaning{Secrecy::possible, meaning.kind}
                                                 : NameMeaning{};
    }
    if (is_listed(word, harmless_endings)) return {};
    ends_in_noun = ends_in_noun && is_listed(word, neutral_endings);
  }
  return {};
}

}  // namespace annals::redact
