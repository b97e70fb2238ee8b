// What a session is in the middle of, and how it got there. All its text is short and redacted.
#pragma once

#include <tuple>

#include "events/event.hpp"
#include "redact/redactor.hpp"

namespace annals::guard {

struct Todo {
  std::string id;  // Where the host numbers them.
  std::string text;
  bool is_started = false;

  static auto fields(auto& self) { return std::tie(self.id, self.text, self.is_started); }
  bool operator==(const Todo&) const = default;
};

class SessionState {
 public:
  // Each event once.
  void add(const Event& event, const redact::Redactor& redactor);

  // Those in progress, and then those pending, each in the order of the list.
  [[nodiscard]] std::vector<Todo> unfinished_todos() const;
  // Those that were started and have not returned.
  [[nodiscard]] std::vector<std::string> subagents() const;
  [[nodiscard]] std::int64_t compactions() const { return compactions_; }
  // The first and the latest prompts that compaction pushed out, with what followed each.
  // `is_all_out` is for a compaction that the log does not show yet.
  [[nodiscard]] std::string outline(bool is_all_out, std::size_t max_bytes) const;

  static auto fields(auto& self) {
    return std::tie(self.todos_, self.subagents_, self.turns_, self.turn_count_, self.turns_out_,
                    self.compactions_, self.last_compaction_);
  }
  bool operator==(const SessionState&) const = default;

 private:
  struct Subagent {
    Hash call = 0;
    std::string id;  // Set if its call returned while it still runs.
    std::string purpose;
    static auto fields(auto& self) { return std::tie(self.call, self.id, self.purpose); }
    bool operator==(const Subagent&) const = default;
  };
  struct Turn {
    std::int64_t number = 0;
    std::int64_t ordinal = 0;
    std::string prompt;
    std::int64_t calls = 0;
    std::vector<std::string> edited;
    static auto fields(auto& self) {
      return std::tie(self.number, self.ordinal, self.prompt, self.calls, self.edited);
    }
    bool operator==(const Turn&) const = default;
  };

  void add_todos(const Event& event, const redact::Redactor& redactor);
  void keep_todo(Todo todo);
  void add_call(const Event& call, const redact::Redactor& redactor);
  void add_news(const Event& event);
  void add_compaction(const Event& event);

  std::vector<Todo> todos_;  // Unfinished.
  std::vector<Subagent> subagents_;
  std::vector<Turn> turns_;
  std::int64_t turn_count_ = 0;
  std::int64_t turns_out_ = 0;
  std::int64_t compactions_ = 0;
  Hash last_compaction_ = 0;
};

// One short, redacted line. Redaction comes first and covers far more than is kept, as a secret
// that has been cut may no longer be recognised.
[[nodiscard]] std::string brief(std::string_view text, const redact::Redactor& redactor);

}  // namespace annals::guard
