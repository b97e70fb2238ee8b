// An operation's parameters, and the values that a frontend collected for them.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"

namespace annals::api {

enum class Type : std::uint8_t { flag, text, count, duration, time };

// The first three are named, and a list takes all the words after its name. The others go by
// position.
enum class Use : std::uint8_t {
  option,
  repeatable,
  list,
  required,
  optional,
  one_or_more,
  any_number
};

struct Parameter {
  std::string_view name;
  Type type = Type::flag;
  std::string_view placeholder;
  std::string_view help;
  Use use = Use::option;

  [[nodiscard]] bool is_positional() const { return use >= Use::required; }
  // "--limit N", "[PATH...]"
  [[nodiscard]] std::string as_typed() const;
};

class Arguments {
 public:
  // Throws `usage` if the value is not of the parameter's type.
  void add(const Parameter& parameter, std::string value);
  // Throws `usage` if a required parameter has no value.
  void require_complete(std::span<const Parameter> parameters) const;

  [[nodiscard]] bool has(std::string_view name) const { return values_.contains(name); }
  [[nodiscard]] std::vector<std::string> list(std::string_view name) const;
  // Of an option given twice, the last.
  [[nodiscard]] std::string text(std::string_view name) const;
  [[nodiscard]] std::optional<std::int64_t> count(std::string_view name) const;
  [[nodiscard]] std::optional<std::int64_t> duration_ms(std::string_view name) const;
  // Zero if not given. Of a whole day, these are its start and its end.
  [[nodiscard]] Time start_time(std::string_view name) const;
  [[nodiscard]] Time end_time(std::string_view name) const;

  // Throws `usage` if both are given.
  void require_not_both(std::string_view one, std::string_view other) const;

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

}  // namespace annals::api
