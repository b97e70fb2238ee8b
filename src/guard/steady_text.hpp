// Text without what differs between two runs that did the same. Every hook runs these, so they
// compile no patterns.
#pragma once

#include <string>
#include <string_view>

namespace annals::guard {

// Without durations and times of day. Other numbers may show progress, and stay.
[[nodiscard]] std::string without_times(std::string_view output);
// Of one line of an error: the same, unless it compares a value with a bound.
[[nodiscard]] std::string without_incidental_times(std::string_view line);
// Without "timeout 60" and "--timeout=60".
[[nodiscard]] std::string without_time_limits(std::string_view command);
// Of one line of an error: without line numbers, which edits move, and generated ids.
[[nodiscard]] std::string without_places(std::string_view line);

}  // namespace annals::guard
