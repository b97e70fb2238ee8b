// Which names are those of secrets, in any naming style.
#pragma once

#include <cstdint>
#include <string_view>

namespace annals::redact {

enum class Secrecy : std::uint8_t {
  none,      // tokenizer, max_tokens, password_file, primary_key
  possible,  // STRIPE_KEY, token_for_ci: it depends on how the value looks.
  certain,   // DB_PASSWORD, apiKey, client-secret
};

struct NameMeaning {
  Secrecy secrecy = Secrecy::none;
  std::string_view kind;  // "password", "secret", "token" or "key".
  // A lexer has tokens too, and a map has keys: under such a name, plain words are no secret.
  bool is_ambiguous = false;
};

[[nodiscard]] NameMeaning meaning_of_name(std::string_view name);

// "password", "token" and the like, and "password" in other languages.
[[nodiscard]] bool is_secret_noun(std::string_view word);

// Among secrets, as in a vault: the name of a user, a host, a certificate or the like.
[[nodiscard]] bool is_public_field(std::string_view name);

// Removes the last word from `name` and returns it. Digits and punctuation only part words.
std::string_view take_last_word(std::string_view& name);

}  // namespace annals::redact
