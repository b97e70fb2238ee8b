// A run's tool calls, each with its result and the time that it took.
#pragma once

#include "events/activity.hpp"
#include "profile/run.hpp"

namespace annals::profile {

// It points into its run.
struct Call {
  const Event* request = nullptr;
  const Event* result = nullptr;
  std::size_t request_at = 0;  // Among the run's events.
  std::size_t result_at = 0;
  std::int64_t request_seq = 0;  // As `show` numbers them.
  std::int64_t result_seq = 0;
};

struct SlowCall {
  std::int64_t seq = 0;
  std::string call;
  std::int64_t ms = 0;
  Activity activity = Activity::other;
};

inline constexpr std::size_t slow_calls_listed = 5;

// In the order of their results. A call without one is left out.
[[nodiscard]] std::vector<Call> calls_of(const Run& run);

// When the tool began its work. Nothing if all the call's time was spent waiting for the person.
[[nodiscard]] std::optional<Time> start_of_work(const Event& request, const Event& result);
// Without waits for the person. Nothing if the log does not tell.
[[nodiscard]] std::optional<std::int64_t> working_ms(const Call& call);

// As activity_of(), but a project's task that checks everything, such as `make ci`, is a test.
[[nodiscard]] Activity activity_of_call(const Event& request);
// "Bash make test", on one short line.
[[nodiscard]] std::string label_of(const Event& request);

// The few that took longest, if a second or more.
[[nodiscard]] std::vector<SlowCall> slowest_calls(const std::vector<Call>& all);

}  // namespace annals::profile
