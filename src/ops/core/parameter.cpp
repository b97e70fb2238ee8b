#include "ops/core/parameter.hpp"

#include <fmt/core.h>

#include <span>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/local_time.hpp"
#include "base/text.hpp"

namespace annals::ops {
namespace {

constexpr std::int64_t max_count = 1'000'000'000;

// Empty if the value is good.
std::string_view expectation_missed(Type type, std::string_view value) {
  if (type == Type::count) {
    const std::int64_t count = parse_integer(value).value_or(-1);
    if (count < 0 || count > max_count) return "a whole number from 0 to 1000000000";
  }
  if (type == Type::duration && !parse_duration(value))
    return "a duration, such as 500ms, 8s or 2m";
  if (type == Type::time && !parse_period(value)) {
    return "a time, such as 2026-03-14, 2026-03-14T09:30, yesterday, or 3d for three days "
           "ago";
  }
  return {};
}

}  // namespace

std::optional<Period> parse_period(std::string_view text) {
  const std::string word = to_lower(trim(text));
  const auto day_of = [](Time time, int days_later) {
    return Period{start_of_local_day(time, days_later), start_of_local_day(time, days_later + 1)};
  };
  if (word == "today" || word == "yesterday") return day_of(now(), word == "today" ? 0 : -1);
  constexpr std::array weekdays{"monday", "tuesday",  "wednesday", "thursday",
                                "friday", "saturday", "sunday"};
  if (const auto* const weekday = std::ranges::find(weekdays, word); weekday != weekdays.end()) {
    const int days_ago =
        (days_since_monday(now()) - static_cast<int>(weekday - weekdays.begin()) + 7) % 7;
    return day_of(now(), -days_ago);
  }
  if (const std::optional<Time> time = parse_typed_time(word)) {
    const bool is_whole_day = word.size() <= std::string_view("2026-03-14").size();
    return is_whole_day ? day_of(*time, 0) : Period{*time, *time + 1};
  }
  const std::optional<std::int64_t> ago = parse_duration(word);
  // A bare number could be a year as well as a duration.
  if (!ago || is_digit(word.back())) return std::nullopt;
  return Period{now() - *ago, now() - *ago};
}

std::string Parameter::as_typed() const {
  switch (use) {
    case Use::required:
      return std::string(placeholder);
    case Use::optional:
      return fmt::format("[{}]", placeholder);
    case Use::one_or_more:
      return fmt::format("{}...", placeholder);
    case Use::any_number:
      return fmt::format("[{}...]", placeholder);
    default:
      return std::string(trim(fmt::format("--{} {}", name, placeholder)));
  }
}

void RawArguments::add(const Parameter& parameter, std::string value) {
  const std::string_view expected = expectation_missed(parameter.type, value);
  if (!expected.empty()) {
    throw Error(ErrorCode::usage,
                fmt::format("{} takes {}, not \"{}\"",
                            parameter.is_positional() ? std::string(parameter.placeholder)
                                                      : fmt::format("--{}", parameter.name),
                            expected, value));
  }
  values_[std::string(parameter.name)].push_back(std::move(value));
}

void RawArguments::require_complete(std::span<const Parameter> parameters) const {
  for (const Parameter& parameter : parameters) {
    const bool is_required = parameter.use == Use::required || parameter.use == Use::one_or_more;
    if (is_required && !has(parameter.name)) {
      throw Error(ErrorCode::usage, fmt::format("{} is missing", parameter.placeholder));
    }
  }
}

std::span<const std::string> RawArguments::values(std::string_view name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) return {};
  return found->second;
}

std::string RawArguments::text(std::string_view name) const {
  return has(name) ? values(name).back() : "";
}

Error conflicting_flags(std::string_view one, std::string_view other) {
  return {ErrorCode::usage, fmt::format("--{} and --{} cannot be used together", one, other)};
}

std::string required_option(const std::optional<std::string>& value, std::string_view name) {
  if (!value) throw Error(ErrorCode::usage, fmt::format("--{} is missing", name));
  return *value;
}

std::pair<std::string, std::string> key_and_value(const std::string& given, std::string_view name) {
  const std::size_t equals = given.find('=');
  if (equals == 0 || equals == std::string::npos)
    throw Error(ErrorCode::usage, fmt::format("--{} takes KEY=VALUE, not \"{}\"", name, given));
  return {given.substr(0, equals), given.substr(equals + 1)};
}

}  // namespace annals::ops
