// Tells generated strings from those that people write. Entropy cannot: a long identifier has as
// many bits a character as a key.
#pragma once

#include <string_view>

namespace annals::redact {

// How much likelier `text` is to be random than to be words and numbers, in half bits.
// Only neighbouring letters and digits count.
[[nodiscard]] long randomness(std::string_view text);

[[nodiscard]] inline bool is_readable(std::string_view text) { return randomness(text) <= 0; }

}  // namespace annals::redact
