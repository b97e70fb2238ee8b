// The one server that the proxy reaches, and one request to it in flight.
#pragma once

#include <httplib.h>

#include <condition_variable>
#include <mutex>
#include <thread>

#include "profile/recorder.hpp"

namespace annals::http {

class Upstream {
 public:
  // Throws `usage` for anything but http(s)://host[:port][/path].
  explicit Upstream(const std::string& url);

  [[nodiscard]] const std::string& origin() const { return origin_; }
  [[nodiscard]] std::string path_for(const std::string& target) const;
  // Connections are kept, as a TLS handshake would cost more than all the rest.
  [[nodiscard]] std::unique_ptr<httplib::Client> take_client();
  void give_back(std::unique_ptr<httplib::Client> client);

 private:
  std::string origin_;
  std::string path_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<httplib::Client>> idle_;
};

// Sends a request on a thread of its own, and hands over the reply as it arrives.
class Relay {
 public:
  using OnEnd = std::function<void(profile::Exchange)>;
  Relay(Upstream& upstream, httplib::Request request, profile::Exchange exchange, OnEnd on_end);
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  // Hangs up on the server if it has not finished.
  ~Relay();

  // These give up once `is_abandoned` says so. Nothing: no reply came.
  [[nodiscard]] std::optional<httplib::Response> head(const std::function<bool()>& is_abandoned);
  // Empty at the end.
  [[nodiscard]] std::string next_bytes(const std::function<bool()>& is_abandoned);
  // Empty once the reply is whole.
  [[nodiscard]] std::string fault();

 private:
  void send(httplib::Request request);
  bool receive(std::string_view bytes);
  void wait(std::unique_lock<std::mutex>& lock, const std::function<bool()>& is_ready,
            const std::function<bool()>& is_abandoned);

  Upstream* upstream_;
  std::unique_ptr<httplib::Client> client_;
  profile::Exchange exchange_;
  OnEnd on_end_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<httplib::Response> head_;
  std::string unread_;
  std::string fault_ = "it was abandoned";
  bool has_ended_ = false;
  bool is_abandoned_ = false;
  std::thread sender_;
};

}  // namespace annals::http
