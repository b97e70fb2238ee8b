#include "base/local_time.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <ctime>
#include <mutex>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"

namespace annals {
namespace {

constexpr int first_year_of_tm = 1900;

// The C library has one zone a process, which it takes from TZ.
struct Zones {
  std::mutex lock;
  std::string chosen;                   // Empty: the machine's.
  std::optional<std::string> machines;  // TZ as it was, once another is chosen.
};

Zones& zones() {
  static Zones the_zones;
  return the_zones;
}

// NOLINTBEGIN(concurrency-mt-unsafe): all use of the zone is under the one lock.
void set_tz(const std::optional<std::string>& name) {
  if (name) {
    setenv("TZ", name->c_str(), 1);
  } else {
    unsetenv("TZ");
  }
  tzset();
}

std::optional<std::string> variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}
// NOLINTEND(concurrency-mt-unsafe)

std::tm local_fields(Time time) {
  const std::time_t seconds = time / second_ms;
  std::tm fields{};
  const std::scoped_lock lock(zones().lock);
  localtime_r(&seconds, &fields);
  return fields;
}

// The moment at which local clocks show what UTC's show at `as_utc`. Hold the lock.
Time when_clocks_show(Time as_utc) {
  const std::time_t seconds = as_utc / second_ms;
  std::tm fields{};
  gmtime_r(&seconds, &fields);
  fields.tm_isdst = -1;
  return std::mktime(&fields) * second_ms + as_utc % second_ms;
}

}  // namespace

void use_time_zone(std::string_view name) {
  const bool is_utc = to_lower(name) == "utc";
  const std::string path =
      fmt::format("{}/{}", variable("TZDIR").value_or("/usr/share/zoneinfo"), name);
  // The C library would take an unknown name for UTC, without a word.
  if (!is_utc && (contains(name, "..") || !stamp_of_file(path) ||
                  File::open_to_read(path).read_at(0, 4) != "TZif"))
    throw Error(ErrorCode::usage, fmt::format("this system has no time zone \"{}\"", name),
                "give a name such as Europe/Paris, America/New_York or UTC");
  const std::scoped_lock lock(zones().lock);
  if (zones().chosen.empty()) zones().machines = variable("TZ");
  zones().chosen = is_utc ? "UTC0" : name;
  set_tz(zones().chosen);
}

Date local_date_of(Time time) {
  const std::tm fields = local_fields(time);
  return {fields.tm_year + first_year_of_tm, fields.tm_mon + 1, fields.tm_mday};
}

std::string local_day(Time time) {
  const auto [year, month, day] = local_date_of(time);
  return fmt::format("{:04}-{:02}-{:02}", year, month, day);
}

std::string short_time(Time time) {
  if (time == 0) return "(time unknown)  ";
  const std::tm fields = local_fields(time);
  return fmt::format("{} {:02}:{:02}", local_day(time), fields.tm_hour, fields.tm_min);
}

std::string zone_at(Time time) { return local_fields(time).tm_zone; }

int days_since_monday(Time time) { return (local_fields(time).tm_wday + 6) % 7; }

Time start_of_local_day(Date date) {
  std::tm noon{.tm_hour = 12,
               .tm_mday = date.day,
               .tm_mon = date.month - 1,
               .tm_year = date.year - first_year_of_tm,
               .tm_isdst = -1};
  Time start = 0;
  {
    const std::scoped_lock lock(zones().lock);
    start = std::mktime(&noon) * second_ms - 10 * hour_ms;
  }
  // Midnight can be missing, or come twice. All zones differ from UTC by quarter hours.
  constexpr std::int64_t step = 15 * minute_ms;
  while (local_fields(start - step).tm_mday == noon.tm_mday) start -= step;
  return start;
}

Time start_of_local_day(Time time, int days_later) {
  Date date = local_date_of(time);
  date.day += days_later;
  return start_of_local_day(date);
}

std::optional<Time> parse_typed_time(std::string_view text) {
  constexpr std::size_t date_size = std::string_view("2026-03-14").size();
  const std::optional<Time> as_utc = parse_time(text);
  if (!as_utc || text.find_first_of("Zz+-", date_size) != std::string_view::npos) return as_utc;
  if (text.size() <= date_size) return start_of_local_day(date_of(*as_utc));
  const std::scoped_lock lock(zones().lock);
  return when_clocks_show(*as_utc);
}

std::optional<Time> parse_local_time(std::string_view text) {
  const std::optional<Time> as_utc = parse_time(text);
  if (!as_utc) return std::nullopt;
  const std::scoped_lock lock(zones().lock);
  if (zones().chosen.empty()) return when_clocks_show(*as_utc);
  set_tz(zones().machines);
  const Time time = when_clocks_show(*as_utc);
  set_tz(zones().chosen);
  return time;
}

}  // namespace annals
