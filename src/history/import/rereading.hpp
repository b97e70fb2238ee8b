// Repairs stored sessions from a log that a newer reader reads again from its start.
//
// An event that has the same key takes the place of the stored one. One with a new key is appended
// at first, like any other. When the log ends it moves to its place, where it replaces a stored
// event of the same time that the log no longer gives. Any other stored event stays, since the log
// may have lost it, unless it is plainly a misreading of a record that is still there. The keys
// that go are listed in `withdrawn`, so that no export or server brings them back. A reading that
// is cut short starts over, and ends the same.
#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>

#include "history/store/entry_writer.hpp"
#include "hosts/host.hpp"

namespace annals::history {

// One log's. Use it in a transaction.
class Rereading {
 public:
  // With `is_of_known_log`, an older reader has read this very log.
  Rereading(Store& store, EntryWriter& writer, const hosts::Host& host, bool is_of_known_log)
      : store_(&store), writer_(&writer), host_(&host), is_of_known_log_(is_of_known_log) {}

  [[nodiscard]] bool is_of_known_log() const { return is_of_known_log_; }
  // Whether it has begun to repair any session.
  [[nodiscard]] bool is_active() const { return is_of_known_log_ || !sessions_.empty(); }

  // Before a batch of the session is stored. Returns whether the session is to be repaired.
  bool begin(const Session& session);
  // For each entry of such a session in the log's order, before it is stored.
  void take(const Session& session, const Entry& entry);
  // At the log's end. Returns the number of events that turned out to be no new ones.
  std::int64_t finish();

 private:
  struct Repair {
    std::int64_t entries_before = 0;
    std::unordered_map<Hash, std::size_t> places_in_log;  // By key.
    bool has_new_times = false;
  };

  std::int64_t put_in_order(Session& session, const Repair& repair);

  Store* store_;
  EntryWriter* writer_;
  const hosts::Host* host_;
  bool is_of_known_log_;
  std::map<SessionId, Repair> sessions_;
};

[[nodiscard]] bool is_withdrawn(Store& store, SessionId session, Hash key);

}  // namespace annals::history
