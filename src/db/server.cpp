#include "db/server.hpp"

#include <fmt/core.h>

#include <charconv>

#include "base/text.hpp"

namespace annals::db {
namespace {

constexpr char escape_byte = '\x01';

}  // namespace

void append_big_endian(std::string& bytes, std::int64_t value, int width) {
  while (width-- > 0) bytes += static_cast<char>(value >> (8 * width));
}

Argument Argument::integer(std::int64_t value) {
  Argument argument{Type::integer};
  append_big_endian(argument.bytes, value, 8);
  return argument;
}

Argument Argument::integers(std::span<const std::int64_t> values) {
  Argument argument{Type::integers};
  // One dimension, no nulls, the items' type, their number, and the first one's index.
  for (const std::int64_t field : std::initializer_list<std::int64_t>{
           1, 0, static_cast<std::int64_t>(Type::integer), std::ssize(values), 1})
    append_big_endian(argument.bytes, field, 4);
  for (const std::int64_t value : values) {
    append_big_endian(argument.bytes, 8, 4);
    append_big_endian(argument.bytes, value, 8);
  }
  return argument;
}

Argument Argument::text(std::string_view value) {
  Argument argument{Type::text};
  while (!value.empty()) {
    const auto [code, size] = first_character(value);
    if (code <= escape_byte || (code == U'\uFFFD' && size == 1)) {
      argument.bytes += fmt::format("{}{:02x}", escape_byte, static_cast<unsigned char>(value[0]));
    } else {
      argument.bytes += value.substr(0, size);
    }
    value.remove_prefix(size);
  }
  return argument;
}

Argument Argument::blob(std::string_view value) { return {Type::blob, std::string(value)}; }

std::string restored_text(std::string_view stored) {
  std::string text;
  for (std::size_t at = 0; at < stored.size(); ++at) {
    auto byte = static_cast<unsigned char>(stored[at]);
    if (byte == escape_byte && at + 2 < stored.size()) {
      std::from_chars(&stored[at + 1], &stored[at + 2] + 1, byte, 16);
      at += 2;
    }
    text += static_cast<char>(byte);
  }
  return text;
}

}  // namespace annals::db
