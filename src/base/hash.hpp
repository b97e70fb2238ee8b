// Hashes that are stored, and so never change between releases, and random tokens.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace annals {

using Hash = std::uint64_t;

// Not cryptographic. Chain calls through `seed`.
[[nodiscard]] Hash hash_text(std::string_view text, Hash seed = 0);
[[nodiscard]] Hash hash_number(std::uint64_t number, Hash seed = 0);

// Cannot be predicted without the key.
inline constexpr std::int64_t hash_key_bytes = 16;
[[nodiscard]] Hash keyed_hash(std::string_view key, std::string_view text);

[[nodiscard]] std::string random_bytes(std::size_t count);

// In hexadecimal.
[[nodiscard]] std::string sha256(std::string_view text);

// Unpredictable; two digits a byte.
[[nodiscard]] std::string random_hex(std::size_t bytes);

}  // namespace annals
