// The library's server holds any line, and any number of headers, that a client cares to send. This
// one reads for it, and drops a request as soon as it passes a limit.
#pragma once

#include <httplib.h>

namespace annals::http {

// Of a request's line and headers together. Also of all that lies between two chunks' data, or
// after the last: a chunk's size, its extensions, and trailers.
inline constexpr std::size_t max_head_bytes = std::size_t{64} << 10;

class BoundedServer : public httplib::Server {
 private:
  bool process_and_close_socket(socket_t socket) override;
  // A template, as the library's releases differ in what they take.
  template <class Connection>
  bool serve_request(Connection& connection, bool is_last, bool& is_closed);
};

}  // namespace annals::http
