// A session's events, or those around one, fitted to a budget.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "history/store/sessions.hpp"

namespace annals::search {

struct ShowRequest {
  std::optional<std::int64_t> around;
  std::int64_t context = 5;  // Events on each side of it.
  bool compacted_only = false;
  std::vector<EventKind> kinds;  // If any, the target and events of these kinds alone.
  std::string holding;           // Likewise, those that hold this text, in any case.
  std::string subagent;          // Likewise, those that started a session whose id so begins.
  std::size_t budget = 0;        // Characters in all; zero is no limit.
  std::size_t max_event_characters = 0;  // For all but the target; zero is no limit.
};

struct ShownEvent {
  std::int64_t seq = 0;
  Event event;
  std::int64_t partner = 0;        // The seq of a call's result, or of a result's call.
  std::size_t max_characters = 0;  // What the budget leaves for its text; zero is all.
  bool has_failed_result = false;  // Of a call.
};

struct Excerpt {
  std::vector<ShownEvent> events;
  std::int64_t omitted = 0;  // For lack of space.
};

// A target's call or result is included, however far away. When space is short, the target is
// the last to go. Call it in a snapshot.
[[nodiscard]] Excerpt show(history::Store& store, const history::Session& session,
                           const ShowRequest& request);

using ShownVisitor = std::function<void(ShownEvent& shown)>;

// The events that show() gives without a budget, for a session that may not fit in memory. Use it
// within one snapshot, and keep the three arguments alive.
class Selection {
 public:
  // Reads the events once, to pair calls with results. So damage is found before anything is shown.
  Selection(history::Store& store, const history::Session& session, const ShowRequest& request);

  // Reads them again, a block at a time.
  void for_each(const ShownVisitor& visit) const;

 private:
  struct Partner {
    std::int64_t seq = 0;
    bool has_failed = false;  // Of a result.
  };

  void find_partners(std::int64_t first, std::int64_t last);

  history::Store* store_;
  const history::Session* session_;
  const ShowRequest* request_;
  std::int64_t context_ = 0;
  std::int64_t first_ = 0;
  std::int64_t last_ = 0;
  std::unordered_map<std::int64_t, Partner> partners_;  // Of each call and each result.
};

// The numbers of those events.
[[nodiscard]] std::vector<std::int64_t> numbers_shown(history::Store& store,
                                                      const history::Session& session,
                                                      const ShowRequest& request);

// The last event that compaction pushed out of the model's view; zero if there is none.
[[nodiscard]] std::int64_t last_compacted_seq(history::Store& store,
                                              const history::Session& session);

}  // namespace annals::search
