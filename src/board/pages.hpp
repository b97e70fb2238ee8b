// Reads lists a page at a time. A walk is one pass through a list, and one that finishes has
// skipped and repeated nothing. Its first page fixes the highest id that it covers, the ceiling. If
// a row at or below that joins or leaves the list, the next page throws `page_changed`.
// A page reads only its own rows and the changes since the page before.
#pragma once

#include <array>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "board/board_writer.hpp"

namespace annals::board {

struct Selection {
  List list = List::tasks;
  TaskId task = 0;                 // Only this one's facts, blockers or handoffs.
  std::optional<std::string> run;  // Nothing: of any run. Empty: without one.
};

// A row's sort key. The ready list is in this order; the others are by falling id.
struct Place {
  std::int64_t priority = 0;
  Time created = 0;
  std::int64_t id = 0;
  auto operator<=>(const Place&) const = default;
};

// What a page token holds.
struct Walk {
  // The newest row when paging began.
  std::int64_t ceiling = std::numeric_limits<std::int64_t>::max();
  std::int64_t changes_seen = 0;  // How far the change log had got.
  Place last;                     // Its id is zero before the first page.
};

// Up to `limit` rows after `walk.last`. `index` overrides the usual index, for comparing their
// costs; if it is empty, SQLite chooses.
[[nodiscard]] std::vector<Place> members_after(Store& store, const Scope& scope,
                                               const Selection& selection, const Walk& walk,
                                               std::size_t limit,
                                               std::optional<std::string_view> index = {});

class Totals {
 public:
  // With a task, only its facts, blockers and handoffs are counted.
  Totals(Store& store, const Scope& scope, TaskId task, const std::optional<std::string>& run);
  Totals() = default;

  [[nodiscard]] std::int64_t of(Counter counter) const {
    return counts_.at(static_cast<std::size_t>(counter));
  }
  [[nodiscard]] std::int64_t of(Status status) const { return of(static_cast<Counter>(status)); }
  [[nodiscard]] std::int64_t of(List list) const;

 private:
  std::array<std::int64_t, counter_count> counts_{};
};

struct Page {
  std::vector<Place> members;
  bool has_more = false;
  std::int64_t total = 0;  // In the list now, whatever the ceiling.
  Walk walk;
  Hash subject = 0;  // Of the scope and the selection.

  // Continues after the first `count` members. Empty at the end of the list.
  [[nodiscard]] std::string token_after(std::size_t count) const;
};

// Call it in a snapshot. Throws `bad_input` for a token that is damaged or of another list.
[[nodiscard]] Page read_page(Store& store, const Scope& scope, const Selection& selection,
                             std::string_view token, std::size_t limit,
                             std::optional<std::string_view> index = {});

}  // namespace annals::board
