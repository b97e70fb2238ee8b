// Random strings that are known to be public: hashes, ids, certificates, images and alphabets.
#pragma once

#include <cstddef>
#include <optional>

#include "redact/scan.hpp"

namespace annals::redact {

// `run` is a whole run of base64 or base64url characters. If it is public, returns where the data
// ends, which for wrapped data is some lines further on.
[[nodiscard]] std::optional<std::size_t> end_of_public_data(const Scan& scan, TextRange run);

}  // namespace annals::redact
