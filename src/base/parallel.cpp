#include "base/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <future>
#include <thread>
#include <vector>

namespace annals {

std::size_t core_count() {
#ifdef CPU_COUNT
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    return static_cast<std::size_t>(CPU_COUNT(&allowed));
  }
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

void run_on_threads(std::size_t threads, const std::function<void(std::size_t)>& work) {
  std::vector<std::future<void>> others;  // Each waits for its thread when destroyed.
  for (std::size_t number = 1; number < threads; ++number) {
    others.push_back(std::async(std::launch::async, std::cref(work), number));
  }
  work(0);
  for (std::future<void>& other : others) other.get();
}

}  // namespace annals
