#include "base/os/parallel.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <future>
#include <thread>
#include <vector>

namespace annals {

namespace {

// Linux often queues a new thread behind the one that made it, for milliseconds, while other
// cores idle. That is as long as a whole search.
void send_to_another_core([[maybe_unused]] std::jthread& thread) {
#ifdef CPU_COUNT
  cpu_set_t allowed;
  const int here = sched_getcpu();
  if (here < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(here, &others);
  // Excluding our core moves the thread. The mask is then restored, so that it is not pinned.
  pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
  pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
#endif
}

}  // namespace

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
  std::vector<std::future<void>> results;
  std::vector<std::jthread> others;
  for (std::size_t number = 1; number < threads; ++number) {
    std::packaged_task<void(std::size_t)> task(std::cref(work));
    results.push_back(task.get_future());
    send_to_another_core(others.emplace_back(std::move(task), number));
  }
  work(0);
  for (std::future<void>& result : results) result.get();
}

}  // namespace annals
