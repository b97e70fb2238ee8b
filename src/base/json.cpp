#include "base/json.hpp"

#include <simdjson.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <new>

#include "base/text.hpp"

namespace annals::json {
namespace {

namespace dom = simdjson::dom;

static_assert(padding >= simdjson::SIMDJSON_PADDING);

constexpr std::size_t huge_document_bytes = std::size_t{4} << 20;
constexpr std::size_t escape_bytes = 6;  // \uXXXX

// simdjson's elements and iterators are a pointer and an index, like Handle; bit_cast checks the
// size.
dom::element element_at(Handle handle) { return std::bit_cast<dom::element>(handle); }

template <typename Place>
Handle handle_of(Place place) {
  return std::bit_cast<Handle>(place);
}

template <typename Type>
bool get(Handle handle, Type& result) {
  return handle.document != nullptr && element_at(handle).get(result) == simdjson::SUCCESS;
}

bool starts_with_surrogate(std::string_view text, unsigned first_of_range) {
  if (text.size() < escape_bytes || !text.starts_with("\\u")) return false;
  unsigned code = 0;
  std::from_chars(text.data() + 2, text.data() + escape_bytes, code, 16);
  return code >= first_of_range && code < first_of_range + 0x400;
}

// These two append the token that `text` starts with, repaired, and return its length.

std::size_t repair_escape(std::string_view text, std::string& repaired) {
  const bool is_high = starts_with_surrogate(text, 0xD800);
  const bool is_pair = is_high && starts_with_surrogate(text.substr(escape_bytes), 0xDC00);
  if (!is_pair && (is_high || starts_with_surrogate(text, 0xDC00))) {
    repaired += "\uFFFD";
    return escape_bytes;
  }
  const std::string_view escape = text.substr(0, is_pair ? 2 * escape_bytes : 2);
  repaired += escape;
  return escape.size();
}

// Quotes a number that may not fit 64 bits, which makes it a string.
std::size_t repair_number(std::string_view text, std::string& repaired) {
  const std::string_view number = text.substr(0, text.find_first_not_of("0123456789+-.eE"));
  const bool may_overflow = number.size() > 18 || number.find_first_of("eE") != std::string::npos;
  const std::string_view quote = may_overflow ? "\"" : "";
  repaired.append(quote).append(number).append(quote);
  return number.size();
}

// Rewrites what JSON's grammar allows and simdjson refuses.
std::string repair_tokens(std::string_view text) {
  std::string repaired;
  repaired.reserve(text.size() + padding);
  bool in_string = false;
  while (!text.empty()) {
    const char next = text.front();
    if (in_string && next == '\\') {
      text.remove_prefix(repair_escape(text, repaired));
    } else if (!in_string && (is_digit(next) || next == '-')) {
      text.remove_prefix(repair_number(text, repaired));
    } else {
      if (next == '"') in_string = !in_string;
      repaired += next;
      text.remove_prefix(1);
    }
  }
  return repaired;
}

}  // namespace

template <>
Value Range<Value>::Iterator::operator*() const {
  return Value(handle_of(*std::bit_cast<dom::array::iterator>(at)));
}

template <>
Range<Value>::Iterator& Range<Value>::Iterator::operator++() {
  at = handle_of(++std::bit_cast<dom::array::iterator>(at));
  return *this;
}

template <>
Member Range<Member>::Iterator::operator*() const {
  const auto member = std::bit_cast<dom::object::iterator>(at);
  return {member.key(), Value(handle_of(member.value()))};
}

template <>
Range<Member>::Iterator& Range<Member>::Iterator::operator++() {
  at = handle_of(++std::bit_cast<dom::object::iterator>(at));
  return *this;
}

bool Value::exists() const { return handle_.document != nullptr && !element_at(handle_).is_null(); }
bool Value::is_text() const { return exists() && element_at(handle_).is_string(); }
bool Value::is_array() const { return exists() && element_at(handle_).is_array(); }
bool Value::is_object() const { return exists() && element_at(handle_).is_object(); }

bool Value::is_true() const {
  bool truth = false;
  return get(handle_, truth) && truth;
}

bool Value::is_false() const {
  bool truth = false;
  return get(handle_, truth) && !truth;
}

std::string_view Value::text() const {
  std::string_view result;
  return get(handle_, result) ? result : "";
}

std::optional<double> Value::number() const {
  double result = 0;
  return get(handle_, result) ? std::optional(result) : std::nullopt;
}

std::optional<std::int64_t> Value::integer() const {
  const std::optional<double> value = number();
  if (!value || std::abs(*value) >= 0x1p53) return std::nullopt;
  return static_cast<std::int64_t>(*value);
}

std::string Value::to_json() const {
  return exists() ? simdjson::minify(element_at(handle_)) : "null";
}

Value Value::operator[](std::string_view name) const {
  dom::element member;
  if (handle_.document == nullptr || element_at(handle_)[name].get(member) != simdjson::SUCCESS) {
    return {};
  }
  return Value(handle_of(member));
}

Value Value::first_item() const {
  const Range<Value> all = items();
  return all.begin() == all.end() ? Value() : *all.begin();
}

Range<Value> Value::items() const {
  dom::array array;
  if (!get(handle_, array)) return {};
  return {handle_of(array.begin()), handle_of(array.end())};
}

Range<Member> Value::members() const {
  dom::object object;
  if (!get(handle_, object)) return {};
  return {handle_of(object.begin()), handle_of(object.end())};
}

struct Parser::Buffers {
  dom::parser parser;

  simdjson::error_code parse(std::string_view text, bool is_padded, Value& root) {
    dom::element element;
    const auto error = parser.parse(text.data(), text.size(), !is_padded).get(element);
    if (error == simdjson::MEMALLOC) throw std::bad_alloc();
    if (error == simdjson::SUCCESS) root = Value(handle_of(element));
    return error;
  }
};

Parser::Parser() = default;
Parser::~Parser() = default;

Parsed Parser::parse(std::string_view text) { return parse(text, false); }
Parsed Parser::parse_padded(std::string_view text) { return parse(text, true); }

void Parser::shrink() {
  if (buffers_ && buffers_->parser.capacity() > huge_document_bytes) buffers_.reset();
}

// The usual text is parsed once. Only after a failure is it repaired and parsed again.
Parsed Parser::parse(std::string_view text, bool is_padded) {
  if (text.empty()) return {};
  if (text.size() < huge_document_bytes) shrink();
  if (!buffers_) buffers_ = std::make_unique<Buffers>();

  Parsed parsed;
  simdjson::error_code error = buffers_->parse(text, is_padded, parsed.root);
  std::string repaired;
  if (error == simdjson::UTF8_ERROR) {
    parsed.had_invalid_utf8 = true;
    text = repaired = valid_utf8(text);
    error = buffers_->parse(text, false, parsed.root);
  }
  // The code for an oversized number varies with simdjson's version, so any but a structural error
  // is retried.
  if (error != simdjson::SUCCESS && error != simdjson::TAPE_ERROR) {
    buffers_->parse(repair_tokens(text), false, parsed.root);
  }
  return parsed;
}

bool is_valid_utf8(std::string_view text) { return simdjson::validate_utf8(text); }

}  // namespace annals::json
