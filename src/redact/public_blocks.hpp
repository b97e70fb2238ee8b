// Certificates, images and other public data that go on for many lines.
#pragma once

#include <cstddef>

#include "redact/scan.hpp"

namespace annals::redact {

// Base64 is wrapped at 60, 64 or 76 columns.
inline constexpr std::size_t shortest_wrapped_line = 60;

// Past the lines of base64 that follow `from`, as far as the first short one.
[[nodiscard]] std::size_t end_of_wrapped_data(const Scan& scan, std::size_t from);

}  // namespace annals::redact
