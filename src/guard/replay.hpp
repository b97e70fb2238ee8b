// What the guard would have said in a stored session.
#pragma once

#include "guard/loop_detector.hpp"
#include "history/store/sessions.hpp"

namespace annals::guard {

struct Occasion {
  Finding finding;
  std::int64_t seq = 0;
  Time time = 0;
  std::string call;  // The start of the one that completed the loop, unless that is a stall.
};

// Call it in a snapshot.
[[nodiscard]] std::vector<Occasion> replay(history::Store& store, const history::Session& session,
                                           const Limits& limits);

}  // namespace annals::guard
