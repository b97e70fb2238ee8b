#include "frontends/http/busy_clients.hpp"

#include <algorithm>
#include <chrono>

#include "frontends/http/loopback.hpp"

namespace annals::http {

void BusyClients::add(int socket) {
  constexpr auto patience = std::chrono::milliseconds(500);
  std::unique_lock lock(mutex_);
  removed_.wait_for(lock, patience, [this] { return std::ranges::none_of(sockets_, has_hung_up); });
  sockets_.insert(socket);
}

void BusyClients::remove(int socket) {
  const std::scoped_lock lock(mutex_);
  sockets_.erase(socket);
  removed_.notify_all();
}

}  // namespace annals::http
