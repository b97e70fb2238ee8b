// A session may be continued on two machines. The server then holds one session with the events of
// both: those that it had keep their numbers, and a push adds its own after them.
#pragma once

#include <map>
#include <tuple>

#include "history/index/word_index.hpp"
#include "history/store/entry_writer.hpp"
#include "redact/redactor.hpp"
#include "team/manifest.hpp"

namespace annals::team {

struct MergedBlock {
  history::BlockHeader header;  // With the id of the server's block that it replaces, or zero.
  std::vector<history::Entry> entries;
};

// How a local session compares with the server's copy of it, and what joining them takes.
class Merge {
 public:
  enum class Outcome : std::uint8_t {
    nothing,  // The server has all of ours, and nothing that our rules redact.
    replace,  // Ours has all of the server's, and redacts no less.
    join      // Each has something that the other lacks.
  };

  // It reads only the blocks that the two do not have in common. `inherited` is what our copy
  // replays from other sessions. Call it in a transaction of each store.
  Merge(history::Store& local, history::Store& server, const Manifest& ours,
        history::SessionId id_there, std::vector<history::Entry> inherited);

  [[nodiscard]] Outcome outcome() const;

  // For a join. Our redaction rules have been applied to all of it.
  [[nodiscard]] const std::vector<MergedBlock>& blocks() const { return blocks_; }
  [[nodiscard]] const std::vector<history::Entry>& inherited() const { return inherited_; }
  // Brings the server's row of the session, and its usage, in line with those blocks.
  void save_totals() const;

 private:
  class Entries;

  void merge_blocks(history::Store& local);
  void merge_block(history::BlockHeader header, Entries& ours);
  void append(std::vector<history::Entry> entries);
  void merge_inherited(std::vector<history::Entry> ours);
  void merge_details();
  void retitle();
  // Returns whether `theirs` was changed.
  bool merge_entry(history::Entry& theirs, const history::Entry* ours);
  void tally(history::Entry& entry, std::int64_t sign);

  history::Store* local_;
  history::Store* server_;
  const Manifest* ours_;
  history::Session session_;  // The server's, as it becomes.
  redact::Redactor redactor_;
  history::TermCounter counter_;
  std::vector<MergedBlock> blocks_;
  std::vector<history::Entry> inherited_;
  std::map<std::tuple<std::int64_t, std::string, bool>, history::UsageChange> usage_;
  bool server_has_more_ = false;  // An event, or a redaction, that ours lacks.
  bool is_changed_ = false;       // Joining changes the server's copy.
  bool is_outdated_ = false;      // It differs from ours in form, though not in its events.
};

}  // namespace annals::team
