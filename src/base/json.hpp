// Fast, read-only JSON. A missing member or a wrong type gives an empty value, never an error,
// so that `record["message"]["id"].text()` is safe on any input.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace annals::json {

// The bytes that must be readable after a text given to Parser::parse_padded().
inline constexpr std::size_t padding = 64;

// A place in a parsed document. It stands in for simdjson's types, whose header is slow to compile.
struct Handle {
  const void* document = nullptr;
  std::size_t index = 0;
  bool operator==(const Handle&) const = default;
};

template <typename Element>
class Range {
 public:
  struct Iterator {
    Handle at;
    Element operator*() const;
    Iterator& operator++();
    bool operator==(const Iterator&) const = default;
  };

  Range() = default;
  Range(Handle begin, Handle end) : begin_(begin), end_(end) {}
  [[nodiscard]] Iterator begin() const { return {begin_}; }
  [[nodiscard]] Iterator end() const { return {end_}; }

 private:
  Handle begin_;
  Handle end_;
};

struct Member;

// Cheap to copy. It and its texts are valid until its parser parses again.
class Value {
 public:
  Value() = default;
  explicit Value(Handle handle) : handle_(handle) {}

  [[nodiscard]] bool exists() const;  // Neither missing nor null.
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is_array() const;
  [[nodiscard]] bool is_object() const;
  [[nodiscard]] bool is_true() const;
  [[nodiscard]] bool is_false() const;

  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] std::optional<double> number() const;
  // Without any fraction. Nothing beyond ±2^53, so that sums cannot overflow.
  [[nodiscard]] std::optional<std::int64_t> integer() const;
  [[nodiscard]] std::string to_json() const;

  [[nodiscard]] Value operator[](std::string_view name) const;
  [[nodiscard]] Value first_item() const;
  [[nodiscard]] Range<Value> items() const;
  [[nodiscard]] Range<Member> members() const;
  // This value if it exists.
  [[nodiscard]] Value or_else(Value other) const { return exists() ? *this : other; }

 private:
  Handle handle_;
};

struct Member {
  std::string_view name;
  Value value;
};

template <>
Value Range<Value>::Iterator::operator*() const;
template <>
Range<Value>::Iterator& Range<Value>::Iterator::operator++();
template <>
Member Range<Member>::Iterator::operator*() const;
template <>
Range<Member>::Iterator& Range<Member>::Iterator::operator++();

struct Parsed {
  Value root;  // Empty if the text is not JSON.
  bool had_invalid_utf8 = false;
};

// Lone surrogates and bytes that are not UTF-8 become U+FFFD, and a number too large for 64 bits
// becomes a text. For one thread at a time; allocates nothing until it is used.
class Parser {
 public:
  Parser();
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser();

  [[nodiscard]] Parsed parse(std::string_view text);
  // Avoids copying the text. `padding` bytes after it must be readable.
  [[nodiscard]] Parsed parse_padded(std::string_view text);
  // Frees the memory that a huge document took. It may invalidate all values.
  void shrink();

 private:
  struct Buffers;
  [[nodiscard]] Parsed parse(std::string_view text, bool is_padded);

  std::unique_ptr<Buffers> buffers_;
};

[[nodiscard]] bool is_valid_utf8(std::string_view text);

}  // namespace annals::json
