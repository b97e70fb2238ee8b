#include <fmt/core.h>
#include <httplib.h>

#include <csignal>
#include <thread>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "harness/peers.hpp"
#include "proxy_lane/lane.hpp"

namespace annals::bench {
namespace {

constexpr int reply_chunks = 50;
constexpr std::size_t prompt_bytes = 100'000;

std::string chunk_of(int number) {
  return fmt::format("data: {{\"choices\":[{{\"delta\":{{\"content\":\"word{} \"}}}}]}}\n\n",
                     number);
}

// It keeps to a schedule, so that a reply takes the same time however it is read.
class PacedServer {
 public:
  explicit PacedServer(std::chrono::milliseconds pause) {
    server_.set_tcp_nodelay(true);
    server_.Post("/v1/chat/completions", [pause](const httplib::Request& /*request*/,
                                                 httplib::Response& response) {
      response.set_chunked_content_provider(
          "text/event-stream", [pause](std::size_t /*offset*/, httplib::DataSink& sink) {
            const auto start = std::chrono::steady_clock::now();
            for (int number = 1; number <= reply_chunks; ++number) {
              std::this_thread::sleep_until(start + number * pause);
              sink.os << chunk_of(number);
            }
            sink.done();
            return true;
          });
    });
    url_ = fmt::format("http://127.0.0.1:{}", server_.bind_to_any_port("127.0.0.1"));
    listener_ = std::thread([this] { server_.listen_after_bind(); });
    while (!server_.is_running()) sleep_ms(1);
  }
  PacedServer(const PacedServer&) = delete;
  PacedServer& operator=(const PacedServer&) = delete;
  ~PacedServer() {
    server_.stop();
    listener_.join();
  }

  [[nodiscard]] const std::string& url() const { return url_; }

 private:
  httplib::Server server_;
  std::string url_;
  std::thread listener_;
};

Engine requester(std::string name, const std::string& url, int& requests) {
  return {std::move(name),
          [url, &requests] {
            std::string body =
                fmt::format(R"({{"messages":[{{"role":"user","content":"Turn {})", ++requests);
            while (body.size() < prompt_bytes)
              body += fmt::format("\\nLine {} of a long prompt.", body.size());
            httplib::Client client(url);
            client.set_tcp_nodelay(true);
            std::string reply;
            const Sample sample = time_call([&] {
              if (const httplib::Result result =
                      client.Post("/v1/chat/completions", body + "\"}]}", "application/json"))
                reply = result->body;
            });
            return Trial{sample, {reply}};
          },
          std::nullopt, false};
}

}  // namespace

void run_proxy_lane(Run& run) {
  const PacedServer server(std::chrono::milliseconds(run.options().is_full_scale ? 20 : 1));
  const std::string output = run.folder() + "/proxy-url";
  const Process proxy({.words = {run.options().program, "record", "--upstream", server.url()},
                       .environment = scratch_environment(run.folder()),
                       .folder = run.folder(),
                       .output_path = output});
  while (!read_file(output, 1000).ends_with('\n')) {
    if (proxy.has_ended()) throw Error(ErrorCode::internal, "the proxy did not start");
    sleep_ms(5);
  }
  const std::string request = "A streamed reply to a prompt of 100 kB";
  std::string expected;
  for (int number = 1; number <= reply_chunks; ++number) expected += chunk_of(number);
  int direct = 0;
  int proxied = 0;
  run.hold_quick(
      {request,
       Rows{expected},
       {requester("direct", server.url(), direct),
        requester("annals record", std::string(trim(read_file(output, 1000))), proxied)}});
  run.add_ratio("A reply through the proxy over a direct one", {request, "annals record"},
                {request, "direct"}, run.at_full_scale(1.01));
  proxy.signal(SIGINT);
  std::ignore = proxy.wait();
  json::Parser parser;
  if (parser.parse(run.annals(run.folder(), {"sessions"}).output)
          .root["sessions"]
          .first_item()["prompts"]
          .integer() != proxied)
    run.report().failures.emplace_back("the proxy did not store every request");
}

}  // namespace annals::bench
