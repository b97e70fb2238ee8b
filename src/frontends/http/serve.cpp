#include "frontends/http/serve.hpp"

#include <fmt/core.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "agent/identity.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "frontends/http/bounded_server.hpp"
#include "frontends/http/loopback.hpp"
#include "frontends/http/routes.hpp"
#include "ops/page/files.hpp"
#include "ops/page/serve.hpp"

namespace annals::http {
namespace {

constexpr std::size_t max_body_bytes = std::size_t{2} << 20;
constexpr const char* json_type = "application/json";
constexpr const char* content_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for "
    "'script'";

// With set_content() the library would compress it, which on loopback takes far longer than
// sending.
void send(httplib::Response& response, std::string content, const char* media_type) {
  const std::size_t size = content.size();
  response.set_content_provider(
      size, media_type,
      [held = std::move(content)](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
        return offset + length <= held.size() && sink.write(held.data() + offset, length);
      });
}

void refuse(httplib::Response& response, int status, const Error& error) {
  response.status = status;
  response.set_content(ops::error_json(error), json_type);
}

const char* media_type_of(std::string_view name) {
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  return name.ends_with(".css") ? "text/css; charset=utf-8" : "image/svg+xml";
}

// Otherwise each of many threads keeps the most memory that it ever needed.
void give_back_freed_memory() {
#ifdef __GLIBC__
  // NOLINTBEGIN(concurrency-mt-unsafe): no other thread has started.
  mallopt(M_ARENA_MAX, 2);
  mallopt(M_MMAP_THRESHOLD, 128 << 10);
  // NOLINTEND(concurrency-mt-unsafe)
#endif
}

class PageServer {
 public:
  PageServer(const ops::RawArguments& arguments, const ops::Client& program, int port)
      : arguments_(&arguments), program_(&program), port_(bind_to_loopback(server_, port)) {
    server_.set_default_headers({{"Content-Security-Policy", content_policy},
                                 {"X-Content-Type-Options", "nosniff"},
                                 {"Referrer-Policy", "no-referrer"},
                                 {"Cache-Control", "no-store"},
                                 {"Cross-Origin-Resource-Policy", "same-origin"}});
    server_.set_payload_max_length(max_body_bytes);
    server_.set_pre_routing_handler(
        [this](const httplib::Request& request, httplib::Response& response) {
          return admits(request, response) ? httplib::Server::HandlerResponse::Unhandled
                                           : httplib::Server::HandlerResponse::Handled;
        });
    server_.Get("/api/.*", [this](const httplib::Request& request, httplib::Response& response) {
      answer(request, "", response);
    });
    server_.Post("/api/.*", [this](const httplib::Request& request, httplib::Response& response,
                                   const httplib::ContentReader& read) {
      answer_post(request, response, read);
    });
    server_.Get("/.*", [this](const httplib::Request& request, httplib::Response& response) {
      send_file(request, response);
    });
  }

  [[nodiscard]] std::string url() const {
    return fmt::format("http://127.0.0.1:{}/?token={}", port_, token_);
  }
  void run() { serve_until_stopped(server_, is_stopping_); }

 private:
  // The page's files lie below the token. A cookie would also be sent to every other server on this
  // machine.
  [[nodiscard]] bool has_token(const httplib::Request& request) const {
    const auto is_token = [this](std::string_view given) {
      return sha256(given) == sha256(token_);
    };
    const std::string bearer = request.get_header_value("Authorization");
    return is_token(request.get_param_value("token")) ||
           (bearer.starts_with("Bearer ") && is_token(bearer.substr(7))) ||
           (request.path.starts_with('/') && is_token(request.path.substr(1, token_.size())));
  }

  bool admits(const httplib::Request& request, httplib::Response& response) const {
    if (!is_local(request, port_)) {
      refuse(response, 403, {ErrorCode::refused, "only this machine's own address is served"});
    } else if (!has_token(request)) {
      refuse(response, 401,
             {ErrorCode::refused, "the token is missing or wrong",
              "open the whole address that annals serve printed"});
    } else if (request.method != "GET" && request.method != "HEAD" &&
               (request.method != "POST" || !request.path.starts_with("/api/"))) {
      refuse(response, 405, {ErrorCode::usage, "only GET, and POST to /api, are served"});
    } else {
      return true;
    }
    // Its body was not read.
    response.set_header("Connection", "close");
    return false;
  }

  void send_file(const httplib::Request& request, httplib::Response& response) const {
    const bool is_page = request.path == "/";
    const std::string_view name = is_page ? "index.html" : file_name(request.path);
    std::string content(ops::web_file(name));
    if (is_page) replace_all(content, "{token}", token_);
    if (content.empty()) {
      refuse(response, 404, {ErrorCode::not_found, "there is no such page"});
    } else {
      send(response, std::move(content),
           is_page ? "text/html; charset=utf-8" : media_type_of(name));
    }
  }

  // The library's own limit misses a body that is chunked or compressed.
  void answer_post(const httplib::Request& request, httplib::Response& response,
                   const httplib::ContentReader& read) {
    std::string body;
    const bool has_body =
        request.has_header("Content-Length") || request.has_header("Transfer-Encoding");
    if (!request.is_multipart_form_data() &&
        (!has_body || read([&](const char* bytes, std::size_t size) {
          return body.append(bytes, size).size() <= max_body_bytes;
        }))) {
      answer(request, body, response);
      return;
    }
    refuse(response, 413, {ErrorCode::bad_input, "a body must be JSON of at most 2 MiB"});
    response.set_header("Connection", "close");
  }

  void answer(const httplib::Request& request, std::string_view body,
              httplib::Response& response) try {
    const Call call = call_for(request, body, *arguments_);
    std::vector<std::string> notices;
    ops::Context context({.environment = program_->environment,
                          .stop = Stop(is_stopping_),
                          .is_at_terminal = !agent::is_run_by_agent(program_->environment),
                          .is_command_line = false,
                          .is_page = true,
                          .warn = [&](const std::string& message) { notices.push_back(message); },
                          .network = program_->network},
                         ops::common_arguments_in(call.arguments));
    std::string json = ops::perform(*call.operation, context, call.arguments).json();
    send(response, ops::with_notices(std::move(json), notices), json_type);
  } catch (const Error& error) {
    refuse(response, status_for(error.code()), error);
  } catch (const std::exception& error) {
    refuse(response, 500, {ErrorCode::internal, error.what()});
  }

  const ops::RawArguments* arguments_;
  const ops::Client* program_;
  BoundedServer server_;
  int port_;
  std::string token_ = random_hex(16);
  std::atomic<bool> is_stopping_ = false;
};

}  // namespace

int serve(const ops::RawArguments& arguments, const ops::Client& program) {
  const ops::CommonArguments options = ops::common_arguments_in(arguments);
  const std::int64_t port = ops::serve_parameters.parse(arguments).port;
  if (port > UINT16_MAX) throw Error(ErrorCode::usage, "--port takes 0 to 65535");
  // A store that cannot be opened is better reported here than on every view.
  std::ignore = ops::Context(program, options).stores.history().folder();
  block_stop_signals();
  give_back_freed_memory();
  PageServer server(arguments, program, static_cast<int>(port));
  fmt::print("{}\n", options.json ? fmt::format(R"({{"url":"{}"}})", server.url()) : server.url());
  std::fflush(stdout);
  fmt::print(stderr, "Open that address. Ctrl-C stops the server.\n");
  server.run();
  return 0;
}

}  // namespace annals::http
