// Stored bytes behind a checksum, by which damage to them is found.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/hash.hpp"

namespace annals {

inline constexpr std::size_t checksum_bytes = sizeof(Hash);

[[nodiscard]] std::string with_checksum(std::string_view body, Hash seed = 0);
// The body, within `stored`. Nothing if that is cut short, has changed, or had another seed.
[[nodiscard]] std::optional<std::string_view> checked_body(std::string_view stored, Hash seed = 0);

}  // namespace annals
