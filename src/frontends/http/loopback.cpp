#include "frontends/http/loopback.hpp"

#include <fmt/core.h>

#include <csignal>
#include <thread>

#include "base/error.hpp"
#include "base/os/stop.hpp"
#include "base/text.hpp"

namespace annals::http {
namespace {

constexpr std::size_t server_threads = 64;
constexpr int highest_descriptor = 1024;

sigset_t stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  return signals;
}

}  // namespace

int bind_to_loopback(httplib::Server& server, int port) {
  server.new_task_queue = [] { return new httplib::ThreadPool(server_threads); };
  server.set_tcp_nodelay(true).set_keep_alive_timeout(1).set_keep_alive_max_count(1000);
  // By itself the library would share the port with a second server.
  server.set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  if (port == 0) return server.bind_to_any_port("127.0.0.1");
  if (!server.bind_to_port("127.0.0.1", port))
    throw Error(ErrorCode::busy, fmt::format("port {} cannot be used", port),
                "--port 0 picks a free one");
  return port;
}

bool is_local(const httplib::Request& request, int port) {
  const auto is_own = [port](const std::string& name) {
    return name == fmt::format("127.0.0.1:{}", port) || name == fmt::format("localhost:{}", port);
  };
  const std::string origin = to_lower(request.get_header_value("Origin"));
  return request.get_header_value_count("Host") == 1 &&
         is_own(to_lower(request.get_header_value("Host"))) &&
         (!request.has_header("Origin") ||
          (origin.starts_with("http://") && is_own(origin.substr(7)))) &&
         request.get_header_value("Sec-Fetch-Site") != "cross-site";
}

int socket_of(const httplib::Request& request) {
  for (int socket = 3; socket < highest_descriptor; ++socket) {
    sockaddr_in peer{};
    socklen_t size = sizeof peer;
    if (getpeername(socket, reinterpret_cast<sockaddr*>(&peer), &size) == 0 &&
        peer.sin_family == AF_INET && ntohs(peer.sin_port) == request.remote_port)
      return socket;
  }
  return -1;
}

bool has_hung_up(int socket) {
  char byte = 0;
  const ssize_t size = recv(socket, &byte, 1, MSG_PEEK | MSG_DONTWAIT);
  return size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR);
}

void block_stop_signals() {
  const sigset_t signals = stop_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

void serve_until_stopped(httplib::Server& server, std::atomic<bool>& is_stopping) {
  std::thread listener([&] { server.listen_after_bind(); });
  const sigset_t signals = stop_signals();
  int signal = 0;
  sigwait(&signals, &signal);
  is_stopping = true;
  // A second one ends the process.
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  while (!server.is_running()) sleep_ms(1);
  server.stop();
  listener.join();
}

}  // namespace annals::http
