// Builds a Claude Code log, a line at a time.
#pragma once

#include <string>
#include <string_view>

#include "base/time.hpp"

namespace annals::testing {

[[nodiscard]] std::string json_string(std::string_view text);

class ClaudeLog {
 public:
  ClaudeLog(std::string id, std::string cwd, std::string_view start = "2026-03-14T09:00:00Z");

  ClaudeLog& prompt(std::string_view text);
  // Each reply and call is a model call with 10 input tokens and 5 of output.
  ClaudeLog& reply(std::string_view text);
  ClaudeLog& call(std::string_view call_id, std::string_view tool, std::string_view input_json);
  ClaudeLog& result(std::string_view call_id, std::string_view text, bool failed = false);
  ClaudeLog& shell(std::string_view command, std::string_view output, bool failed = false);
  ClaudeLog& compaction(std::string_view summary);
  ClaudeLog& raw(std::string_view line);
  ClaudeLog& at(std::string_view time);

  // The same lines under another session id, as the host copies them.
  [[nodiscard]] ClaudeLog fork(const std::string& id) const;

  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  ClaudeLog& line(std::string_view type, std::string_view fields);
  ClaudeLog& assistant(std::string_view block);

  std::string id_;
  std::string cwd_;
  Time time_;
  int lines_ = 0;
  std::string text_;
};

}  // namespace annals::testing
