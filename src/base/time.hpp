// Calendar time, always in UTC.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace annals {

// Milliseconds since 1970. Zero means unknown.
using Time = std::int64_t;

inline constexpr std::int64_t ns_a_ms = 1'000'000;
inline constexpr std::int64_t second_ms = 1000;
inline constexpr std::int64_t minute_ms = 60 * second_ms;
inline constexpr std::int64_t hour_ms = 60 * minute_ms;
inline constexpr std::int64_t day_ms = 24 * hour_ms;

// A log's time before this is a misreading, as of seconds for milliseconds.
inline constexpr Time start_of_2000 = 946'684'800'000;

struct Date {
  int year = 0;
  int month = 0;  // From 1.
  int day = 0;
};

[[nodiscard]] Time now();
[[nodiscard]] Date date_of(Time time);

// RFC 3339. The seconds, the zone or the whole time of day may be left out.
[[nodiscard]] std::optional<Time> parse_time(std::string_view text);

// "2026-05-23T18:25:02.612Z"
[[nodiscard]] std::string format_time(Time time);

// Milliseconds in "250ms", "1.5s", "10m", "2h", "3d" or "1w". A bare number is seconds.
[[nodiscard]] std::optional<std::int64_t> parse_duration(std::string_view text);

}  // namespace annals
