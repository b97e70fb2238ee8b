#include "base/time.hpp"

#include <date/date.h>
#include <fmt/core.h>

#include <array>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "base/text.hpp"

namespace annals {
namespace {

// Every line of a log has a time, and date::parse needs a stream: too slow for that.
class TimeScanner {
 public:
  explicit TimeScanner(std::string_view text) : rest_(text) {}

  bool take(std::string_view any_of) {
    if (rest_.empty() || any_of.find(rest_.front()) == std::string_view::npos) return false;
    rest_.remove_prefix(1);
    return true;
  }

  // Reads exactly `digits` digits. Fewer, or a value above `highest`, make the time invalid.
  int number(int digits, int highest) {
    int value = 0;
    for (; digits > 0 && at_digit(); --digits) value = value * 10 + next_digit();
    valid_ = valid_ && digits == 0 && value <= highest;
    return value;
  }

  // In milliseconds, with the zone's offset taken off.
  std::int64_t time_of_day() {
    std::int64_t time = hours_and_minutes();
    if (take(":")) time += number(2, 60) * second_ms;  // 60 is a leap second.
    if (take(".,")) {
      for (std::int64_t weight = 100; at_digit(); weight /= 10) time += next_digit() * weight;
    }
    take(" ");
    if (take("+")) return time - hours_and_minutes();
    if (take("-")) return time + hours_and_minutes();
    take("Zz");
    return time;
  }

  [[nodiscard]] bool ended_well() const { return valid_ && rest_.empty(); }

 private:
  [[nodiscard]] bool at_digit() const { return !rest_.empty() && is_digit(rest_.front()); }

  int next_digit() {
    const int digit = rest_.front() - '0';
    rest_.remove_prefix(1);
    return digit;
  }

  std::int64_t hours_and_minutes() {
    const std::int64_t hours = number(2, 23);
    take(":");
    return hours * hour_ms + (at_digit() ? number(2, 59) : 0) * minute_ms;
  }

  std::string_view rest_;
  bool valid_ = true;
};

date::sys_days day_of(Time time) {
  return date::floor<date::days>(
      date::sys_time<std::chrono::milliseconds>(std::chrono::milliseconds(time)));
}

}  // namespace

Time now() {
  const auto since_epoch = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(since_epoch).count();
}

Date date_of(Time time) {
  const date::year_month_day civil(day_of(time));
  return {static_cast<int>(civil.year()), static_cast<int>(static_cast<unsigned>(civil.month())),
          static_cast<int>(static_cast<unsigned>(civil.day()))};
}

std::optional<Time> parse_time(std::string_view text) {
  TimeScanner scanner(text);
  const int year = scanner.number(4, 9999);
  scanner.take("-/");
  const int month = scanner.number(2, 12);
  scanner.take("-/");
  const date::year_month_day civil = date::year(year) / month / scanner.number(2, 31);
  const std::int64_t time_of_day = scanner.take("Tt ") ? scanner.time_of_day() : 0;
  if (!scanner.ended_well() || !civil.ok()) return std::nullopt;
  return date::sys_days(civil).time_since_epoch().count() * day_ms + time_of_day;
}

std::string format_time(Time time) {
  const Date day = date_of(time);
  const std::int64_t ms = time - day_of(time).time_since_epoch().count() * day_ms;
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", day.year, day.month, day.day,
                     ms / hour_ms, ms / minute_ms % 60, ms / second_ms % 60, ms % second_ms);
}

std::optional<std::int64_t> parse_duration(std::string_view text) {
  static constexpr std::array<std::pair<std::string_view, std::int64_t>, 7> units{{
      {"ms", 1},
      {"", second_ms},
      {"s", second_ms},
      {"m", minute_ms},
      {"h", hour_ms},
      {"d", day_ms},
      {"w", 7 * day_ms},
  }};
  const std::string digits(text.substr(0, text.find_first_not_of("0123456789.")));
  char* end = nullptr;
  const double amount = std::strtod(digits.c_str(), &end);
  if (digits.empty() || *end != '\0' || amount > 1e9) return std::nullopt;
  const std::string unit = to_lower(trim(text.substr(digits.size())));
  for (const auto& [name, ms] : units) {
    if (name == unit) return std::llround(amount * static_cast<double>(ms));
  }
  return std::nullopt;
}

}  // namespace annals
