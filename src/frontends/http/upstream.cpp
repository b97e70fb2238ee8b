#include "frontends/http/upstream.hpp"

#include <utility>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace annals::http {
namespace {

constexpr std::size_t max_unread_bytes = std::size_t{1} << 20;
constexpr std::size_t max_recorded_bytes = std::size_t{64} << 20;
constexpr auto abandonment_check = std::chrono::milliseconds(10);

// The setter's name depends on the version of cpp-httplib.
void send_paths_unchanged(auto& client) {
  if constexpr (requires { client.set_path_encode(false); }) {
    client.set_path_encode(false);
  } else {
    client.set_url_encode(false);
  }
}

}  // namespace

Upstream::Upstream(const std::string& url) {
  const Pattern form(
      R"(\A(https?://(?:[A-Za-z0-9._-]+|\[[0-9A-Fa-f:]+\])(?::\d{1,5})?)(?:/[^\s?#]*)?\z)");
  const std::optional<Pattern::Match> match = form.find_with_group(url, 0);
  if (!match)
    throw Error(ErrorCode::usage, "--upstream takes a URL with no user, password or query",
                "for example: --upstream http://127.0.0.1:11434");
  origin_ = match->group.in(url);
  path_ = url.substr(origin_.size());
  while (path_.ends_with('/')) path_.pop_back();
}

// Clients differ in whether they add the "/v1" themselves.
std::string Upstream::path_for(const std::string& target) const {
  return target.starts_with(path_ + "/") ? target : path_ + target;
}

std::unique_ptr<httplib::Client> Upstream::take_client() {
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    std::unique_ptr<httplib::Client> client = std::move(idle_.back());
    idle_.pop_back();
    return client;
  }
  auto client = std::make_unique<httplib::Client>(origin_);
  client->set_keep_alive(true);
  client->set_tcp_nodelay(true);
  send_paths_unchanged(*client);
  client->set_decompress(false);
  client->set_connection_timeout(std::chrono::seconds(10));
  client->set_read_timeout(std::chrono::hours(6));
  client->set_write_timeout(std::chrono::minutes(10));
  return client;
}

void Upstream::give_back(std::unique_ptr<httplib::Client> client) {
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(client));
}

Relay::Relay(Upstream& upstream, httplib::Request request, profile::Exchange exchange, OnEnd on_end)
    : upstream_(&upstream),
      client_(upstream.take_client()),
      exchange_(std::move(exchange)),
      on_end_(std::move(on_end)),
      sender_(&Relay::send, this, std::move(request)) {}

Relay::~Relay() {
  std::unique_lock lock(mutex_);
  is_abandoned_ = !has_ended_;
  changed_.notify_all();
  // It may not have connected yet.
  while (!changed_.wait_for(lock, std::chrono::milliseconds(5), [this] { return has_ended_; })) {
    lock.unlock();
    client_->stop();
    lock.lock();
  }
  lock.unlock();
  sender_.join();
  if (fault_.empty()) upstream_->give_back(std::move(client_));
}

void Relay::send(httplib::Request request) {
  request.response_handler = [this](const httplib::Response& response) {
    const std::scoped_lock lock(mutex_);
    head_ = response;
    exchange_.status = response.status;
    changed_.notify_all();
    return true;
  };
  request.content_receiver = [this](const char* bytes, std::size_t size, std::uint64_t /*offset*/,
                                    std::uint64_t /*total*/) { return receive({bytes, size}); };
  const std::int64_t started_ms = steady_ms();
  const httplib::Result result = client_->send(request);
  const std::scoped_lock lock(mutex_);
  exchange_.duration_ms = steady_ms() - started_ms;
  // A reply that can have no body comes without a call of the handler.
  if (result && !head_) head_ = *result;
  fault_ = result ? "" : httplib::to_string(result.error());
  if (!result || exchange_.status >= 400)
    exchange_.failure = is_abandoned_ && !result ? "interrupted" : "provider_error";
  // Before the client learns of the end, or its next request could be recorded first.
  on_end_(std::move(exchange_));
  has_ended_ = true;
  changed_.notify_all();
}

bool Relay::receive(std::string_view bytes) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return is_abandoned_ || unread_.size() < max_unread_bytes; });
  unread_ += bytes;
  if (exchange_.reply.size() < max_recorded_bytes) exchange_.reply += bytes;
  changed_.notify_all();
  return unread_.size() < 2 * max_unread_bytes;
}

void Relay::wait(std::unique_lock<std::mutex>& lock, const std::function<bool()>& is_ready,
                 const std::function<bool()>& is_abandoned) {
  while (!changed_.wait_for(lock, abandonment_check, [&] { return has_ended_ || is_ready(); }) &&
         !is_abandoned()) {
  }
}

std::optional<httplib::Response> Relay::head(const std::function<bool()>& is_abandoned) {
  std::unique_lock lock(mutex_);
  wait(lock, [this] { return head_.has_value(); }, is_abandoned);
  return head_;
}

std::string Relay::next_bytes(const std::function<bool()>& is_abandoned) {
  std::unique_lock lock(mutex_);
  wait(lock, [this] { return !unread_.empty(); }, is_abandoned);
  changed_.notify_all();
  return std::exchange(unread_, {});
}

std::string Relay::fault() {
  const std::scoped_lock lock(mutex_);
  return fault_;
}

}  // namespace annals::http
