// The board's rules. Each call is one durable transaction, and many processes may call at once.
// A refusal is an Error whose hint is the next step, and changes nothing.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "board/board_writer.hpp"

namespace annals::board {

inline constexpr std::size_t max_text_bytes = std::size_t{1} << 20;
inline constexpr std::size_t max_name_bytes = 200;
inline constexpr std::size_t max_labels = 32;

// Settings, and the clock, logs and worktrees as callbacks, so that the board itself needs no git
// or processes.
struct Surroundings {
  redact::Redactor redactor;
  std::int64_t stale_after_ms = 30 * minute_ms;
  std::string worktree;  // The caller's.
  std::function<Time()> clock = now;
  // When the actor last wrote to an agent's log; zero if never. Asked with no lock held.
  std::function<Time(const std::string& actor)> last_seen_in_logs;
  // Of a worktree's content now; empty if it is gone. Asked with no lock held.
  std::function<std::string(const std::string& worktree)> tree_hash;
  // These two may be empty, and are asked with no lock held too.
  std::function<std::string()> baseline;  // Of the caller's worktree now.
  // Whether code that a known test runner covers has changed there since then.
  std::function<bool(const std::string& worktree, const std::string& baseline)> has_code_to_test;
};

// The fields of a new task, or the changes to one. A field that is not set keeps its value.
struct Plan {
  std::optional<std::string> title;
  std::optional<std::string> note;
  std::optional<std::int64_t> priority;
  std::optional<std::vector<std::string>> labels;
  std::optional<TaskId> parent;
  std::optional<std::string> verify;
  bool is_verify_unseen = false;  // It was not set on a command line, so running it needs consent.
  std::vector<TaskId> after;      // Predecessors to add.
  std::vector<TaskId> not_after;  // Predecessors to drop.
};

class Board {
 public:
  // `store` must outlive the board.
  Board(Store& store, Scope scope, Surroundings surroundings);

  [[nodiscard]] Store& store() { return *store_; }
  [[nodiscard]] const Scope& scope() const { return scope_; }
  [[nodiscard]] const Surroundings& surroundings() const { return surroundings_; }

  // These throw `not_found`, also for a row outside the scope.
  [[nodiscard]] Task task(TaskId id);
  [[nodiscard]] Fact fact(FactId id);

  // Whether it is held by someone who has shown no activity for too long.
  [[nodiscard]] bool is_stale(const Task& task);

  // Why a passing receipt would not get its pending task accepted now; empty if it would.
  [[nodiscard]] std::string why_stale(const Task& task, const Receipt& receipt);

  // A name is stored as it is, so one that holds a secret is refused.
  void require_plain_name(std::string_view what, std::string_view name) const;

  Task add_task(const Plan& plan, const std::string& run, const Actor& actor);
  Task edit(TaskId id, const Plan& plan, const Actor& actor);
  // Takes the kind, confidence, task, run, pointer, evidence and text of `fact`.
  Fact add_fact(Fact fact, const Actor& actor);
  Handoff hand_off(TaskId id, const std::string& to, const std::string& note,
                   const std::string& run, const Actor& actor);

  Task claim(TaskId id, const Actor& actor);
  // Claims the most urgent ready task, the oldest among equals; of any run if none is given. Throws
  // `not_found` if no task is ready.
  Task claim_next(const std::optional<std::string>& run, const Actor& actor);
  // These throw `conflict` if the present owner or lead was active within `stale_after_ms`. An
  // actor who leads all may always take the lead.
  Task take_over_claim(TaskId id, const Actor& actor);
  Task take_over_lead(TaskId id, const Actor& actor);
  Task release(TaskId id, const Actor& actor);
  Task reassign(TaskId id, const std::string& to, const std::string& note, const Actor& actor);
  Task submit(TaskId id, const std::string& note, const Actor& actor);
  // A waiver is the reason to go without evidence or a receipt.
  Task accept(TaskId id, const std::optional<std::string>& waiver, const Actor& actor);
  Task reject(TaskId id, const std::string& reason, const Actor& actor);
  Task cancel(TaskId id, const std::string& reason, const Actor& actor);
  // Throws unless the task can take a receipt.
  void require_verifiable(const Task& task, const Actor& actor) const;
  // `files` have changed since the task was claimed.
  Task add_receipt(Receipt receipt, const Actor& actor, const std::vector<std::string>& files = {});

 private:
  // Starts a write transaction, and records that the actor is active.
  [[nodiscard]] BoardWriter begin(const Actor& actor);
  // Saves the task, records the step and commits.
  Task conclude(BoardWriter& writer, Task task, const Actor& actor, std::string action,
                const std::string& note = {}) const;
  [[nodiscard]] std::string baseline() const;
  [[nodiscard]] bool has_code_to_test(const Task& task, const std::string& worktree);
  Task give_to(BoardWriter& writer, Task task, const Actor& actor, const std::string& baseline);
  void apply(const Plan& plan, Task& task, const Actor& actor);
  void link(BoardWriter& writer, const Task& task, const Plan& plan);
  void require_resolvable(const Fact& resolver);
  void require_predecessors_finished(const Task& task, std::string_view action);
  [[nodiscard]] std::string hash_of_verified_tree(const Receipt& receipt) const;
  struct Staleness {
    std::string cause;
    std::string step;
  };
  // `tree_hash` is the present one of the worktree that the receipt names.
  [[nodiscard]] std::optional<Staleness> staleness_of(const Task& task, const Receipt& receipt,
                                                      const std::string& tree_hash);
  void require_no_open_blockers(const Task& task);
  void require_evidence(const Task& task, const Task& checked, const std::string& tree_hash,
                        bool needs_tests);

  [[nodiscard]] Time last_on_board(const std::string& actor);
  [[nodiscard]] bool is_recent(Time time) const;
  // The actor's last write to a log. Zero, without reading logs, if it was recently active on the
  // board.
  [[nodiscard]] Time last_in_logs(const std::string& actor);
  void require_gone(const std::string& holder, const std::string& asked_about, Time in_logs,
                    const Task& task);

  // These throw `bad_input`, and redact.
  [[nodiscard]] std::string text(std::string_view what, std::string_view typed) const;
  [[nodiscard]] std::string required_text(std::string_view what, std::string_view typed) const;

  Store* store_;
  Scope scope_;
  Surroundings surroundings_;
};

// Of an actor, a run or a label. Throws `bad_input`.
void require_name(std::string_view what, std::string_view name);

[[nodiscard]] std::string how_to_verify(const Task& task, const std::string& from_worktree);
// The command that resolves a blocker.
[[nodiscard]] std::string how_to_resolve(const Fact& blocker);

}  // namespace annals::board
