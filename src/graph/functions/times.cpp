// Functions and operators on times and durations.
#include <fmt/core.h>

#include <cmath>

#include "base/text.hpp"
#include "base/time.hpp"
#include "graph/functions/calendar.hpp"
#include "graph/functions/function.hpp"
#include "graph/storage/reader.hpp"

namespace annals::graph {
namespace {

constexpr std::size_t date_length = std::string_view("2026-03-14").size();

Instant instant_in(const Value& value) {
  return value.kind() == Kind::time ? *value.as<Instant>() : Instant{value.integer()};
}

Value made_time(const Call& call) {
  if (call.count == 0) return Instant{call.reader->started()};
  if (const auto* parts = call[0].as<Map>())
    return std::ranges::any_of(parts->values, &Value::is_null) ? Value()
                                                               : Value(from_parts(*parts));
  if (call[0].kind() != Kind::text) return Instant{call[0].integer()};
  const std::optional<Time> time = parse_time(call[0].text());
  if (!time)
    throw cannot_answer(fmt::format("\"{}\" is not a time such as 2026-03-14T09:30:00Z",
                                    one_line(call[0].text(), 60)));
  const std::size_t sign = call[0].text().find_first_of("+-", date_length);
  const bool had_offset =
      sign != std::string_view::npos &&
      call[0].text().find_first_not_of("0:", sign + 1) != std::string_view::npos;
  return Instant{.ms = *time, .had_offset = had_offset};
}

Value as_date(const Value& time) {
  return time.is_null()
             ? Value()
             : Value(Instant{.ms = truncated(instant_in(time), "day").ms, .is_date = true});
}

Value truncated_time(const Call& call) { return truncated(instant_in(call[1]), call[0].text()); }

Duration checked_duration(std::int64_t months, std::int64_t days, std::int64_t ms) {
  if (std::max(months, days) > INT32_MAX || std::min(months, days) < -INT32_MAX)
    throw cannot_answer("a duration is out of range");
  return {static_cast<std::int32_t>(months), static_cast<std::int32_t>(days), ms};
}

Duration added(Duration a, Duration b, std::int64_t times = 1) {
  const auto sum = [times](std::int64_t one, std::int64_t other) {
    return checked_sum(one, checked_product(other, times));
  };
  return checked_duration(sum(a.months, b.months), sum(a.days, b.days), sum(a.ms, b.ms));
}

// Only a time of day has fractions, down to a millisecond.
Duration with_amount(Duration total, std::string_view unit, double amount) {
  constexpr auto units =
      std::to_array<std::pair<std::string_view, Duration>>({{"years", {.months = 12}},
                                                            {"months", {.months = 1}},
                                                            {"weeks", {.days = 7}},
                                                            {"days", {.days = 1}},
                                                            {"hours", {.ms = hour_ms}},
                                                            {"minutes", {.ms = minute_ms}},
                                                            {"seconds", {.ms = second_ms}},
                                                            {"milliseconds", {.ms = 1}}});
  const auto* found = std::ranges::find(units, unit, [](const auto& entry) { return entry.first; });
  if (found == units.end())
    throw cannot_answer(fmt::format("a duration in \"{}\" is not supported", unit));
  const bool is_in_ms = found->second.ms != 0;
  const double count = is_in_ms ? amount * static_cast<double>(found->second.ms) : amount;
  if (std::abs(count - std::round(count)) > 1e-4)
    throw cannot_answer(fmt::format("a duration with this fraction of {} is not supported", unit));
  return added(total, is_in_ms ? Duration{.ms = 1} : found->second, whole_part(std::round(count)));
}

Value duration_from_parts(const Call& call) {
  const Map& parts = *call[0].as<Map>();
  Duration total;
  for (const std::string& unit : parts.names) {
    if (!Type{parts[unit].kind()}.is_number())
      throw cannot_answer("a duration's parts are numbers");
    total = with_amount(total, unit, parts[unit].real());
  }
  return total;
}

// As in "P1Y2M3W4DT5H6M7.5S".
Value duration_from_text(const Call& call) {
  std::string_view rest = call[0].text();
  const auto fault = [&] {
    return cannot_answer(fmt::format("\"{}\" is not a duration such as P7D or PT1H30M",
                                     one_line(call[0].text(), 60)));
  };
  if (!rest.starts_with('P') || rest.size() < 3) throw fault();
  constexpr std::array names{"years", "months", "weeks", "days", "hours", "minutes", "seconds"};
  constexpr std::string_view letters = "YMWDHMS";
  Duration total;
  std::size_t first_unit = 0;
  for (rest.remove_prefix(1); !rest.empty();) {
    if (rest.starts_with('T')) {
      first_unit = letters.find('H');
      rest.remove_prefix(1);
    }
    const std::size_t end = rest.find_first_of(letters);
    const std::optional<double> amount = parse_real(rest.substr(0, end));
    const std::size_t unit =
        end < rest.size() ? letters.find(rest[end], first_unit) : letters.size();
    if (!amount || unit >= letters.size()) throw fault();
    total = with_amount(total, names.at(unit), *amount);
    rest.remove_prefix(end + 1);
  }
  return total;
}

Duration duration_in(const Value& value) { return *value.as<Duration>(); }

// A date would take the other time's zone.
void require_same_zone(const Call& call) {
  const Instant from = instant_in(call[0]);
  const Instant to = instant_in(call[1]);
  if ((from.is_date && to.had_offset) || (to.is_date && from.had_offset))
    throw cannot_answer("the duration between a date and a time outside UTC is not supported");
}

Duration duration_between(const Call& call) {
  require_same_zone(call);
  return between(instant_in(call[0]), instant_in(call[1]));
}

std::int64_t ms_between(const Call& call) {
  require_same_zone(call);
  return checked_sum(call[1].integer(), checked_product(call[0].integer(), -1));
}

}  // namespace

std::span<const Function> time_functions() {
  static constexpr auto table = std::to_array<Function>({
      {"datetime", "", "T", made_time},
      {"datetime", "t", "T", made_time},
      {"datetime", "m", "T", made_time},
      {"datetime", "i", "T", made_time},
      {"date", "", "T", [](const Call& call) -> Value { return as_date(made_time(call)); }},
      {"date", "t", "T", [](const Call& call) -> Value { return as_date(made_time(call)); }},
      {"date", "m", "T", [](const Call& call) -> Value { return as_date(made_time(call)); }},
      {"date", "i", "T", [](const Call& call) -> Value { return as_date(made_time(call)); }},
      {"now", "", "T", made_time},
      {"timestamp", "", "i", [](const Call& call) -> Value { return call.reader->started(); }},
      {"datetime.truncate", "ti", "T", truncated_time},
      {"date.truncate", "ti", "T",
       [](const Call& call) -> Value { return as_date(truncated_time(call)); }},
      {"duration", "t", "d", duration_from_text},
      {"duration", "m", "d", duration_from_parts},
      {"duration.between", "ii", "d",
       [](const Call& call) -> Value { return duration_between(call); }},
      {"duration.inmonths", "ii", "d",
       [](const Call& call) -> Value { return Duration{duration_between(call).months}; }},
      {"duration.indays", "ii", "d",
       [](const Call& call) -> Value { return checked_duration(0, ms_between(call) / day_ms, 0); }},
      {"duration.inseconds", "ii", "d",
       [](const Call& call) -> Value { return Duration{.ms = ms_between(call)}; }},
      {"+", "id", "T",
       [](const Call& call) -> Value { return moved(instant_in(call[0]), duration_in(call[1])); }},
      {"+", "di", "T",
       [](const Call& call) -> Value { return moved(instant_in(call[1]), duration_in(call[0])); }},
      {"-", "id", "T",
       [](const Call& call) -> Value {
         return moved(instant_in(call[0]), added({}, duration_in(call[1]), -1));
       }},
      {"+", "dd", "d",
       [](const Call& call) -> Value { return added(duration_in(call[0]), duration_in(call[1])); }},
      {"-", "dd", "d",
       [](const Call& call) -> Value {
         return added(duration_in(call[0]), duration_in(call[1]), -1);
       }},
      {"*", "di", "d",
       [](const Call& call) -> Value {
         return added({}, duration_in(call[0]), call[1].integer());
       }},
      {"*", "id", "d",
       [](const Call& call) -> Value {
         return added({}, duration_in(call[1]), call[0].integer());
       }},
  });
  return table;
}

}  // namespace annals::graph
