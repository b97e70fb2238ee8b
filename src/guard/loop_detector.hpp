// Watches a session's calls and steps for loops. It keeps only hashes and tools' names, and what it
// keeps does not depend on the limits.
#pragma once

#include <tuple>

#include "base/config.hpp"
#include "guard/check_failures.hpp"
#include "hosts/hook_payload.hpp"

namespace annals::guard {

struct Limits {
  std::size_t echoes = 3;
  std::size_t rounds = 3;         // Of a cycle of several calls.
  std::size_t single_rounds = 5;  // Of one call.
  std::int64_t failed_runs = 4;   // Of a check, with the same error and edits between.
  std::int64_t silent_steps = 6;
  std::int64_t silent_characters = 18'000;
};

[[nodiscard]] Limits limits_for(Sensitivity sensitivity);

// An echo is one call that keeps failing in the same way; a cycle is one or more calls that repeat
// with the same results; a stall is reasoning with no answer and no call; and a check is stuck if
// edits do not change how it fails.
enum class Loop : std::uint8_t { echo, cycle, stall, stuck };

[[nodiscard]] std::string_view name_of(Loop loop);

struct Finding {
  Loop loop = Loop::echo;
  std::int64_t step = 0;
  std::int64_t times = 0;          // Failures, rounds or steps.
  std::vector<std::string> tools;  // Those of one round.

  // What repeated.
  [[nodiscard]] std::string description() const;
  // What the agent should do instead.
  [[nodiscard]] std::string_view advice() const;
  // Whether it follows too closely on the finding reported at `told_step` (zero if none was).
  [[nodiscard]] bool is_hushed_by(std::int64_t told_step) const;
};

class LoopDetector {
 public:
  // Pass each event once. For a result, returns its call's place: an index that is valid until the
  // next call is added.
  std::optional<std::size_t> add(const Event& event);
  // The call of a tool hook counts once, whether or not the log has it. Returns its place.
  std::size_t add(const hosts::HookPayload& payload);
  void end_step();

  // The loop that this call is part of. One with no result yet counts if it would continue an echo
  // or a cycle.
  [[nodiscard]] std::optional<Finding> loop_at(std::size_t place, const Limits& limits) const;
  // Of the steps that have ended.
  [[nodiscard]] std::optional<Finding> stall(const Limits& limits) const;
  // The loop, if any, that the newest step or call is part of.
  [[nodiscard]] std::optional<Finding> newest(const Limits& limits) const;

  [[nodiscard]] CheckFailures& failures() { return failures_; }

  static auto fields(auto& self) {
    return std::tie(self.calls_, self.failures_, self.are_repeats_wanted_, self.step_,
                    self.in_step_, self.has_acted_, self.has_usage_, self.thought_,
                    self.silent_steps_, self.longest_silence_);
  }
  bool operator==(const LoopDetector&) const = default;

 private:
  enum class Outcome : std::uint8_t { unknown, passed, failed };

  struct Call {
    Hash id = 0;
    Hash signature = 0;  // Of the tool and its arguments.
    Hash gist = 0;       // As much of that as a hook and the log are sure to agree on.
    std::string tool;
    Time time = 0;
    Time ended = 0;
    std::int64_t step = 0;
    bool may_repeat = false;  // It waits, or the person asked for that.
    bool edits = false;
    CheckRun run;  // Until its result.
    bool is_script = false;
    Outcome outcome = Outcome::unknown;
    Hash result = 0;               // Zero if it is not known.
    std::int64_t failed_runs = 0;  // As CheckFailures counts them.

    static auto fields(auto& self) {
      return std::tie(self.id, self.signature, self.gist, self.tool, self.time, self.step,
                      self.ended, self.may_repeat, self.edits, self.run, self.is_script,
                      self.outcome, self.result, self.failed_runs);
    }
    bool operator==(const Call&) const = default;
  };

  void begin_step();
  void act();
  void add_call(const Event& call);
  void add_result(Call& call, const Event& result);
  void begin_turn(std::string_view prompt);
  [[nodiscard]] std::size_t place_of(const Event& call);
  [[nodiscard]] std::optional<Finding> echo_at(std::size_t place, const Limits& limits) const;
  [[nodiscard]] std::size_t rounds_until(std::size_t last, std::size_t period) const;
  [[nodiscard]] std::optional<Finding> cycle_at(std::size_t place, const Limits& limits) const;

  std::vector<Call> calls_;  // The latest since the last prompt, in the order of making.
  CheckFailures failures_;
  std::int64_t step_ = 0;            // A step is one answer of the model.
  bool are_repeats_wanted_ = false;  // In this turn.
  bool in_step_ = false;
  bool has_acted_ = false;    // In this step, by text or a call.
  bool has_usage_ = false;    // The log shows where each answer ends.
  std::int64_t thought_ = 0;  // Characters of reasoning in this step.
  std::int64_t silent_steps_ = 0;
  std::int64_t longest_silence_ = 0;
};

}  // namespace annals::guard
