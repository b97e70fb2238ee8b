// What a value looks like on its own, whatever name it is given to.
#pragma once

#include <cstdint>
#include <string_view>

namespace annals::redact {

enum class Shape : std::uint8_t {
  harmless,   // A placeholder, path, version, regular expression, keyword or piece of a template.
  text,       // Forgot your password?
  words,      // blueotter, accessToken, Uint8Array, invalid_grant
  number,     // 481516
  mixed,      // hunter2, p@ssword: words with digits or symbols, as people make passwords.
  generated,  // Vk4mzr8Tq2w, 9c41e7b05d2a48f6
};

[[nodiscard]] Shape shape_of(std::string_view value);

// As a password manager makes them: brackets and dots in it are not syntax.
[[nodiscard]] bool is_scrambled(std::string_view value);
// Whether `value`, of the shape `text`, is words chosen as a password and no sentence or label.
[[nodiscard]] bool is_passphrase(std::string_view value);
// ECONNREFUSED, ERR_BAD_TOKEN, TS2304, ORA-01017.
[[nodiscard]] bool is_constant_or_error_code(std::string_view value);
[[nodiscard]] bool is_uuid(std::string_view value);
[[nodiscard]] bool is_shouted(std::string_view name);
// Of several words, as fooBar and foo_bar are.
[[nodiscard]] bool is_compound(std::string_view identifier);
// Whether any word of `text`, in any naming style, is in `list`.
[[nodiscard]] bool has_word(std::string_view text, std::string_view list);
[[nodiscard]] bool has_secret_noun(std::string_view text);

}  // namespace annals::redact
