// A server that only this machine's programs can reach, and no web page.
#pragma once

#include <httplib.h>

#include <atomic>

namespace annals::http {

// Returns the port; zero asks for a free one. Throws if it is taken.
[[nodiscard]] int bind_to_loopback(httplib::Server& server, int port);
// By its Host and Origin.
[[nodiscard]] bool is_local(const httplib::Request& request, int port);
// The descriptor of the request's connection, which the library does not tell; -1 if it is gone.
[[nodiscard]] int socket_of(const httplib::Request& request);
[[nodiscard]] bool has_hung_up(int socket);
// Until Ctrl-C or SIGTERM, which must be blocked before any thread starts.
void block_stop_signals();
void serve_until_stopped(httplib::Server& server, std::atomic<bool>& is_stopping);

}  // namespace annals::http
