// Codex's tool calls and their results. An output has no error flag: how a call ended is in its
// text, or in an event that comes between the two.
#pragma once

#include <string_view>

#include "base/json.hpp"
#include "hosts/codex/nested_calls.hpp"
#include "hosts/codex/turns.hpp"
#include "hosts/common/transcript.hpp"

namespace annals::hosts::codex {

class Calls {
 public:
  Calls(Transcript& transcript, Turns& turns) : transcript_(transcript), turns_(turns) {}

  // In such a log, scripts need not be searched for the commands and patches that they may run.
  void expect_nested_calls() { lists_nested_calls_ = true; }
  void read_call(std::string_view tool, json::Value item, json::Value encoded);
  void read_output(json::Value item);
  void read_command_end(std::string_view id, json::Value end);
  void read_patch_end(std::string_view id, json::Value end);
  void read_mcp_end(json::Value end);
  // It comes before the output of the call that starts it.
  void read_subagent_start(std::string_view call_id, std::string_view thread);
  void remember(const CursorState& state);

 private:
  [[nodiscard]] bool is_nested(std::string_view id) const;
  void add_nested(NestedCall nested);
  [[nodiscard]] std::string without_echoes(json::Value parts);

  Transcript& transcript_;
  Turns& turns_;
  json::Parser parser_;    // For JSON inside strings.
  RecentKeys open_calls_;  // Their kinds.
  Hash open_script_ = 0;
  RecentKeys exit_codes_;    // Of open calls.
  RecentKeys failed_calls_;  // Open ones that have no exit code.
  bool lists_nested_calls_ = false;
  bool script_shows_edits_ = false;
  RecentKeys nested_outputs_;  // Their digests, since the last script began.
  Hash spawning_call_ = 0;
  std::string spawned_thread_;
};

// Of a call that has ended, and whose output the log does not have yet.
[[nodiscard]] std::optional<std::int64_t> exit_code_of_open_call(const Cursor& cursor,
                                                                 std::string_view id);

}  // namespace annals::hosts::codex
