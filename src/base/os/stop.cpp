#include "base/os/stop.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

namespace annals {

std::int64_t steady_ms() {
  const auto elapsed = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(elapsed).count();
}

void sleep_ms(std::int64_t ms) { std::this_thread::sleep_for(std::chrono::milliseconds(ms)); }

Stop Stop::within(std::int64_t ms) const {
  Stop sooner = *this;
  sooner.deadline_ms_ = std::min(deadline_ms_, steady_ms() + ms);
  return sooner;
}

StopReason Stop::reason() const {
  if (cancelled_ != nullptr && cancelled_->load()) return StopReason::cancelled;
  return steady_ms() >= deadline_ms_ ? StopReason::deadline : StopReason::none;
}

}  // namespace annals
