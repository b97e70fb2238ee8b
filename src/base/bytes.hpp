// The encoding of stored blobs: variable-length numbers and counted text, on any byte order.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace annals {

class ByteWriter {
 public:
  // A varint: seven bits a byte, the lowest first. The top bit says that more follow.
  void count(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes_ += static_cast<char>(value | 0x80);
    bytes_ += static_cast<char>(value);
  }
  // Zigzag (0, -1, 1, -2, ...), so that small negative numbers are short too.
  void number(std::int64_t value) {
    count((static_cast<std::uint64_t>(value) << 1) ^ static_cast<std::uint64_t>(value >> 63));
  }
  // Eight bytes, little-endian.
  void hash(std::uint64_t value) {
    for (int shift = 0; shift < 64; shift += 8) bytes_ += static_cast<char>(value >> shift);
  }
  void text(std::string_view value) {
    count(value.size());
    raw(value);
  }
  void texts(const std::vector<std::string>& values) {
    count(values.size());
    for (const std::string& value : values) text(value);
  }
  void raw(std::string_view value) { bytes_ += value; }

  [[nodiscard]] std::string& bytes() { return bytes_; }

 private:
  std::string bytes_;
};

// Reads what ByteWriter wrote. It does not own the bytes, and text() and raw() point into them.
// Throws `damaged` rather than read past the end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  std::uint64_t count() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const std::uint64_t next = byte();
      value |= (next & 0x7F) << shift;
      if (next < 0x80) break;
    }
    return value;
  }
  std::int64_t number() {
    const std::uint64_t folded = count();
    return static_cast<std::int64_t>((folded >> 1) ^ (0 - (folded & 1)));
  }
  std::uint64_t hash() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 8) value |= byte() << shift;
    return value;
  }
  std::string_view text() { return raw(count()); }
  std::vector<std::string> texts() {
    std::vector<std::string> values;
    for (std::uint64_t left = count(); left > 0; --left) values.emplace_back(text());
    return values;
  }
  std::string_view raw(std::uint64_t size) {
    if (size > rest_.size()) throw Error(ErrorCode::damaged, "a stored record is cut short");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::uint64_t byte() { return static_cast<unsigned char>(raw(1).front()); }

  std::string_view rest_;
};

}  // namespace annals
