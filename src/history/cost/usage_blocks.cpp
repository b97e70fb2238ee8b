#include "history/cost/usage_blocks.hpp"

#include "history/store/entry_writer.hpp"

namespace annals::history {

std::vector<Time> usage_block_starts(Store& store, const std::string& host, Time since) {
  // Each block's start depends on the one before, back to a pause of five hours.
  for (std::int64_t looked_back = 2 * day_ms;; looked_back *= 4) {
    const Time from = std::max<Time>(since - looked_back, 0);
    std::vector<Time> starts;
    bool is_anchored = from == 0;
    Time previous = from;
    for (const std::int64_t quarter_hour :
         store.db().integers("SELECT DISTINCT quarter_hour FROM sessions s CROSS JOIN usage "
                             "WHERE session = s.id AND ended >= ?1 AND ?2 IN ('', host) "
                             "AND quarter_hour > ?3 ORDER BY 1",
                             from, host, from / quarter_hour_ms)) {
      const Time time = quarter_hour * quarter_hour_ms;
      if (time - previous >= usage_block_ms && previous <= since - usage_block_ms)
        is_anchored = true;
      if (starts.empty() || time >= starts.back() + usage_block_ms)
        starts.push_back(time / hour_ms * hour_ms);
      previous = time;
    }
    if (is_anchored || starts.empty()) return starts;
  }
}

}  // namespace annals::history
