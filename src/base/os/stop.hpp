// Tells long work when to start nothing more. Cheap to ask, from any thread.
#pragma once

#include <atomic>
#include <cstdint>
#include <limits>

namespace annals {

enum class StopReason : std::uint8_t { none, deadline, cancelled };

// For intervals; never goes back.
[[nodiscard]] std::int64_t steady_ms();
void sleep_ms(std::int64_t ms);

class Stop {
 public:
  Stop() = default;
  // `cancelled` must outlive this and its copies.
  explicit Stop(const std::atomic<bool>& cancelled) : cancelled_(&cancelled) {}

  // Stops when this does, or `ms` from now.
  [[nodiscard]] Stop within(std::int64_t ms) const;
  [[nodiscard]] StopReason reason() const;
  [[nodiscard]] bool requested() const { return reason() != StopReason::none; }

 private:
  const std::atomic<bool>* cancelled_ = nullptr;
  std::int64_t deadline_ms_ = std::numeric_limits<std::int64_t>::max();
};

}  // namespace annals
