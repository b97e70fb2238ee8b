#include "search/query_dates.hpp"

#include <array>

#include "base/local_time.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "history/index/word_index.hpp"

namespace annals::search {
namespace {

// These three return zero for any other word.
int month_named(std::string_view word) {
  constexpr std::array<std::string_view, 12> months{
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  const std::string lower = to_lower(word);
  int number = 1;
  for (const std::string_view month : months) {
    if (lower == month || lower == month.substr(0, 3)) return number;
    ++number;
  }
  return 0;
}

int day_named(std::string_view word) {
  for (const std::string_view ending : {"st", "nd", "rd", "th"}) {
    if (word.ends_with(ending)) word.remove_suffix(ending.size());
  }
  const std::int64_t day = parse_integer(word).value_or(0);
  return day >= 1 && day <= 31 ? static_cast<int>(day) : 0;
}

int year_named(std::string_view word) {
  const std::int64_t year = parse_integer(word).value_or(0);
  return year >= 2000 && year < 2100 ? static_cast<int>(year) : 0;
}

// The date around the month's name at `at`. Marks the words that it takes.
Date date_around(const std::vector<std::string_view>& words, std::size_t at,
                 std::vector<bool>& taken) {
  const auto take = [&](std::size_t index, int (*named)(std::string_view)) {
    const int value = index < words.size() && !taken[index] ? named(words[index]) : 0;
    if (value != 0) taken[index] = true;
    return value;
  };
  Date date{.month = month_named(words[at]), .day = take(at + 1, day_named)};
  date.year = take(at + (date.day != 0 ? 2 : 1), year_named);
  if (date.day == 0 && at > 0) date.day = take(at - 1, day_named);
  // Alone, "may" and "dec" are more often something else.
  const bool is_sure =
      date.day != 0 || date.year != 0 || words[at].size() > 3 || words[at] == "May";
  return is_sure ? date : Date();
}

// It, and the day on either side into which it reaches.
std::vector<Date> dates_in_utc(Date date) {
  const Date first{date.year != 0 ? date.year : local_date_of(now()).year, date.month,
                   std::max(date.day, 1)};
  const Date after = date.day != 0 ? Date{first.year, date.month, date.day + 1}
                                   : Date{first.year, date.month + 1, 1};
  std::vector<Date> dates{date};
  for (const Time edge : {start_of_local_day(first), start_of_local_day(after) - 1}) {
    Date in_utc = date_of(edge);
    if (in_utc.day == local_date_of(edge).day) continue;
    if (date.year == 0) in_utc.year = 0;
    dates.push_back(in_utc);
  }
  return dates;
}

}  // namespace

QueryDates find_dates(const std::vector<std::string_view>& words) {
  QueryDates dates{.is_part = std::vector<bool>(words.size())};
  for (std::size_t at = 0; at < words.size(); ++at) {
    Date date;
    if (words[at].size() == std::string_view("2026-03-14").size()) {
      if (const std::optional<Time> time = parse_time(words[at])) date = date_of(*time);
    }
    if (month_named(words[at]) != 0) date = date_around(words, at, dates.is_part);
    if (date.month == 0) continue;
    dates.is_part[at] = true;
    dates.dates.push_back(date);
    for (const Date in_utc : dates_in_utc(date)) {
      const history::Term term = history::date_term(in_utc);
      if (std::ranges::count(dates.terms, term) == 0) dates.terms.push_back(term);
    }
  }
  return dates;
}

}  // namespace annals::search
