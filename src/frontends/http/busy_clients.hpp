// The sockets of the proxy's clients whose exchanges are not recorded yet.
#pragma once

#include <condition_variable>
#include <mutex>
#include <set>

namespace annals::http {

class BusyClients {
 public:
  // First waits, briefly, for those that have hung up. A client may leave at its reply's last
  // word and ask again at once, and the new exchange must be recorded after the old one.
  void add(int socket);
  void remove(int socket);

 private:
  std::mutex mutex_;
  std::condition_variable removed_;
  std::set<int> sockets_;
};

}  // namespace annals::http
