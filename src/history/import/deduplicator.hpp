// The rules for taking prepared events into the store: each is stored once, by the session that
// had it first, and what was forgotten or excluded stays out. Use it in a transaction.
#pragma once

#include <cstdint>
#include <limits>
#include <set>
#include <vector>

#include "history/import/prepare.hpp"
#include "history/import/rereading.hpp"

namespace annals::history {

class Deduplicator {
 public:
  Deduplicator(Store& store, WorkspacePolicies& policies);

  enum class Verdict : std::uint8_t { taken, forgotten, excluded };
  // `rereading` is null unless the log is being read from its start.
  Verdict take(PreparedSession prepared, Rereading* rereading = nullptr);
  [[nodiscard]] Rereading rereading(const hosts::Host& host, bool is_of_known_log) {
    return {*store_, writer_, host, is_of_known_log};
  }
  void finish(Rereading& rereading) {
    events_added_ = std::max<std::int64_t>(0, events_added_ - rereading.finish());
  }
  // For the sessions of logs that were read for the first time, once all of them are in.
  void settle(const std::set<Hash>& session_keys);
  // Before each commit.
  void flush() { writer_.flush(); }

  [[nodiscard]] std::int64_t sessions_added() const { return sessions_added_; }
  [[nodiscard]] std::int64_t events_added() const { return events_added_; }
  [[nodiscard]] bool placed_any() const { return !placed_.empty(); }

 private:
  Verdict screen(PreparedSession& prepared);
  bool is_forgotten(PreparedSession& prepared);
  void drop_forgotten_events(PreparedSession& prepared);
  void drop_renamed_forgotten_events(PreparedSession& prepared);
  Session& describe(PreparedSession& prepared);
  const redact::Redactor& redact_for(const Session& session, PreparedSession& prepared);
  // Returns whether `entry`, perhaps changed, is to be appended after `accepted`.
  bool reconcile(Session& session, Entry& entry, std::vector<Entry>& accepted);

  Store* store_;
  WorkspacePolicies* policies_;
  EntryWriter writer_;
  bool has_forgotten_;  // Otherwise no event needs looking up.
  std::set<const WorkspacePolicy*> placed_;
  std::set<SessionId> unshared_;  // Added here, with no event in common with another session.
  std::int64_t sessions_added_ = 0;
  std::int64_t events_added_ = 0;
};

// Keeps out the session's title, and its events up to and including `until`.
void leave_out(Store& store, Hash session_key, Time until);
// In the table `originals`, the owner of what was forgotten, which no fork may bring back.
inline constexpr SessionId nobody = 0;
inline constexpr Time forever = std::numeric_limits<Time>::max();

}  // namespace annals::history
