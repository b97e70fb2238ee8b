// Runs calls one at a time on a thread of its own, so that the input is still read meanwhile.
#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <string>
#include <thread>

#include "base/os/stop.hpp"

namespace annals::mcp {

class CallQueue {
 public:
  CallQueue();
  CallQueue(const CallQueue&) = delete;
  CallQueue& operator=(const CallQueue&) = delete;
  // Waits for the calls that are left.
  ~CallQueue();

  void add(std::string id, std::function<void(const Stop&)> run);
  // One that has not begun is dropped.
  void cancel(std::string_view id);

 private:
  struct Call {
    std::string id;
    std::function<void(const Stop&)> run;
    std::atomic<bool> is_cancelled = false;
  };

  void work();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Call> calls_;  // The first may be running.
  bool is_closed_ = false;
  std::thread worker_;
};

}  // namespace annals::mcp
