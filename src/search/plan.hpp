// What ranked search and the scan share: the plan that they are given, and how a hit is made.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "search/search.hpp"

namespace annals::search {

struct SearchPlan {
  std::vector<history::SessionSize> sessions;  // The most recently active first.
  EventFilter filter;
  std::size_t wanted = 0;  // Hits.
  std::size_t per_session = 0;
  Stop stop;
  // A ranking holds about this many postings, and as many candidates, at a time.
  std::size_t window_postings = 100'000;
};

// The text around `focus`, cut at spaces where it can be. `matches` are in order and do not
// overlap.
[[nodiscard]] Snippet make_snippet(std::string_view text, TextRange focus,
                                   std::span<const TextRange> matches);

[[nodiscard]] Hit make_hit(const history::BlockHeader& block, std::size_t slot, const Event& event,
                           Snippet snippet);

}  // namespace annals::search
