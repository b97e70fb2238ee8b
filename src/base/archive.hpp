// Plain values to bytes and back, for small files of state. A struct takes part by listing its
// members in `static auto fields(auto& self)`.
#pragma once

#include <tuple>
#include <type_traits>

#include "base/bytes.hpp"

namespace annals {

template <class Value>
void write_value(ByteWriter& out, const Value& value) {
  if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
    out.number(static_cast<std::int64_t>(value));
  } else if constexpr (std::is_same_v<Value, std::string>) {
    out.text(value);
  } else if constexpr (requires { Value::fields(value); }) {
    std::apply([&](const auto&... fields) { (write_value(out, fields), ...); },
               Value::fields(value));
  } else {
    out.count(value.size());
    for (const auto& item : value) write_value(out, item);
  }
}

template <class Value>
void read_value(ByteReader& in, Value& value) {
  if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
    value = static_cast<Value>(in.number());
  } else if constexpr (std::is_same_v<Value, std::string>) {
    value = in.text();
  } else if constexpr (requires { Value::fields(value); }) {
    std::apply([&](auto&... fields) { (read_value(in, fields), ...); }, Value::fields(value));
  } else {
    for (std::uint64_t left = in.count(); left > 0; --left) read_value(in, value.emplace_back());
  }
}

}  // namespace annals
