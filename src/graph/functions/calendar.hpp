// Times and durations by the calendar, in UTC. What cannot be done throws `bad_input`.
#pragma once

#include "graph/value.hpp"

namespace annals::graph {

// The calendar holds the years 1 to 9999.
inline constexpr std::int64_t ms_to_year_1 = -62'135'596'800'000;
inline constexpr std::int64_t ms_to_year_10000 = 253'402'300'800'000;

// As openCypher does: "2026-03-14T09:30Z", "P1DT2H".
[[nodiscard]] std::string spelled(Instant time);
[[nodiscard]] std::string spelled(Duration duration);
// As a spreadsheet or `graph load` reads it back: with seconds, or at midnight as a date.
[[nodiscard]] std::string spelled_for_tables(Instant time);

// A time's `year` or a duration's `days`. Nothing if it has no such part.
[[nodiscard]] std::optional<std::int64_t> part_of(Instant time, std::string_view name);
[[nodiscard]] std::optional<std::int64_t> part_of(Duration duration, std::string_view name);

// The start of its year, quarter, month, week, day, hour, minute or second.
[[nodiscard]] Instant truncated(Instant time, std::string_view unit);
[[nodiscard]] Instant from_parts(const Map& parts);
[[nodiscard]] Instant moved(Instant time, Duration by);
// In whole months, then days, then the rest.
[[nodiscard]] Duration between(Instant from, Instant to);

}  // namespace annals::graph
