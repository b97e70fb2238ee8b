// The folders that the client names as its roots. The thread that reads messages keeps them up to
// date, and the one that runs calls asks for them.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "base/os/stop.hpp"

namespace annals::mcp {

using Folders = std::vector<std::string>;

// Of a result of roots/list. What is not a file: URI of this machine is left out.
[[nodiscard]] Folders folders_in(json::Value result);

class Roots {
 public:
  // `send_request` sends roots/list with that id, which is JSON.
  explicit Roots(std::function<void(const std::string& id)> send_request)
      : send_request_(std::move(send_request)) {}

  // The client has said that it can name roots. Until then it has none, and is never asked.
  void enable();
  // Those named so far stop counting at once.
  void ask_again();
  // Any response of the client. Only the one to the latest request counts.
  void take_response(json::Value message);
  // No response will come any more.
  void close();

  // Waits a few seconds for a response that is due.
  [[nodiscard]] Folders current(const Stop& stop);

 private:
  void ask(std::unique_lock<std::mutex>& lock);

  std::function<void(const std::string& id)> send_request_;
  std::mutex mutex_;
  std::condition_variable answered_;
  bool is_enabled_ = false;
  std::int64_t requests_ = 0;
  std::string awaited_id_;  // Empty if no response is due.
  Folders folders_;
};

}  // namespace annals::mcp
