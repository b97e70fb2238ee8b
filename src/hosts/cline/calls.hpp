// What Cline's tools accept and return.
#pragma once

#include "base/json.hpp"
#include "events/event.hpp"

namespace annals::hosts::cline {

// Its tools take one command or file or a list of them, bare or under several names.
void read_any_shape(json::Value arguments, Event& call);

void read_outcome(ToolKind kind, Event& result);

}  // namespace annals::hosts::cline
