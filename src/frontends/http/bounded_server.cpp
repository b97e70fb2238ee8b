#include "frontends/http/bounded_server.hpp"

#include <poll.h>

#include <array>
#include <cstring>

#include "base/text.hpp"
#include "base/time.hpp"

namespace annals::http {
namespace {

// Follows one request's bytes, to tell its body's data from the rest.
class RequestMeter {
 public:
  explicit RequestMeter(std::size_t max_body_bytes) : max_body_bytes_(max_body_bytes) {}

  void start_body(bool is_chunked) {
    part_ = is_chunked ? Part::chunk_size : Part::plain_body;
    framing_bytes_ = 0;
  }

  // False once a limit is passed. The library itself bounds a body that states its length.
  [[nodiscard]] bool admits(std::string_view bytes) {
    while (!bytes.empty() && part_ != Part::plain_body) {
      if (part_ == Part::chunk_data) {
        bytes.remove_prefix(take_data(bytes.size()));
      } else {
        take_framing(bytes.front());
        bytes.remove_prefix(1);
      }
      // The margin lets a handler that reads the body name its own limit first.
      if (framing_bytes_ > max_head_bytes ||
          body_bytes_ - std::min(body_bytes_, max_head_bytes) > max_body_bytes_)
        return false;
    }
    return true;
  }

  [[nodiscard]] bool is_in_head() const { return part_ == Part::head; }

 private:
  enum class Part : std::uint8_t { head, plain_body, chunk_size, chunk_data, chunk_end, trailers };

  std::size_t take_data(std::size_t available) {
    const std::size_t taken = std::min(available, chunk_left_);
    chunk_left_ -= taken;
    body_bytes_ += taken;
    framing_bytes_ = 0;
    if (chunk_left_ == 0) part_ = Part::chunk_end;
    return taken;
  }

  void take_framing(char byte) {
    ++framing_bytes_;
    if (part_ == Part::chunk_size) size_line_ += byte;
    if (byte != '\n') return;
    if (part_ == Part::chunk_end) {
      part_ = Part::chunk_size;
    } else if (part_ == Part::chunk_size) {
      // As leniently as the library reads it, or the two would disagree on where the data is.
      chunk_left_ = std::strtoul(size_line_.c_str(), nullptr, 16);
      size_line_.clear();
      part_ = chunk_left_ == 0 ? Part::trailers : Part::chunk_data;
    }
  }

  std::size_t max_body_bytes_;
  Part part_ = Part::head;
  std::size_t framing_bytes_ = 0;  // Since the last byte of data.
  std::size_t body_bytes_ = 0;
  std::size_t chunk_left_ = 0;
  std::string size_line_;
};

void read_address(decltype(getpeername) ask, int socket, std::string& ip, int& port) {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  std::array<char, INET_ADDRSTRLEN> text{};
  if (ask(socket, reinterpret_cast<sockaddr*>(&address), &size) != 0) return;
  inet_ntop(AF_INET, &address.sin_addr, text.data(), text.size());
  ip = text.data();
  port = ntohs(address.sin_port);
}

class ClientConnection final : public httplib::Stream {
 public:
  ClientConnection(int socket, time_t read_seconds, time_t write_seconds)
      : socket_(socket), read_seconds_(read_seconds), write_seconds_(write_seconds) {}

  void start_request(std::size_t max_body_bytes) { meter_ = RequestMeter(max_body_bytes); }
  void start_body(const httplib::Request& request) {
    meter_.start_body(to_lower(request.get_header_value("Transfer-Encoding")) == "chunked");
  }
  [[nodiscard]] bool is_dropped() const { return is_dropped_; }
  [[nodiscard]] bool has_input_within(time_t seconds) const {
    return !unread_.empty() || is_ready(POLLIN, seconds);
  }

  ssize_t read(char* into, std::size_t size) override {
    if (is_dropped_ || !is_readable()) return -1;
    if (unread_.empty()) {
      const ssize_t received =
          httplib::detail::read_socket(socket_, buffer_.data(), buffer_.size(), 0);
      if (received <= 0) return received;
      unread_ = {buffer_.data(), static_cast<std::size_t>(received)};
    }
    const std::string_view bytes = unread_.substr(0, size);
    unread_.remove_prefix(bytes.size());
    if (!meter_.admits(bytes)) {
      drop();
      return -1;
    }
    std::memcpy(into, bytes.data(), bytes.size());
    return std::ssize(bytes);
  }

  ssize_t write(const char* bytes, std::size_t size) override {
    for (std::string_view rest(bytes, size); !rest.empty();) {
      if (!is_writable()) return -1;
      const ssize_t sent =
          httplib::detail::send_socket(socket_, rest.data(), rest.size(), MSG_NOSIGNAL);
      if (sent < 0) return -1;
      rest.remove_prefix(static_cast<std::size_t>(sent));
    }
    return static_cast<ssize_t>(size);
  }

  [[nodiscard]] bool is_readable() const override { return has_input_within(read_seconds_); }
  [[nodiscard]] bool is_writable() const override {
    return !is_dropped_ && is_ready(POLLOUT, write_seconds_);
  }
  void get_remote_ip_and_port(std::string& ip, int& port) const override {
    read_address(getpeername, socket_, ip, port);
  }
  void get_local_ip_and_port(std::string& ip, int& port) const override {
    read_address(getsockname, socket_, ip, port);
  }
  [[nodiscard]] socket_t socket() const override { return socket_; }

 private:
  [[nodiscard]] bool is_ready(short events, time_t seconds) const {
    pollfd watched{.fd = socket_, .events = events};
    int count = -1;
    do {
      count = poll(&watched, 1, static_cast<int>(seconds * second_ms));
    } while (count < 0 && errno == EINTR);
    return count > 0;
  }

  void drop() {
    const std::string reply =
        std::string("HTTP/1.1 ") +
        (meter_.is_in_head() ? "431 Request Header Fields Too Large" : "413 Content Too Large") +
        "\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";
    write(reply.data(), reply.size());
    is_dropped_ = true;
  }

  int socket_;
  time_t read_seconds_;
  time_t write_seconds_;
  std::array<char, std::size_t{16} << 10> buffer_{};
  std::string_view unread_;
  RequestMeter meter_{0};
  bool is_dropped_ = false;
};

}  // namespace

template <class Connection>
bool BoundedServer::serve_request(Connection& connection, bool is_last, bool& is_closed) {
  connection.start_request(payload_max_length_);
  // The library calls this when it has read the head.
  const auto on_head = [&](httplib::Request& request) { connection.start_body(request); };
  if constexpr (requires { this->process_request(connection, is_last, is_closed, on_head); }) {
    return process_request(connection, is_last, is_closed, on_head);
  } else {
    std::pair<std::string, int> remote;
    std::pair<std::string, int> local;
    connection.get_remote_ip_and_port(remote.first, remote.second);
    connection.get_local_ip_and_port(local.first, local.second);
    return process_request(connection, remote.first, remote.second, local.first, local.second,
                           is_last, is_closed, on_head);
  }
}

bool BoundedServer::process_and_close_socket(socket_t socket) {
  ClientConnection connection(socket, read_timeout_sec_, write_timeout_sec_);
  bool is_sound = true;
  bool is_closed = false;
  for (std::size_t left = keep_alive_max_count_; left > 0 && is_sound && !is_closed; --left) {
    if (svr_sock_ == INVALID_SOCKET || !connection.has_input_within(keep_alive_timeout_sec_)) break;
    is_sound = serve_request(connection, left == 1, is_closed) && !connection.is_dropped();
  }
  shutdown(socket, SHUT_RDWR);
  close(socket);
  return is_sound;
}

}  // namespace annals::http
