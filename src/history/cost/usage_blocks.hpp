// The five-hour blocks by which subscriptions count their limits. A block starts at the full hour
// before the first call that the last block does not hold. Limits are the account's, so the calls
// of all workspaces count.
#pragma once

#include <vector>

#include "history/store/store.hpp"

namespace annals::history {

inline constexpr std::int64_t usage_block_ms = 5 * hour_ms;

// Rising, and at least those of the blocks that end after `since`. An empty host is any.
[[nodiscard]] std::vector<Time> usage_block_starts(Store& store, const std::string& host,
                                                   Time since);

}  // namespace annals::history
