// Counts how often each error of a test, build or linter has outlived an edit. It keeps only
// hashes, and the names of known tools.
#pragma once

#include <tuple>

#include "events/checks.hpp"
#include "events/diagnostics.hpp"

namespace annals::guard {

// A check whose paths and names are hashed piece by piece, so that covers() still works on it.
struct HashedCheck {
  Check check;

  static auto fields(auto& self) {
    auto& own = self.check;
    return std::tie(own.kind, own.tool, own.suite, own.folder, own.targets, own.names);
  }
  bool operator==(const HashedCheck&) const = default;
};

// What must be known of a command to judge its result.
struct CheckRun {
  std::vector<HashedCheck> checks;  // None for any other command.
  bool hides_status = false;        // Another command's exit status may stand for the check's.
  bool is_filtered = false;         // As by grep, so its failures may not show.

  static auto fields(auto& self) {
    return std::tie(self.checks, self.hides_status, self.is_filtered);
  }
  bool operator==(const CheckRun&) const = default;
};

[[nodiscard]] CheckRun check_run_of(std::string_view command);

class CheckFailures {
 public:
  void add_edit() { ++edits_; }
  // Returns how many runs, each after an edit, have now had the oldest of this one's errors. It is
  // zero if this run passed or followed no edit, and starts again when an error goes away.
  std::int64_t add(const CheckRun& run, const Event& result);

  // To read an output takes as long as all the rest of a hook, so the latest reading is kept. It
  // changes no count, and is not compared.
  [[nodiscard]] Hash last_output() const { return judgement_.key; }
  void take_last_output_of(const CheckFailures& other) { judgement_ = other.judgement_; }

  static auto fields(auto& self) { return std::tie(self.failures_, self.edits_, self.judgement_); }
  bool operator==(const CheckFailures& other) const {
    return failures_ == other.failures_ && edits_ == other.edits_;
  }

 private:
  struct Failure {
    Hash id = 0;
    Diagnostic::Kind kind = Diagnostic::Kind::message;
    std::int64_t runs = 0;
    std::int64_t edits_before = 0;    // Its latest run.
    std::vector<HashedCheck> checks;  // Of that run.

    static auto fields(auto& self) {
      return std::tie(self.id, self.kind, self.runs, self.edits_before, self.checks);
    }
    bool operator==(const Failure&) const = default;
  };

  struct Judgement {
    Hash key = 0;  // Of all that it depends on.
    Verdict verdict = Verdict::unknown;
    std::vector<Failure> shown;

    static auto fields(auto& self) { return std::tie(self.key, self.verdict, self.shown); }
  };

  void judge(std::string_view output, bool has_failed, bool is_filtered);
  [[nodiscard]] static std::vector<Failure> failures_in(std::string_view output);
  std::int64_t count(const CheckRun& run, const std::vector<Failure>& shown);

  std::vector<Failure> failures_;  // The latest last.
  std::int64_t edits_ = 0;
  Judgement judgement_;
};

}  // namespace annals::guard
