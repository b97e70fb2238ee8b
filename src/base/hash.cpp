#include "base/hash.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sodium.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <vector>

namespace annals {

Hash hash_text(std::string_view text, Hash seed) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

Hash hash_number(std::uint64_t number, Hash seed) {
  XXH64_canonical_t bytes;  // The same on every byte order.
  XXH64_canonicalFromHash(&bytes, number);
  return XXH3_64bits_withSeed(&bytes, sizeof bytes, seed);
}

Hash keyed_hash(std::string_view key, std::string_view text) {
  std::array<unsigned char, crypto_shorthash_KEYBYTES> padded{};
  std::copy_n(key.begin(), std::min(key.size(), padded.size()), padded.begin());
  XXH64_canonical_t digest;
  crypto_shorthash(digest.digest, reinterpret_cast<const unsigned char*>(text.data()), text.size(),
                   padded.data());
  return XXH64_hashFromCanonical(&digest);
}

std::string random_bytes(std::size_t count) {
  std::string bytes(count, '\0');
  randombytes_buf(bytes.data(), count);
  return bytes;
}

std::string sha256(std::string_view text) {
  std::array<unsigned char, crypto_hash_sha256_BYTES> digest{};
  crypto_hash_sha256(digest.data(), reinterpret_cast<const unsigned char*>(text.data()),
                     text.size());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string random_hex(std::size_t bytes) {
  std::vector<unsigned char> random(bytes);
  randombytes_buf(random.data(), bytes);
  std::string hex(2 * bytes + 1, '\0');
  sodium_bin2hex(hex.data(), hex.size(), random.data(), bytes);
  hex.pop_back();
  return hex;
}

}  // namespace annals
