// Cuts text into words, and identifiers into their parts.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/pattern.hpp"

namespace annals::history {

struct Word {
  TextRange span;
  // One character of a script that is written without spaces. Each is a word of its own.
  bool is_ideograph = false;
};

// The first word at or after `from`: letters, digits and underscores. Colour codes are skipped.
[[nodiscard]] std::optional<Word> next_word(std::string_view text, std::size_t from);

// parseHTTPHeader and parse_http_header have three parts each. `parts` is overwritten.
void split_identifier(std::string_view word, std::vector<TextRange>& parts);

// Without case and accents.
[[nodiscard]] std::string fold(std::string_view text);

}  // namespace annals::history
