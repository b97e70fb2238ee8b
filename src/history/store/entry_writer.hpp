// Every change to stored entries goes through here, which keeps the blocks, the word index, the
// sessions' counts and the usage totals in step. Use it in a transaction, and flush before the end.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "history/index/word_index.hpp"
#include "history/store/transcript.hpp"

namespace annals::history {

// To one row of the table `usage`.
struct UsageChange {
  std::int64_t calls = 0;
  Tokens tokens;
  std::int64_t cost_nano_usd = 0;

  // With -1, it takes the call back.
  void add(const Tokens& more, std::int64_t nano_usd, std::int64_t sign);
};

class EntryWriter {
 public:
  explicit EntryWriter(Store& store) : store_(&store), words_(store) {}

  // The caller may change the session. flush() saves it, and invalidates the reference.
  [[nodiscard]] Session& session(SessionId id);
  [[nodiscard]] Session& add_session(Session session);

  // `entries` must have been through TermCounter::analyse(). `blocks` is what pack_blocks() made of
  // them, or empty to have them packed here.
  void append(Session& session, std::vector<Entry> entries, std::vector<PackedBlock> blocks);
  // Valid until the next call of any method.
  [[nodiscard]] const Entry& read(Place place) { return open(place); }
  void replace(Place place, Entry entry);
  // Stores `entries`, whose keys the session owns or replays already, in place of all that it has.
  void rewrite(Session& session, std::vector<Entry> entries);
  // Adds the entry to its session's counts and to the usage, or with -1 takes it from them.
  void tally(Session& session, const Entry& entry, std::int64_t sign);

  void flush();

 private:
  struct Summary {
    std::string steps;
    std::string filter;
  };

  void save(BlockHeader& header, const PackedBlock& packed);
  void flush_summaries();
  // Session, quarter hour, the rate's label, and whether the log states a cost.
  using UsageCell = std::tuple<SessionId, std::int64_t, std::string, bool>;

  Entry& open(Place place);
  void close_block();
  bool extend_last_block(Session& session, std::vector<Entry>& entries);

  Store* store_;
  WordIndexWriter words_;
  TermCounter counter_;
  std::map<SessionId, Session> sessions_;
  std::map<UsageCell, UsageChange> usage_changes_;

  // The one block that is being read or changed.
  BlockHeader block_;
  std::vector<Entry> entries_;
  std::map<BlockId, Summary> summaries_;  // Of the blocks saved since the last flush.
  bool is_changed_ = false;
};

inline constexpr std::int64_t quarter_hour_ms = 15 * minute_ms;

}  // namespace annals::history
