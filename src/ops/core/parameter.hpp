// An operation's parameters as the frontends see them, and the text that they collect for each.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/time.hpp"

namespace annals::ops {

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

// Values by their parameter's name, checked but still text. Only frontends use this: a handler
// gets a struct (see binding.hpp).
class RawArguments {
 public:
  // Throws `usage` if the value is not of the parameter's type.
  void add(const Parameter& parameter, std::string value);
  void remove(const std::string& name) { values_.erase(name); }
  // Throws `usage` if a required parameter has no value.
  void require_complete(std::span<const Parameter> parameters) const;

  [[nodiscard]] bool has(std::string_view name) const { return values_.contains(name); }
  // In the order given. Valid until the next add().
  [[nodiscard]] std::span<const std::string> values(std::string_view name) const;
  // Of an option given twice, the last. Empty if it was not given.
  [[nodiscard]] std::string text(std::string_view name) const;

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

struct Duration {
  std::int64_t ms = 0;
};

// What a time on the command line stands for: "yesterday" is a whole day, "3d" one instant.
// Both ends are zero if none was given, which filters take for "no limit".
struct Period {
  Time start = 0;
  Time end = 0;

  [[nodiscard]] bool is_given() const { return start != 0; }
};

[[nodiscard]] std::optional<Period> parse_period(std::string_view text);

// The usage error for two flags that exclude each other.
[[nodiscard]] Error conflicting_flags(std::string_view one, std::string_view other);
// The value of an option that must be given. Throws `usage` without one.
[[nodiscard]] std::string required_option(const std::optional<std::string>& value,
                                          std::string_view name);

// Splits the KEY=VALUE that the option `name` was given. Throws `usage` if it has another form.
[[nodiscard]] std::pair<std::string, std::string> key_and_value(const std::string& given,
                                                                std::string_view name);

}  // namespace annals::ops
