// Unquoted passwords from a generator. Their brackets and signs make them look like code or like
// a template, but they have few words, and break the syntax of both.
#pragma once

#include <cstddef>
#include <optional>

#include "redact/scan.hpp"

namespace annals::redact {

// The rest of the line from `offset`, if it is such a password. Reads no more than the lookaround.
[[nodiscard]] std::optional<TextRange> read_generated_password(const Scan& scan,
                                                               std::size_t offset);

}  // namespace annals::redact
