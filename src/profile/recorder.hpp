// Stores a proxy's exchanges as one session, on a thread of its own. Nothing that goes wrong with
// the store reaches the proxy.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "base/config.hpp"
#include "base/os/stop.hpp"
#include "hosts/model_api/exchange.hpp"
#include "redact/redactor.hpp"

namespace annals::profile {

struct Exchange {
  std::string request;
  std::string reply;
  std::string scope;
  std::vector<std::string> keys;  // From its headers. They are struck out wherever they occur.
  int status = 0;                 // Zero if the server was not reached.
  Time started = 0;
  std::int64_t duration_ms = 0;
  std::string failure;  // "interrupted" by the client, or a "provider_error".
};

struct Recording {
  std::string store;
  Config config;
  SessionInfo session;
  std::vector<std::pair<std::string, std::string>> settings;
  redact::Redactor redactor;
  std::function<void(const std::string&)> warn;
};

class Recorder {
 public:
  explicit Recorder(Recording recording);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  // Stores what is left.
  ~Recorder();

  // From any thread; it does not wait.
  void add(Exchange exchange);

 private:
  // An earlier request's lines, as hashes before and after redaction.
  struct Base {
    std::int64_t number = 0;
    std::vector<Hash> raw_lines;
    std::vector<Hash> lines;
  };

  void work();
  void close_calls(std::vector<Event>& results, Time time);
  void take(Exchange exchange);
  [[nodiscard]] Event prompt_event(const hosts::ModelRequest& request);
  void append(Event event, Time time);
  void store(const Stop& stop);

  // Only the worker uses these.
  Recording recording_;
  std::int64_t requests_ = 0;
  std::int64_t events_ = 0;
  std::deque<Base> bases_;
  std::vector<std::string> open_calls_;
  std::vector<Event> unstored_;
  std::string last_fault_;

  std::mutex mutex_;  // Guards `waiting_` and `is_closed_`.
  std::condition_variable changed_;
  std::deque<Exchange> waiting_;
  bool is_closed_ = false;
  std::thread worker_;  // Last, so that it starts after the rest is constructed.
};

}  // namespace annals::profile
