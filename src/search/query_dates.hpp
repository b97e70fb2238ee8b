// Finds dates in a query: 2026-03-14, 14 March 2026, March 14th, March 2026, March.
#pragma once

#include <string_view>
#include <vector>

#include "base/time.hpp"
#include "history/index/vocabulary.hpp"

namespace annals::search {

struct QueryDates {
  std::vector<Date> dates;  // Local. The year or the day may be zero.
  // For the word index, whose dates are in UTC: these cover more.
  std::vector<history::Term> terms;
  std::vector<bool> is_part;  // For each word.
};

[[nodiscard]] QueryDates find_dates(const std::vector<std::string_view>& words);

}  // namespace annals::search
