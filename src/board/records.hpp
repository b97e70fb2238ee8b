// What a board holds. All text in these is redacted. The enumerations' numbers are stored.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash.hpp"
#include "base/time.hpp"

namespace annals::board {

using BoardId = Hash;  // Of its workspace's path.
using TaskId = std::int64_t;
using FactId = std::int64_t;

enum class Status : std::uint8_t { open, claimed, submitted, rejected, accepted, cancelled };
inline constexpr auto status_names = std::to_array<std::string_view>(
    {"open", "claimed", "submitted", "rejected", "accepted", "cancelled"});

enum class FactKind : std::uint8_t { fact, artifact, decision, blocker };
inline constexpr auto fact_kind_names =
    std::to_array<std::string_view>({"fact", "artifact", "decision", "blocker"});

enum class Confidence : std::uint8_t { confirmed, plausible, refuted };
inline constexpr auto confidence_names =
    std::to_array<std::string_view>({"confirmed", "plausible", "refuted"});

[[nodiscard]] constexpr std::string_view name_of(Status status) {
  return status_names.at(static_cast<std::size_t>(status));
}
[[nodiscard]] constexpr std::string_view name_of(FactKind kind) {
  return fact_kind_names.at(static_cast<std::size_t>(kind));
}
[[nodiscard]] constexpr std::string_view name_of(Confidence confidence) {
  return confidence_names.at(static_cast<std::size_t>(confidence));
}

inline constexpr std::int64_t usual_priority = 2;
inline constexpr std::int64_t lowest_priority = 4;

struct Actor {
  std::string name;
  bool leads_all = false;  // A person at a terminal, who named no actor.
};

// Writes the blockers that stand for a status in beads, and their resolvers.
inline constexpr std::string_view status_actor = "beads status";
// Likewise for those that stand for a date, or for what other issues have yet to do.
inline constexpr std::string_view wait_actor = "beads schedule";

struct Task {
  TaskId id = 0;
  BoardId board = 0;
  Status status = Status::open;
  std::int64_t priority = usual_priority;  // 0 is the most urgent.
  TaskId parent = 0;
  std::string title;
  std::string note;
  std::vector<std::string> labels;
  std::string run;
  std::string creator;
  std::string lead;
  std::string owner;
  std::string verify;     // A shell command.
  std::string verify_by;  // Who set it.
  std::string worktree;   // Where it was last submitted.
  std::string beads_id;
  Time created = 0;
  Time updated = 0;

  // Rejection resets these two.
  std::int64_t evidence = 0;  // The number of facts that count as evidence.
  std::int64_t receipt = 0;   // The newest.

  // Derived. BoardWriter maintains these, and save() ignores them.
  bool is_ready = false;
  std::int64_t facts = 0;
  std::int64_t open_blockers = 0;
  FactId newest_fact = 0;

  [[nodiscard]] bool is_finished() const { return status >= Status::accepted; }
};

// Of a blocker. A late one is open on a finished task.
enum class Standing : std::uint8_t { settled, open, late };

struct Fact {
  FactId id = 0;
  BoardId board = 0;
  TaskId task = 0;
  FactKind kind = FactKind::fact;
  Confidence confidence = Confidence::plausible;
  Standing standing = Standing::settled;
  FactId resolves = 0;
  Time time = 0;
  std::int64_t line = 0;
  std::string run;
  std::string actor;
  std::string path;  // Of the evidence.
  std::string text;

  // It would be evidence, had its task not been rejected since. Only detail_of() sets it.
  bool is_outdated = false;

  [[nodiscard]] bool is_evidence() const {
    return confidence != Confidence::refuted && (kind <= FactKind::artifact || !path.empty());
  }
};

struct Handoff {
  std::int64_t id = 0;
  BoardId board = 0;
  TaskId task = 0;
  Time time = 0;
  std::string run;
  std::string from;
  std::string to;
  std::string note;
};

// One run of a task's verify command, or of the tests that its changes can reach.
struct Receipt {
  std::int64_t id = 0;
  TaskId task = 0;
  Time time = 0;
  std::int64_t duration_ms = 0;
  std::int64_t exit_status = 0;
  bool timed_out = false;
  std::string actor;
  std::string command;
  std::string worktree;
  std::string tree_hash;  // Empty if a file changed while the command ran.
  std::string changed;    // The first such file.
  std::string output;     // Its end.
  std::string tests;      // One a line, if it has no command.

  [[nodiscard]] bool passed() const { return exit_status == 0 && !timed_out; }
};

// A line of a task's own history.
struct Step {
  Time time = 0;
  std::string actor;
  std::string action;
  std::string note;
};

}  // namespace annals::board
