#include "profile/recorder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "history/import/import.hpp"

namespace annals::profile {
namespace {

constexpr std::int64_t store_patience_ms = 200;
constexpr std::int64_t last_store_patience_ms = 10 * second_ms;
constexpr std::size_t max_unstored_bytes = std::size_t{256} << 20;

std::vector<Hash> hashes_of(const std::vector<std::string_view>& lines) {
  std::vector<Hash> hashes;
  hashes.reserve(lines.size());
  for (const std::string_view line : lines) hashes.push_back(hash_text(line));
  return hashes;
}

}  // namespace

Recorder::Recorder(Recording recording)
    : recording_(std::move(recording)), worker_([this] { work(); }) {}

Recorder::~Recorder() {
  {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
  }
  changed_.notify_one();
  worker_.join();
}

void Recorder::add(Exchange exchange) {
  const std::scoped_lock lock(mutex_);
  waiting_.push_back(std::move(exchange));
  changed_.notify_one();
}

void Recorder::work() {
  for (bool is_last = false; !is_last;) {
    std::unique_lock lock(mutex_);
    // The timeout retries what could not be stored.
    changed_.wait_for(lock, std::chrono::seconds(2),
                      [this] { return is_closed_ || !waiting_.empty(); });
    std::deque<Exchange> exchanges = std::exchange(waiting_, {});
    is_last = is_closed_;
    lock.unlock();
    try {
      for (Exchange& exchange : exchanges) take(std::move(exchange));
      store(Stop().within(is_last ? last_store_patience_ms : store_patience_ms));
    } catch (const std::exception& error) {
      if (std::exchange(last_fault_, error.what()) != error.what() || is_last)
        recording_.warn(fmt::format("requests are passed on, but {}: {}",
                                    is_last ? "some were not stored" : "cannot be stored now",
                                    error.what()));
    }
  }
}

// Stores only what is new: the prompt after the lines that it shares with one of the last few
// requests. Lines must match both before and after redaction to count as shared.
Event Recorder::prompt_event(const hosts::ModelRequest& request) {
  std::string prompt = request.prompt.substr(0, request.prompt.size() - 1);
  Base own{++requests_, hashes_of(split(prompt, '\n'))};
  recording_.redactor.apply(prompt);
  const std::vector<std::string_view> lines = split(prompt, '\n');
  own.lines = hashes_of(lines);
  std::int64_t base = 0;
  std::int64_t kept = 0;
  for (const Base& other : bases_) {
    const std::int64_t same =
        std::min(std::ranges::mismatch(own.lines, other.lines).in1 - own.lines.begin(),
                 std::ranges::mismatch(own.raw_lines, other.raw_lines).in1 - own.raw_lines.begin());
    if (same >= kept) std::tie(base, kept) = std::pair(other.number, same);
  }
  const bool is_repeat = kept == std::ssize(lines);
  Event event{.kind = request.new_results.empty() ? EventKind::prompt : EventKind::notice,
              .text = is_repeat
                          ? "(nothing new)"
                          : prompt.substr(static_cast<std::size_t>(
                                lines[static_cast<std::size_t>(kept)].data() - prompt.data()))};
  event.marks.edit().request = own.number;
  event.marks.edit().base = base;
  event.marks.edit().lines_kept = kept;
  if (is_repeat) event.marks.edit().is_repeat = true;
  if (std::ssize(bases_) == hosts::requests_kept_as_bases) bases_.pop_front();
  bases_.push_back(std::move(own));
  return event;
}

void Recorder::append(Event event, Time time) {
  event.key = hash_number(static_cast<std::uint64_t>(++events_), hash_text(recording_.session.id));
  event.time = time;
  unstored_.push_back(std::move(event));
}

// A tool's result is first seen in the next request. Pairs each with its call.
void Recorder::close_calls(std::vector<Event>& results, Time time) {
  for (Event& result : results) {
    // Ollama's calls have no ids, and their results come in their order.
    const auto call = result.call_id.empty() ? open_calls_.begin()
                                             : std::ranges::find(open_calls_, result.call_id);
    if (call == open_calls_.end()) continue;
    result.call_id = *call;
    open_calls_.erase(call);
    append(result, time);
  }
}

void Recorder::take(Exchange exchange) {
  std::size_t unstored_bytes = 0;
  for (const Event& event : unstored_) unstored_bytes += event.text.size();
  for (const std::string& key : exchange.keys) {
    for (std::string* text : {&exchange.request, &exchange.reply})
      replace_all(*text, key, "[redacted:key]");
  }
  std::optional<hosts::ModelRequest> request = hosts::read_request(exchange.request);
  if (!request || unstored_bytes > max_unstored_bytes) return;
  close_calls(request->new_results, exchange.started);
  Event prompt = prompt_event(*request);
  if (requests_ == 1) {
    recording_.redactor.apply(request->first_message);
    recording_.session.title = one_line(request->first_message, 120);
    request->settings.insert(request->settings.begin(), recording_.settings.begin(),
                             recording_.settings.end());
    request->settings.emplace_back("scenario", one_line(request->first_message, 2000));
    prompt.marks.edit().settings = std::move(request->settings);
  }
  append(std::move(prompt), exchange.started);

  std::vector<Event> reply = hosts::read_reply(exchange.reply);
  Event& call = reply.front();
  call.duration_ms = exchange.duration_ms;
  if (!request->model.empty()) call.model = request->model;
  call.marks.edit().scope = one_line(valid_utf8(exchange.scope), 60);
  // A client may hang up once it has the whole reply; that is no interruption.
  if (exchange.failure == "interrupted" && call.marks->is_whole) exchange.failure.clear();
  if (!exchange.failure.empty()) call.marks.edit().failure = exchange.failure;
  if (!call.failed && !exchange.failure.empty()) {
    call.failed = true;
    reply.push_back({.text = fmt::format("The request failed: {}, with status {}", exchange.failure,
                                         exchange.status),
                     .failed = true});
  }
  for (Event& event : reply) {
    if (event.kind == EventKind::tool_call) {
      if (event.call_id.empty()) event.call_id = fmt::format("call-{}", events_);
      open_calls_.push_back(event.call_id);
    }
    append(std::move(event), exchange.started + exchange.duration_ms);
  }
}

// The store is opened for each write, as the proxy may run for days.
void Recorder::store(const Stop& stop) {
  if (unstored_.empty()) return;
  history::Store store(recording_.store, recording_.config);
  history::import_events(store, {recording_.session, unstored_}, stop);
  unstored_.clear();
  last_fault_.clear();
}

}  // namespace annals::profile
