#include "graph/storage/column_reader.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "graph/functions/calendar.hpp"
#include "graph/storage/written_values.hpp"

namespace annals::graph {
namespace {

// In milliseconds from 1970, either way. Below the first, a number is more likely in seconds or a
// date without marks; above the last, in a finer unit.
constexpr std::int64_t ms_to_1973 = 100'000'000'000;
constexpr std::int64_t ms_to_2001 = 1'000'000'000'000;
constexpr std::int64_t ms_to_2286 = 10'000'000'000'000;

bool lies_within(std::int64_t number, std::int64_t limit) {
  return number > -limit && number < limit;
}

bool is_compact_date(std::int64_t number) {
  const std::string digits = std::to_string(number);
  return starts_with_one_of(digits, {"19", "20"}) && time_in(digits, TimeFormat::ymd);
}

bool is_plainly_milliseconds(std::int64_t number) {
  if (lies_within(number, ms_to_1973) || !lies_within(number, ms_to_2286)) return false;
  return !lies_within(number, ms_to_2001) || !is_compact_date(number);
}

// The rule's name for what a number that is not in milliseconds most likely is.
const char* likely_format(std::string_view text, double number) {
  if (const auto whole = parse_integer(text); whole && is_compact_date(*whole)) return "ymd";
  if (number >= 10'000 && number < 100'000) return "spreadsheet";
  if (number < static_cast<double>(ms_to_1973)) return "seconds";
  if (number < static_cast<double>(ms_to_2286)) return "milliseconds";
  return number < 1e17 ? "microseconds" : "nanoseconds";
}

std::string advice_to_state(std::string_view setting) {
  return fmt::format(
      "state it in the [[load]] rule, as in {}, and apply that with annals graph alter", setting);
}

Value boolean_from(std::string_view text) {
  const std::string word = to_lower(text);
  const bool is_true = word == "true" || word == "1";
  return is_true || word == "false" || word == "0" ? Value(is_true) : Value();
}

template <class Known>
Value known_or_null(const std::optional<Known>& known) {
  return known ? Value(*known) : Value();
}

// Data frames write a column of whole numbers with ".0" once it has a gap.
std::optional<std::int64_t> whole_number_in(std::string_view plain) {
  const std::size_t point = plain.find('.');
  const bool has_fraction = point != std::string_view::npos &&
                            plain.find_first_not_of('0', point + 1) != std::string_view::npos;
  return has_fraction ? std::nullopt : parse_integer(plain.substr(0, point));
}

}  // namespace

ColumnReader::ColumnReader(const CsvLayout& layout, std::size_t field, const Property& property,
                           const FileRule& rule)
    : layout_(&layout), field_(field), property_(&property), decimal_mark_(rule.decimal_mark) {
  if (const auto stated = rule.time_formats.find(property.name); stated != rule.time_formats.end())
    stated_format_ = stated->second;
}

Value ColumnReader::read(const std::vector<std::string>& fields, const CsvReader& reader) {
  const std::string& field = fields[field_];
  if (property_->kind == Kind::text)
    return field.empty() && !reader.is_quoted_empty(field_) ? Value() : Value(field);
  const std::string_view text = trim(field);
  if (text.empty()) return {};
  Value value;
  if (property_->kind == Kind::boolean) {
    value = boolean_from(text);
  } else {
    value = property_->is_time ? time_from(text, reader) : number_from(text, reader);
  }
  if (value.is_null())
    throw reader.error(fmt::format("{} takes {}, not \"{}\"{}", property_->name,
                                   property_->type_name(), one_line(field, 60),
                                   property_->is_time ? "; write dates as 2026-03-14" : ""));
  return value;
}

bool ColumnReader::any_field(const std::function<bool(std::string_view)>& settles) const {
  CsvReader reader = layout_->open();
  for (std::vector<std::string> fields; reader.next(fields);) {
    if (field_ < fields.size() && settles(trim(fields[field_]))) return true;
  }
  return false;
}

std::optional<char> ColumnReader::decimal_mark() {
  if (!decimal_mark_ && !std::exchange(has_looked_, true))
    any_field(
        [&](std::string_view text) { return (decimal_mark_ = decimal_mark_in(text)).has_value(); });
  return decimal_mark_;
}

Value ColumnReader::number_from(std::string_view text, const CsvReader& reader) {
  const bool is_real = property_->kind == Kind::real;
  if (!is_real) {
    if (const std::optional<std::int64_t> whole = parse_integer(text)) return *whole;
  }
  const bool has_comma = contains(text, ",");
  std::optional<char> mark = has_comma || contains(text, ".") ? decimal_mark() : '.';
  // Where nothing settles "1.234" or "1,234", the file's own convention does for a float.
  if (!mark && is_real && (!has_comma || layout_->separator == ';')) mark = has_comma ? ',' : '.';
  if (!mark) {
    if (!plain_number(text, '.')) return {};
    throw reader.error(
        fmt::format(R"({} has "{}", in which the mark may be decimal or part thousands)",
                    property_->name, text),
        advice_to_state(R"(decimal = "." or decimal = ",")"));
  }
  if (is_real && mark == '.' && !has_comma) {
    if (const std::optional<double> real = parse_real(text)) return *real;
  }
  const std::optional<std::string> plain = plain_number(text, *mark);
  if (!plain && decimal_mark_in(text))
    throw reader.error(fmt::format(R"({} has "{}", but its decimal mark is "{}")", property_->name,
                                   one_line(text, 60), *mark));
  if (!plain) return {};
  return is_real ? known_or_null(parse_real(*plain)) : known_or_null(whole_number_in(*plain));
}

// A number near 1970 counts as milliseconds if the column also has a time from before 2001, as one
// of birthdays would. One far in the future, such as a "never", does if it has any ordinary time.
bool ColumnReader::is_in_milliseconds(std::int64_t number) {
  if (number == 0 || is_plainly_milliseconds(number)) return true;
  if (!lies_within(number, ms_to_year_10000) && number != INT64_MAX && number != INT64_MIN)
    return false;
  const bool is_early = lies_within(number, ms_to_2001);
  bool& is_believed = is_early ? reaches_back_ : reaches_forward_;
  if (!is_believed)
    is_believed = any_field([&](std::string_view text) {
      const std::optional<std::int64_t> other = whole_number_in(text);
      return other && is_plainly_milliseconds(*other) &&
             (!is_early || lies_within(*other, ms_to_2001));
    });
  return is_believed;
}

std::optional<Time> ColumnReader::date_from(std::string_view text, const CsvReader& reader) {
  const std::optional<Time> day_first = time_in(text, TimeFormat::dmy);
  const std::optional<Time> month_first = time_in(text, TimeFormat::mdy);
  if (day_first == month_first) return day_first;
  if (!std::exchange(has_looked_, true))
    any_field([&](std::string_view other) {
      const bool suits_dmy = time_in(other, TimeFormat::dmy).has_value();
      if (suits_dmy != time_in(other, TimeFormat::mdy).has_value())
        date_order_ = suits_dmy ? TimeFormat::dmy : TimeFormat::mdy;
      return date_order_.has_value();
    });
  // Those who write dates with points put the day first.
  if (!date_order_ && contains(text.substr(0, 3), ".")) return day_first;
  const std::optional<Time> time = date_order_ == TimeFormat::dmy ? day_first : month_first;
  if (date_order_ && time) return time;
  throw reader.error(
      fmt::format(R"({} has "{}", and {})", property_->name, one_line(text, 60),
                  date_order_ ? "other dates with day and month in the other order"
                              : "no date that shows whether the day or the month comes first"),
      advice_to_state(R"(times = "dmy" or times = "mdy")"));
}

Value ColumnReader::time_from(std::string_view text, const CsvReader& reader) {
  const std::optional<std::int64_t> whole = whole_number_in(text);
  if (!stated_format_ && whole && is_in_milliseconds(*whole)) return *whole;
  // Eight digits would pass for a date, though they may be a count.
  if (const std::optional<Time> time = whole ? std::nullopt : parse_time(text)) return *time;
  if (stated_format_) return known_or_null(time_in(text, *stated_format_));
  std::optional<double> number = parse_real(text);
  if (!number) number = parse_real(plain_number(text, ',').value_or(""));
  if (!number) return known_or_null(date_from(text, reader));
  throw reader.error(
      fmt::format(R"({} has "{}", whose unit is unclear: as milliseconds it would be {})",
                  property_->name, one_line(text, 60),
                  std::abs(*number) < static_cast<double>(ms_to_year_10000)
                      ? format_time(static_cast<Time>(*number)).substr(0, 10)
                      : "past the year 9999"),
      advice_to_state(fmt::format(R"(times = "{}")", likely_format(text, *number))));
}

}  // namespace annals::graph
