// The one exit for stored text: it is bounded, escaped and marked here for where it is going.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace annals::redact {

enum class Destination : std::uint8_t {
  program,   // JSON: the text as it is stored.
  terminal,  // Control sequences are neutralised; newlines and tabs stay.
  model,     // As for a terminal, then called history and fenced by unforgeable markers.
  markdown,  // As for a terminal, in a code fence that the text cannot close.
  outside,   // Leaves the machine: the user name in home paths is masked.
};

inline constexpr std::size_t default_model_characters = 3000;

// Text past `max_characters` is cut, with a note of how much. Zero means no limit, except for
// a model, where it means the default.
[[nodiscard]] std::string escape_for(std::string_view text, Destination destination,
                                     std::size_t max_characters = 0);

}  // namespace annals::redact
