// Some hosts drop what a hook says at a start or at a prompt. It is held for their next hook that
// the model does hear.
#pragma once

#include "agent/advice.hpp"

namespace annals::agent {

// As advise(), but it gives only what will be heard now, with anything held before it.
[[nodiscard]] Advice advise_when_heard(hosts::HookPayload payload, const HookSurroundings& around);

}  // namespace annals::agent
