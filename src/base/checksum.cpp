#include "base/checksum.hpp"

#include <utility>

#include "base/bytes.hpp"

namespace annals {

std::string with_checksum(std::string_view body, Hash seed) {
  ByteWriter out;
  out.hash(hash_text(body, seed));
  out.raw(body);
  return std::move(out.bytes());
}

std::optional<std::string_view> checked_body(std::string_view stored, Hash seed) {
  if (stored.size() < checksum_bytes) return std::nullopt;
  ByteReader in(stored);
  const Hash checksum = in.hash();
  if (checksum != hash_text(in.rest(), seed)) return std::nullopt;
  return in.rest();
}

}  // namespace annals
