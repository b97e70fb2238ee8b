// What a session has edited, and which tests it has run. All its text is short and redacted.
#pragma once

#include "events/event.hpp"
#include "redact/redactor.hpp"

namespace annals::guard {

class Progress {
 public:
  // Each event once.
  void add(const Event& event, const redact::Redactor& redactor);

  // The files edited, as the log names them, without documentation; the latest last.
  [[nodiscard]] const std::vector<std::string>& edited() const { return edited_; }
  [[nodiscard]] std::int64_t edits() const { return edits_; }
  // Whether a command since the last edit ran this test. The path is from the worktree's root.
  [[nodiscard]] bool has_run(std::string_view test) const;

  static auto fields(auto& self) {
    return std::tie(self.edited_, self.edits_, self.runs_, self.open_edits_);
  }
  bool operator==(const Progress&) const = default;

 private:
  struct TestRun {
    Hash call = 0;
    std::vector<std::string> filters;  // None: all tests.
    std::int64_t edits_before = 0;

    [[nodiscard]] bool takes_in(std::string_view test) const;

    static auto fields(auto& self) { return std::tie(self.call, self.filters, self.edits_before); }
    bool operator==(const TestRun&) const = default;
  };

  struct OpenEdit {
    Hash call = 0;
    std::vector<std::string> files;

    static auto fields(auto& self) { return std::tie(self.call, self.files); }
    bool operator==(const OpenEdit&) const = default;
  };

  void add_command(const Event& call, const redact::Redactor& redactor);
  void add_result(const Event& result);

  std::vector<std::string> edited_;
  std::int64_t edits_ = 0;
  std::vector<TestRun> runs_;
  std::vector<OpenEdit> open_edits_;
};

}  // namespace annals::guard
