// Codex's tool calls and their results. An output has no error flag: how a call ended is in its
// text, or in an event that comes between the two.
#pragma once

#include <string_view>

#include "base/json.hpp"
#include "hosts/codex/turns.hpp"
#include "hosts/common/transcript.hpp"

namespace annals::hosts::codex {

class Calls {
 public:
  Calls(Transcript& transcript, Turns& turns) : transcript_(transcript), turns_(turns) {}

  void read_call(std::string_view tool, json::Value item, json::Value encoded);
  void read_output(json::Value item);
  void read_command_end(std::string_view id, json::Value end);
  void read_patch_end(std::string_view id, json::Value end);
  void remember(const CursorState& state);

 private:
  Transcript& transcript_;
  Turns& turns_;
  json::Parser parser_;    // For JSON inside strings.
  RecentKeys open_calls_;  // Their kinds.
  Hash open_script_ = 0;
  RecentKeys exit_codes_;  // Of open calls.
};

// Of a call that has ended, and whose output the log does not have yet.
[[nodiscard]] std::optional<std::int64_t> exit_code_of_open_call(const Cursor& cursor,
                                                                 std::string_view id);

}  // namespace annals::hosts::codex
