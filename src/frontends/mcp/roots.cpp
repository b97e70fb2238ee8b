#include "frontends/mcp/roots.hpp"

#include <fmt/core.h>

#include <charconv>

#include "base/os/files.hpp"
#include "base/text.hpp"

namespace annals::mcp {
namespace {

constexpr std::int64_t roots_patience_ms = 5000;

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    unsigned char byte = 0;
    const bool is_escape = text.size() >= 3 && text.front() == '%' &&
                           std::from_chars(&text[1], &text[2] + 1, byte, 16).ptr == &text[2] + 1;
    decoded += is_escape ? static_cast<char>(byte) : text.front();
    text.remove_prefix(is_escape ? 3 : 1);
  }
  return decoded;
}

}  // namespace

Folders folders_in(json::Value result) {
  Folders folders;
  for (const json::Value root : result["roots"].items()) {
    const std::string_view uri = root["uri"].text();
    for (const std::string_view start : {"file:///", "file://localhost/"}) {
      if (!uri.starts_with(start)) continue;
      const std::string path = percent_decoded(uri.substr(start.size() - 1));
      if (!contains(path, {"\0", 1})) folders.push_back(path);
    }
  }
  return folders;
}

void Roots::enable() {
  const std::scoped_lock lock(mutex_);
  is_enabled_ = true;
}

void Roots::ask(std::unique_lock<std::mutex>& lock) {
  folders_.clear();
  awaited_id_ = fmt::format(R"("roots-{}")", ++requests_);
  const std::string id = awaited_id_;
  // Sending may block until the client reads, which must not keep its response out.
  lock.unlock();
  send_request_(id);
  lock.lock();
}

void Roots::ask_again() {
  std::unique_lock lock(mutex_);
  if (is_enabled_) ask(lock);
}

void Roots::take_response(json::Value message) {
  const std::scoped_lock lock(mutex_);
  if (awaited_id_.empty() || message["id"].to_json() != awaited_id_) return;
  folders_ = folders_in(message["result"]);
  awaited_id_.clear();
  answered_.notify_all();
}

void Roots::close() {
  const std::scoped_lock lock(mutex_);
  is_enabled_ = false;
  awaited_id_.clear();
  answered_.notify_all();
}

Folders Roots::current(const Stop& stop) {
  constexpr auto between_looks = std::chrono::milliseconds(20);
  std::unique_lock lock(mutex_);
  if (is_enabled_ && requests_ == 0) ask(lock);
  for (const Stop patience = stop.within(roots_patience_ms);
       !awaited_id_.empty() && !patience.requested();)
    answered_.wait_for(lock, between_looks);
  return folders_;
}

}  // namespace annals::mcp
