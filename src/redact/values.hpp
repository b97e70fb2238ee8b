// Where a value ends, and whether it only stands for a secret.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "redact/scan.hpp"

namespace annals::redact {

struct Value {
  TextRange span;  // Without its quotes.
  bool is_quoted = false;
  std::size_t read_to = 0;
};

[[nodiscard]] bool opens_string(const Scan& scan, std::size_t offset);

// The length of the '\'' or '"'"' by which a shell's string holds an apostrophe, also within JSON.
// Zero if none is there.
[[nodiscard]] std::size_t apostrophe_bytes(const Scan& scan, std::size_t offset);

// The string that opens at `offset`. Its quotes may be escaped, tripled or follow a prefix such
// as b or r. An unclosed one runs to the end of the line.
[[nodiscard]] std::optional<Value> read_quoted(const Scan& scan, std::size_t offset);

// The unquoted value at `offset`, without the punctuation after it. It also ends at any of
// `separators`.
[[nodiscard]] Value read_bare(const Scan& scan, std::size_t offset,
                              std::string_view separators = {},
                              std::size_t at_most = std::string_view::npos);

// The string at `offset`, or else the unquoted value there, as far as the lookaround.
[[nodiscard]] Value read_value(const Scan& scan, std::size_t offset);

// Past the signs and words that lead from a Chinese noun to its value: "is", "set to".
[[nodiscard]] std::size_t skip_chinese_joint(const Scan& scan, std::size_t at);

// $VAR, ${VAR}, $(command), {{name}}, {name}, <name>, %VAR%, %s, ****.
[[nodiscard]] bool is_placeholder(std::string_view value);
[[nodiscard]] bool is_path_or_url(std::string_view value);
// A word that follows "password" or "Bearer" in a sentence or a usage line.
[[nodiscard]] bool is_prose_word(std::string_view word);
[[nodiscard]] bool has_letter_and_digit(std::string_view value);

// What `encoded` is the base64 of, if that is printable ASCII.
[[nodiscard]] std::optional<std::string> decode_printable(std::string_view encoded);

}  // namespace annals::redact
