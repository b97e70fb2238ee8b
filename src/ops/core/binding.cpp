#include "ops/core/binding.hpp"

#include <algorithm>
#include <span>

#include "base/text.hpp"

namespace annals::ops {

void read_values(std::span<const std::string> values, bool& member) { member = !values.empty(); }

void read_values(std::span<const std::string> values, std::string& member) {
  if (!values.empty()) member = values.back();
}

void read_values(std::span<const std::string> values, std::optional<std::string>& member) {
  if (!values.empty()) member = values.back();
}

void read_values(std::span<const std::string> values, std::vector<std::string>& member) {
  if (!values.empty()) member.assign(values.begin(), values.end());
}

void read_values(std::span<const std::string> values, std::int64_t& member) {
  if (!values.empty()) member = parse_integer(values.back()).value_or(0);
}

void read_values(std::span<const std::string> values, std::optional<std::int64_t>& member) {
  if (!values.empty()) member = parse_integer(values.back());
}

void read_values(std::span<const std::string> values, std::vector<std::int64_t>& member) {
  if (!values.empty()) member.clear();
  for (const std::string& value : values) member.push_back(parse_integer(value).value_or(0));
}

void read_values(std::span<const std::string> values, std::optional<Duration>& member) {
  if (!values.empty()) member = Duration{.ms = parse_duration(values.back()).value_or(0)};
}

void read_values(std::span<const std::string> values, Period& member) {
  if (values.empty()) return;
  const Period period = parse_period(values.back()).value_or(Period());
  // Zero would mean "no limit", so the first instant of 1970 is moved on by one.
  member = {.start = std::max<Time>(period.start, 1), .end = std::max<Time>(period.end, 1)};
}

}  // namespace annals::ops
