// Times as people see and type them: in this machine's zone, or the one that was asked for.
#pragma once

#include "base/time.hpp"

namespace annals {

// For the rest of the process, from its IANA name. Throws `usage` if the system does not know it.
void use_time_zone(std::string_view name);

// "2026-05-23"
[[nodiscard]] std::string local_day(Time time);
// "2026-05-23 18:25"
[[nodiscard]] std::string short_time(Time time);
// "CEST", or "+0545".
[[nodiscard]] std::string zone_at(Time time);

[[nodiscard]] Date local_date_of(Time time);
[[nodiscard]] int days_since_monday(Time time);
// Its first moment, which is not midnight where the clocks skip that. A day or month beyond its
// range runs on into the next.
[[nodiscard]] Time start_of_local_day(Date date);
[[nodiscard]] Time start_of_local_day(Time time, int days_later);

// As parse_time(), but a time that names no zone is local.
[[nodiscard]] std::optional<Time> parse_typed_time(std::string_view text);
// For a log's time that names no zone: in this machine's, whatever was asked for.
[[nodiscard]] std::optional<Time> parse_local_time(std::string_view text);

}  // namespace annals
