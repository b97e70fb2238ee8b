#include "frontends/mcp/call_queue.hpp"

namespace annals::mcp {

CallQueue::CallQueue() : worker_([this] { work(); }) {}

CallQueue::~CallQueue() {
  {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
  }
  changed_.notify_one();
  worker_.join();
}

void CallQueue::add(std::string id, std::function<void(const Stop&)> run) {
  const std::scoped_lock lock(mutex_);
  Call& call = calls_.emplace_back();
  call.id = std::move(id);
  call.run = std::move(run);
  changed_.notify_one();
}

void CallQueue::cancel(std::string_view id) {
  const std::scoped_lock lock(mutex_);
  for (Call& call : calls_) {
    if (call.id == id) call.is_cancelled = true;
  }
}

void CallQueue::work() {
  for (std::unique_lock lock(mutex_);; calls_.pop_front()) {
    changed_.wait(lock, [this] { return is_closed_ || !calls_.empty(); });
    if (calls_.empty()) return;
    const Call& call = calls_.front();
    lock.unlock();
    if (!call.is_cancelled) call.run(Stop(call.is_cancelled));
    lock.lock();
  }
}

}  // namespace annals::mcp
