#include "graph/storage/written_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "graph/functions/calendar.hpp"

namespace annals::graph {
namespace {

constexpr double spreadsheet_days_to_1970 = 25'569;

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

bool take_one_of(std::string_view& text, std::initializer_list<std::string_view> starts) {
  for (const std::string_view start : starts) {
    if (!text.starts_with(start)) continue;
    text.remove_prefix(start.size());
    return true;
  }
  return false;
}

// From "9:05", "21:05:07+01:00" or "9:05 PM" to what parse_time() takes after a date.
std::optional<std::string> iso_clock(std::string_view text) {
  if (text.empty()) return "";
  if (!take_one_of(text, {", ", " ", "T"})) return std::nullopt;
  std::optional<std::int64_t> hour = parse_integer(take_digits(text));
  if (!hour) return std::nullopt;
  const std::string lower = to_lower(text);
  if (lower.ends_with("am") || lower.ends_with("pm")) {
    if (*hour < 1 || *hour > 12) return std::nullopt;
    hour = *hour % 12 + (lower.ends_with("pm") ? 12 : 0);
    text = trim(text.substr(0, text.size() - 2));
  }
  return fmt::format("T{:02}{}", *hour, text);
}

// Three numbers with marks between them, and perhaps a time of day.
std::optional<Time> marked_date_in(std::string_view text, TimeFormat format) {
  std::array<std::string_view, 3> parts;
  for (std::string_view& part : parts) {
    if (&part != parts.data() && !take_one_of(text, {"/", "-", "."})) return std::nullopt;
    part = take_digits(text);
    if (part.empty()) return std::nullopt;
  }
  if (parts[0].size() != 4) {
    if (format != TimeFormat::dmy && format != TimeFormat::mdy) return std::nullopt;
    if (format == TimeFormat::mdy) std::swap(parts[0], parts[1]);
    std::swap(parts[0], parts[2]);
  }
  const std::optional<std::string> clock = iso_clock(text);
  if (!clock || parts[0].size() != 4) return std::nullopt;
  return parse_time(fmt::format("{}-{:0>2}-{:0>2}{}", parts[0], parts[1], parts[2], *clock));
}

// 20260304, perhaps followed by 0930 or 093000.
std::optional<Time> compact_date_in(std::string_view text) {
  if ((text.size() != 8 && text.size() != 12 && text.size() != 14) ||
      !std::ranges::all_of(text, is_digit))
    return std::nullopt;
  std::string iso =
      fmt::format("{}-{}-{}", text.substr(0, 4), text.substr(4, 2), text.substr(6, 2));
  for (std::size_t at = 8; at < text.size(); at += 2)
    iso.append(at == 8 ? "T" : ":").append(text.substr(at, 2));
  return parse_time(iso);
}

std::optional<Time> counted_time_in(std::string_view text, TimeFormat format) {
  // Whole numbers apart, as a double would round the finer units.
  if (const std::optional<std::int64_t> whole = parse_integer(text)) {
    if (format == TimeFormat::milliseconds) return whole;
    if (format == TimeFormat::microseconds) return *whole / 1000;
    if (format == TimeFormat::nanoseconds) return *whole / ns_a_ms;
  }
  std::string number(text);
  std::ranges::replace(number, ',', '.');
  const std::optional<double> count = parse_real(number);
  if (!count) return std::nullopt;
  double ms = *count;
  if (format == TimeFormat::seconds) ms *= second_ms;
  if (format == TimeFormat::microseconds) ms /= 1000;
  if (format == TimeFormat::nanoseconds) ms /= ns_a_ms;
  if (format == TimeFormat::spreadsheet) ms = (ms - spreadsheet_days_to_1970) * day_ms;
  if (std::abs(ms) >= static_cast<double>(ms_to_year_10000)) return std::nullopt;
  return std::llround(ms);
}

}  // namespace

std::optional<std::string> plain_number(std::string_view number, char decimal_mark) {
  std::string plain = take_one_of(number, {"-", "\u2212"}) ? "-" : "";
  const std::string_view first = take_digits(number);
  plain += first;
  const std::string_view other_mark = decimal_mark == '.' ? "," : ".";
  while (take_one_of(number, {other_mark, " ", "'", "\u00A0", "\u202F", "\u2019"})) {
    const std::string_view group = take_digits(number);
    if (first.empty() || first.size() > 3 || first.front() == '0' || group.size() != 3)
      return std::nullopt;
    plain += group;
  }
  if (take_one_of(number, {{&decimal_mark, 1}})) plain += '.';
  plain += number;
  return parse_real(plain) ? std::optional(plain) : std::nullopt;
}

std::optional<char> decimal_mark_in(std::string_view number) {
  const bool suits_point = plain_number(number, '.').has_value();
  if (suits_point == plain_number(number, ',').has_value()) return std::nullopt;
  return suits_point ? '.' : ',';
}

std::optional<Time> time_in(std::string_view text, TimeFormat format) {
  if (const std::optional<Time> date = marked_date_in(text, format)) return date;
  if (format == TimeFormat::ymd) return compact_date_in(text);
  if (format == TimeFormat::dmy || format == TimeFormat::mdy) return std::nullopt;
  return counted_time_in(text, format);
}

}  // namespace annals::graph
