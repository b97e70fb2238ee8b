// Finds dates in a query: 2026-03-14, 14 March 2026, March 14th, March 2026, March.
#pragma once

#include <string_view>
#include <vector>

#include "history/index/vocabulary.hpp"

namespace annals::search {

struct QueryDates {
  std::vector<history::Term> terms;  // For the word index.
  std::vector<bool> is_part;         // For each word.
};

[[nodiscard]] QueryDates find_dates(const std::vector<std::string_view>& words);

}  // namespace annals::search
