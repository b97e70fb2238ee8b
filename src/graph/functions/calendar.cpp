#include "graph/functions/calendar.hpp"

#include <fmt/core.h>

#include <chrono>

#include "base/text.hpp"
#include "base/time.hpp"
#include "graph/functions/function.hpp"

namespace annals::graph {
namespace {

namespace chrono = std::chrono;

bool is_in_calendar(Instant time) { return time.ms >= ms_to_year_1 && time.ms < ms_to_year_10000; }

Instant in_calendar(Instant time) {
  if (!is_in_calendar(time)) throw cannot_answer("a time is outside the years 1 to 9999");
  return time;
}

chrono::sys_days day_of(Instant time) {
  return chrono::floor<chrono::days>(
      chrono::sys_time<chrono::milliseconds>(chrono::milliseconds(in_calendar(time).ms)));
}

std::int64_t start_of(chrono::sys_days day) { return day.time_since_epoch().count() * day_ms; }
std::int64_t ms_into_day(Instant time) { return time.ms - start_of(day_of(time)); }
std::int64_t weekday_of(chrono::sys_days day) { return chrono::weekday(day).iso_encoding(); }

std::int64_t day_of_year(chrono::sys_days day) {
  return (day - chrono::sys_days(chrono::year_month_day(day).year() / 1 / 1)).count() + 1;
}

// "12", or "12.5".
std::string seconds_text(std::int64_t ms) {
  std::string text =
      fmt::format("{}{}.{:03}", ms < 0 ? "-" : "", std::abs(ms / 1000), std::abs(ms % 1000));
  text.resize(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

}  // namespace

std::string spelled(Instant time) {
  std::string text = format_time(in_calendar(time).ms);
  if (time.is_date) return text.substr(0, text.find('T'));
  text.resize(text.find('T') + (time.ms % minute_ms == 0 ? 6 : 9));
  const std::int64_t fraction = ms_into_day(time) % 1000;
  return text + (fraction != 0 ? fmt::format(".{:03}Z", fraction) : "Z");
}

std::string spelled_for_tables(Instant time) {
  if (!is_in_calendar(time)) return std::to_string(time.ms);
  if (time.ms % day_ms == 0) return spelled(Instant{.ms = time.ms, .is_date = true});
  std::string text = spelled(Instant{time.ms});
  return time.ms % minute_ms == 0 ? text.insert(text.size() - 1, ":00") : text;
}

std::string spelled(Duration duration) {
  const auto part = [](std::int64_t count, char unit) {
    return count != 0 ? fmt::format("{}{}", count, unit) : "";
  };
  const std::string date =
      part(duration.months / 12, 'Y') + part(duration.months % 12, 'M') + part(duration.days, 'D');
  const std::int64_t seconds = duration.ms % minute_ms;
  const std::string time = part(duration.ms / hour_ms, 'H') +
                           part(duration.ms % hour_ms / minute_ms, 'M') +
                           (seconds != 0 ? seconds_text(seconds) + "S" : "");
  if (date.empty() && time.empty()) return "PT0S";
  return "P" + date + (time.empty() ? "" : "T" + time);
}

std::optional<std::int64_t> part_of(Instant time, std::string_view name) {
  if (name == "epochMillis") return time.ms;
  const chrono::sys_days day = day_of(time);
  const chrono::year_month_day date(day);
  const std::int64_t month = static_cast<unsigned>(date.month());
  if (name == "month") return month;
  if (name == "day") return static_cast<unsigned>(date.day());
  if (name == "year") return static_cast<int>(date.year());
  if (name == "quarter") return (month + 2) / 3;
  if (name == "dayOfWeek" || name == "weekDay") return weekday_of(day);
  if (name == "ordinalDay") return day_of_year(day);
  // A week belongs to the year of its Thursday.
  const chrono::sys_days thursday = day + chrono::days(4 - weekday_of(day));
  if (name == "week") return (day_of_year(thursday) + 6) / 7;
  if (name == "weekYear") return static_cast<int>(chrono::year_month_day(thursday).year());
  const std::int64_t ms = ms_into_day(time);
  if (name == "hour") return ms / hour_ms;
  if (name == "minute") return ms / minute_ms % 60;
  if (name == "second") return ms / second_ms % 60;
  if (name == "millisecond") return ms % second_ms;
  if (name == "epochSeconds") return (time.ms - ms % second_ms) / second_ms;
  return std::nullopt;
}

std::optional<std::int64_t> part_of(Duration duration, std::string_view name) {
  if (name == "years") return duration.months / 12;
  if (name == "months") return duration.months;
  if (name == "weeks") return duration.days / 7;
  if (name == "days") return duration.days;
  if (name == "hours") return duration.ms / hour_ms;
  if (name == "minutes") return duration.ms / minute_ms;
  if (name == "seconds") return duration.ms / second_ms - (duration.ms % second_ms < 0 ? 1 : 0);
  if (name == "milliseconds") return duration.ms;
  return std::nullopt;
}

Instant truncated(Instant time, std::string_view unit) {
  const chrono::sys_days day = day_of(time);
  const chrono::year_month_day date(day);
  const auto month = static_cast<int>(static_cast<unsigned>(date.month()));
  if (unit == "year") return {start_of(date.year() / 1 / 1)};
  if (unit == "quarter") return {start_of(date.year() / (month - (month - 1) % 3) / 1)};
  if (unit == "month") return {start_of(date.year() / month / 1)};
  if (unit == "week") return {start_of(day - chrono::days(weekday_of(day) - 1))};
  for (const auto& [name, length] : {std::pair("day", day_ms),
                                     {"hour", hour_ms},
                                     {"minute", minute_ms},
                                     {"second", second_ms}}) {
    if (unit == name) return {time.ms - ms_into_day(time) % length};
  }
  throw cannot_answer(fmt::format("truncating to \"{}\" is not supported", unit),
                      "the units are year, quarter, month, week, day, hour, minute and second");
}

Instant from_parts(const Map& parts) {
  const auto part = [&](std::string_view name, std::int64_t least, std::int64_t most) {
    const Value& given = parts[name];
    if (given.is_null() && name != "year") return least;
    if (!Type{given.kind()}.is_number() || given.kind() == Kind::real || given.integer() < least ||
        given.integer() > most)
      throw cannot_answer(
          fmt::format("a time's {} is a whole number from {} to {}", name, least, most));
    return given.integer();
  };
  constexpr std::int64_t most_seconds = INT64_MAX / second_ms;
  if (parts.names == std::vector<std::string>{"epochMillis"})
    return {part("epochMillis", INT64_MIN, INT64_MAX)};
  if (parts.names == std::vector<std::string>{"epochSeconds"})
    return {part("epochSeconds", -most_seconds, most_seconds) * second_ms};
  for (const std::string& name : parts.names) {
    if (!is_one_of(name, {"year", "month", "day", "hour", "minute", "second", "millisecond"}))
      throw cannot_answer(fmt::format("making a time from \"{}\" is not supported", name));
  }
  const chrono::year_month_day date = chrono::year(static_cast<int>(part("year", 1, 9999))) /
                                      static_cast<int>(part("month", 1, 12)) /
                                      static_cast<int>(part("day", 1, 31));
  if (!date.ok()) throw cannot_answer("that month has no such day");
  return {start_of(date) + part("hour", 0, 23) * hour_ms + part("minute", 0, 59) * minute_ms +
          part("second", 0, 59) * second_ms + part("millisecond", 0, 999)};
}

Instant moved(Instant time, Duration by) {
  if (std::abs(std::int64_t{by.months}) > 120'000)
    throw cannot_answer("a time is outside the years 1 to 9999");
  chrono::year_month_day date = chrono::year_month_day(day_of(time)) + chrono::months(by.months);
  if (!date.ok()) date = date.year() / date.month() / chrono::last;
  const std::int64_t ms = time.is_date ? by.ms / day_ms * day_ms : by.ms;
  return {checked_sum(start_of(date) + ms_into_day(time) + by.days * day_ms, ms), time.is_date};
}

Duration between(Instant from, Instant to) {
  from.is_date = false;
  const auto month_number = [](Instant time) {
    return part_of(time, "year").value_or(0) * 12 + part_of(time, "month").value_or(0);
  };
  const int sign = to.ms >= from.ms ? 1 : -1;
  auto months = static_cast<std::int32_t>(month_number(to) - month_number(from));
  if (months != 0 && (moved(from, {months}).ms - to.ms) * sign > 0) months -= sign;
  const std::int64_t rest = to.ms - moved(from, {months}).ms;
  return {months, static_cast<std::int32_t>(rest / day_ms), rest % day_ms};
}

}  // namespace annals::graph
