// What a hook tells its agent unasked: earlier sessions that bear on a prompt, and the board's
// notes on a file that it edits. Each is told once.
#pragma once

#include <tuple>
#include <vector>

#include "agent/advice.hpp"
#include "agent/advice_text.hpp"

namespace annals::agent {

// What has been recalled to one session.
struct RecallState {
  std::vector<Hash> sessions;
  std::vector<Hash> edited_files;
  std::vector<board::FactId> noted_facts;

  static auto fields(auto& self) {
    return std::tie(self.sessions, self.edited_files, self.noted_facts);
  }
};

void tell_of_earlier_sessions(const hosts::HookPayload& payload, const HookSurroundings& around,
                              RecallState& state, AdviceText& advice);
void tell_of_edited_files(const hosts::HookPayload& payload, const HookSurroundings& around,
                          RecallState& state, AdviceText& advice);

}  // namespace annals::agent
