// How files differ from an earlier state, in the terms of a record: by their units.
#pragma once

#include <set>

#include "impact/plan/selector.hpp"
#include "impact/record/record.hpp"

namespace annals::impact {

struct Difference {
  enum class Kind : std::uint8_t {
    in_units,    // Its top level is as it was, so it concerns only those who use a changed unit.
    as_data,     // It concerns only those who read it.
    as_a_whole,  // The static rules decide, with what the record adds.
  };

  Change change;
  Kind kind = Kind::as_a_whole;
  std::set<Hash> kept;        // With `in_units`: the keys that are unchanged.
  bool is_unchecked = false;  // A syntax error in it, which no test need run into, would be unseen.
};

class Differ {
 public:
  Differ(const Record& record, Selector& selector);

  // Against git's base.
  [[nodiscard]] Difference from_base(const Change& change) const;
  // Against the record, for each file that differs from it.
  [[nodiscard]] std::vector<Difference> from_record(const std::vector<Pattern>& ignored) const;
  // Whether it has lost a file that is no longer in the tree, and whose effect cannot be traced.
  [[nodiscard]] bool has_lost_configuration() const;
  [[nodiscard]] bool is_used(FileId file) const { return was_run_[file] || was_read_[file]; }

 private:
  [[nodiscard]] Difference as_a_whole(Change change) const;
  [[nodiscard]] bool can_go_by_units(FileId file) const;
  [[nodiscard]] std::optional<Outline> outline_now(FileId file) const;

  const Record* record_;
  const Tree* tree_;
  std::vector<bool> was_run_;
  std::vector<bool> was_read_;
  Graph::Trail loaded_unseen_;  // By settings and setup that run outside the tests' processes.
};

}  // namespace annals::impact
