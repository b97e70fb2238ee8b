// The rules for taking prepared events into the store: each is stored once, by the session that
// had it first, and what was forgotten or excluded stays out. Use it in a transaction.
#pragma once

#include <cstdint>
#include <limits>
#include <set>
#include <vector>

#include "history/ledger.hpp"
#include "history/prepare.hpp"

namespace annals::history {

class Intake {
 public:
  explicit Intake(Store& store) : store_(&store), ledger_(store) {}

  enum class Verdict : std::uint8_t { taken, forgotten, excluded };
  Verdict take(PreparedSession prepared);
  // Before each commit.
  void flush() { ledger_.flush(); }

  [[nodiscard]] std::int64_t sessions_added() const { return sessions_added_; }
  [[nodiscard]] std::int64_t events_added() const { return events_added_; }
  [[nodiscard]] bool placed_any() const { return !placed_.empty(); }

 private:
  Verdict screen(PreparedSession& prepared);
  Session& describe(const PreparedSession& prepared);
  // Returns whether `entry`, perhaps changed, is to be appended after `accepted`.
  bool reconcile(Session& session, Entry& entry, std::vector<Entry>& accepted);

  Store* store_;
  Ledger ledger_;
  std::set<const Site*> placed_;
  std::int64_t sessions_added_ = 0;
  std::int64_t events_added_ = 0;
};

// Keeps out the session's events up to and including `until`.
void leave_out(Store& store, Hash session_key, Time until);
inline constexpr Time forever = std::numeric_limits<Time>::max();

}  // namespace annals::history
