#include "frontends/http/record.hpp"

#include <fmt/core.h>

#include <cstdio>

#include "base/text.hpp"
#include "frontends/http/bounded_server.hpp"
#include "frontends/http/busy_clients.hpp"
#include "frontends/http/loopback.hpp"
#include "frontends/http/upstream.hpp"
#include "ops/output/text.hpp"
#include "ops/profile/record.hpp"

namespace annals::http {
namespace {

constexpr std::size_t max_request_bytes = std::size_t{256} << 20;
constexpr std::size_t shortest_key = 8;
constexpr std::string_view hidden_prefix = "Annals-Hidden-";

bool is_of_this_hop(const std::string& name) {
  return is_one_of(
      name, {"connection", "keep-alive", "transfer-encoding", "content-length", "te", "trailer",
             "upgrade", "host", "expect", "proxy-authorization", "proxy-connection",
             "x-annals-scope", "remote_addr", "remote_port", "local_addr", "local_port"});
}

void refuse(httplib::Response& response, int status, const std::string& reason) {
  response.status = status;
  response.set_header("Connection", "close");
  response.set_content(
      fmt::format(R"({{"error":{{"type":"annals_record","message":"{}"}}}})", reason),
      "application/json");
}

// The library would decode, split or compress bodies by these headers.
void hide_from_library(httplib::Request& request) {
  request.headers.erase("Accept-Encoding");
  request.ranges.clear();
  for (const char* name : {"Content-Type", "Content-Encoding"}) {
    if (request.has_header(name))
      request.set_header(std::string(hidden_prefix) + name, request.get_header_value(name));
    request.headers.erase(name);
  }
  if (!request.has_header("Content-Length") && !request.has_header("Transfer-Encoding"))
    request.set_header("Content-Length", "0");
}

bool asks_for_completion(const std::string& path) {
  return is_one_of(file_name(path), {"completions", "completion", "messages", "responses", "chat",
                                     "generate", "infill"});
}

class Proxy {
 public:
  Proxy(const ops::RecordArguments& arguments, ops::Context& context)
      : upstream_(arguments.upstream.value_or("")),
        clip_bytes_(arguments.clip_tool_results),
        recording_(ops::recording_for(context, arguments)),
        recorder_(recording_) {
    server_.set_payload_max_length(max_request_bytes).set_read_timeout(60).set_write_timeout(600);
    port_ = bind_to_loopback(server_, static_cast<int>(arguments.port.value_or(0)));
    if (upstream_.origin() == url() ||
        upstream_.origin() == fmt::format("http://localhost:{}", port_))
      throw Error(ErrorCode::usage, "the proxy cannot be its own upstream");
    server_.set_pre_routing_handler([this](const httplib::Request& request,
                                           httplib::Response& response) {
      hide_from_library(const_cast<httplib::Request&>(request));
      if (is_local(request, port_) && request.target.starts_with('/'))
        return httplib::Server::HandlerResponse::Unhandled;
      refuse(response, 403, "only programs on this machine may use this proxy, by its own address");
      return httplib::Server::HandlerResponse::Handled;
    });
    const httplib::Server::Handler handler = [this](const httplib::Request& request,
                                                    httplib::Response& response) {
      pass_on(request, response);
    };
    const std::string any = R"([\s\S]*)";
    server_.Get(any, handler)
        .Post(any, handler)
        .Put(any, handler)
        .Patch(any, handler)
        .Delete(any, handler)
        .Options(any, handler);
  }

  [[nodiscard]] std::string url() const { return fmt::format("http://127.0.0.1:{}", port_); }
  [[nodiscard]] const std::string& session() const { return recording_.session.id; }
  void serve() { serve_until_stopped(server_, is_stopping_); }

 private:
  std::shared_ptr<Relay> start_relay(const httplib::Request& request, int socket) {
    busy_clients_.add(socket);
    httplib::Request outgoing;
    outgoing.method = request.method;
    outgoing.path = upstream_.path_for(request.target);
    outgoing.body = clip_bytes_ ? hosts::with_clipped_results(
                                      request.body, static_cast<std::size_t>(*clip_bytes_))
                                : request.body;
    const bool is_recorded = asks_for_completion(request.path);
    profile::Exchange exchange{.request = is_recorded ? outgoing.body : "",
                               .scope = request.get_header_value("X-Annals-Scope"),
                               .started = now()};
    for (const auto& [name, value] : request.headers) {
      const std::string lower = to_lower(name);
      if (!is_of_this_hop(lower))
        outgoing.headers.emplace(
            name.substr(name.starts_with(hidden_prefix) ? hidden_prefix.size() : 0), value);
      std::string key = value.substr(value.rfind(' ') + 1);
      if ((lower == "authorization" || lower.ends_with("key") || lower.ends_with("token")) &&
          key.size() >= shortest_key)
        exchange.keys.push_back(std::move(key));
    }
    return std::make_shared<Relay>(upstream_, std::move(outgoing), std::move(exchange),
                                   [this, socket](profile::Exchange ended) {
                                     recorder_.add(std::move(ended));
                                     busy_clients_.remove(socket);
                                   });
  }

  void pass_on(const httplib::Request& request, httplib::Response& response) {
    const int socket = socket_of(request);
    const std::shared_ptr<Relay> relay = start_relay(request, socket);
    const auto is_abandoned = [this, socket] { return is_stopping_ || has_hung_up(socket); };
    const std::optional<httplib::Response> head = relay->head(is_abandoned);
    if (!head) {
      refuse(response, 502,
             fmt::format("{} gave no reply: {}", upstream_.origin(), relay->fault()));
      return;
    }
    response.status = head->status;
    for (const auto& [name, value] : head->headers) {
      if (!is_of_this_hop(to_lower(name)) && to_lower(name) != "content-type")
        response.headers.emplace(name, value);
    }
    if (request.method == "HEAD" || head->status == 204 || head->status == 304) return;
    // Returning false hangs up, so that a reply that was cut off does not look whole.
    response.set_chunked_content_provider(
        head->get_header_value("Content-Type"),
        [relay, is_abandoned](std::size_t /*offset*/, httplib::DataSink& sink) {
          const std::string bytes = relay->next_bytes(is_abandoned);
          if (!bytes.empty()) return sink.write(bytes.data(), bytes.size());
          if (!relay->fault().empty()) return false;
          sink.done();
          return true;
        });
  }

  Upstream upstream_;
  std::optional<std::int64_t> clip_bytes_;
  profile::Recording recording_;
  profile::Recorder recorder_;
  BusyClients busy_clients_;
  std::atomic<bool> is_stopping_ = false;
  BoundedServer server_;
  int port_ = 0;
};

}  // namespace

int record(const ops::RawArguments& raw, const ops::Client& program) {
  const ops::RecordArguments arguments = ops::record_parameters.parse(raw);
  block_stop_signals();
  const auto warn = [](const std::string& message) {
    std::fputs(("warning: " + ops::safe(message) + "\n").c_str(), stderr);
  };
  ops::Context context({.environment = program.environment, .warn = warn},
                       ops::common_arguments_in(raw));
  if (!arguments.upstream) throw Error(ErrorCode::usage, "--upstream is missing");
  if (arguments.port > UINT16_MAX) throw Error(ErrorCode::usage, "--port takes 0 to 65535");
  Proxy proxy(arguments, context);
  std::puts((context.caller.options().json
                 ? fmt::format(R"({{"url":"{}","session":"{}"}})", proxy.url(), proxy.session())
                 : proxy.url())
                .c_str());
  std::fflush(stdout);
  fmt::print(
      stderr,
      "Point your agent there, and press Ctrl-C when it is done. Then: annals profile prefix {}\n",
      proxy.session());
  proxy.serve();
  return 0;
}

}  // namespace annals::http
