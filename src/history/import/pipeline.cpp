#include "history/import/pipeline.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "base/os/parallel.hpp"
#include "base/scope_exit.hpp"

namespace annals::history {
namespace {

// More would only wait for the writer, each with its own buffers.
constexpr std::size_t max_readers = 6;
constexpr std::size_t max_waiting_bytes = std::size_t{16} << 20;

std::size_t memory_of(const Delivery& delivery) {
  std::size_t bytes = sizeof delivery;
  for (const PreparedSession& session : delivery.batch.sessions) {
    for (const Entry& entry : session.entries) {
      bytes += sizeof entry + entry.event.text.size() + entry.terms.size() * sizeof(Term);
    }
  }
  return bytes;
}

class DeliveryQueue {
 public:
  explicit DeliveryQueue(std::size_t producers) : producers_(producers) {}

  // Returns false if the consumer has gone.
  bool push(Delivery delivery) {
    std::unique_lock lock(mutex_);
    bytes_ += memory_of(delivery);
    waiting_.push_back(std::move(delivery));
    filled_.notify_one();
    drained_.wait(lock, [this] { return bytes_ < max_waiting_bytes || is_closed_; });
    return !is_closed_;
  }

  // Empty when all producers have left.
  std::optional<Delivery> pop() {
    std::unique_lock lock(mutex_);
    filled_.wait(lock, [this] { return !waiting_.empty() || producers_ == 0; });
    if (waiting_.empty()) return std::nullopt;
    Delivery delivery = std::move(waiting_.front());
    waiting_.pop_front();
    bytes_ -= memory_of(delivery);
    drained_.notify_one();
    return delivery;
  }

  void leave_as_producer() {
    const std::scoped_lock lock(mutex_);
    --producers_;
    filled_.notify_one();
    drained_.notify_all();
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    drained_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable filled_;
  std::condition_variable drained_;
  std::deque<Delivery> waiting_;
  std::size_t bytes_ = 0;
  std::size_t producers_;
  bool is_closed_ = false;
};

class LogWorker {
 public:
  LogWorker(DeliveryQueue& queue, WorkspacePolicies& policies, const Stop& stop)
      : queue_(&queue), policies_(&policies), stop_(stop) {}

  // Returns whether to go on to another log.
  bool deliver(std::size_t index, const PendingLog& log) {
    try {
      return read(index, log);
    } catch (const std::exception& error) {
      return queue_->push({.log = index, .failure = error.what()});
    }
  }

 private:
  bool read(std::size_t index, const PendingLog& log) {
    if (stop_.requested()) return false;
    const std::string& path = log.source.path;
    const hosts::Host* host =
        log.source.host != nullptr ? log.source.host : hosts::detect_host(path);
    if (host == nullptr) return queue_->push({.log = index, .bytes_read = log.source.stamp.size});

    const std::unique_ptr<hosts::Reader> reader = host->open(path, log.position.cursor);
    reader->use_known_ids(policies_->known_ids());
    OpenCalls calls = log.position.calls;
    std::int64_t offset = log.position.cursor.offset;
    while (!stop_.requested()) {
      hosts::Batch batch = reader->next();
      const bool is_last = batch.is_last;
      const std::int64_t bytes_read = std::max(batch.bytes_read, batch.cursor.offset - offset);
      offset = batch.cursor.offset;

      Delivery delivery{.log = index,
                        .batch = prepare(std::move(batch), *policies_, calls, counter_),
                        .bytes_read = bytes_read};
      delivery.batch.notes.host = host->name;
      if (!queue_->push(std::move(delivery))) return false;
      if (is_last) return true;
    }
    return false;
  }

  DeliveryQueue* queue_;
  WorkspacePolicies* policies_;
  Stop stop_;
  TermCounter counter_;
};

}  // namespace

void read_in_parallel(const std::vector<PendingLog>& logs, WorkspacePolicies& policies,
                      const Stop& stop, const std::function<void(Delivery&)>& consume) {
  const std::size_t readers = std::min({core_count(), max_readers, logs.size()});
  DeliveryQueue queue(readers);
  std::atomic<std::size_t> next = 0;

  run_on_threads(readers + 1, [&](std::size_t thread) {
    if (thread == 0) {
      const ScopeExit closer([&queue] { queue.close(); });
      while (std::optional<Delivery> delivery = queue.pop()) consume(*delivery);
      return;
    }
    const ScopeExit leaver([&queue] { queue.leave_as_producer(); });
    LogWorker worker(queue, policies, stop);
    for (std::size_t index = next++; index < logs.size(); index = next++) {
      if (!worker.deliver(index, logs[index])) break;
    }
  });
}

}  // namespace annals::history
