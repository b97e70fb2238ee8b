#include "hosts/common/transcript.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/text.hpp"

namespace annals::hosts {
namespace {

bool needs_text(EventKind kind) {
  return kind != EventKind::tool_call && kind != EventKind::tool_result &&
         kind != EventKind::compaction && kind != EventKind::model_call;
}

std::optional<double> number_in(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

// The unit is the one that puts the time in this century.
Time in_milliseconds(double number) {
  constexpr auto earliest = static_cast<double>(start_of_2000);
  constexpr double start_of_2100 = 4'102'444'800'000;
  for (const double ms_a_unit : {1e3, 1e-3, 1e-6}) {
    const double ms = number * ms_a_unit;
    if (ms >= earliest && ms < start_of_2100) return std::llround(ms);
  }
  return std::abs(number) < 1e15 ? static_cast<Time>(number) : 0;
}

}  // namespace

Hash short_digest(std::string_view text) { return hash_text(text) & 0xFFFF; }

std::int64_t token_count(json::Value value) {
  const auto count = value.is_text() ? parse_integer(trim(value.text())) : value.integer();
  return plausible_count(count.value_or(0));
}

Tokens without_cached_input(Tokens tokens) {
  tokens.input = std::max<std::int64_t>(0, tokens.input - tokens.cache_read - tokens.cache_write);
  return tokens;
}

Time time_of(json::Value value) {
  std::optional<Time> read = value.is_text() ? parse_time(value.text()) : std::nullopt;
  if (!read) {
    const std::optional<double> number = value.is_text() ? number_in(value.text()) : value.number();
    read = in_milliseconds(number.value_or(0));
  }
  return plausible_time(read.value_or(0));
}

Transcript::Transcript(std::string_view host, std::string_view fallback_id)
    : fallback_id_(valid_utf8(fallback_id)), session_{.host = std::string(host)} {}

// The one rule for keys. They are stored, so a change doubles every event that is read again.
Hash Transcript::key_of(Hash identity, const Event& event) const {
  const Hash content = event.revisable ? 0 : short_digest(event.text);
  const Hash kind = static_cast<Hash>(event.kind);
  return hash_number(kind << 16 | content, hash_number(identity, hash_text(session_.host)));
}

void Transcript::settle_id() {
  if (session_.id.empty()) session_.id = fallback_id_;
}

const std::string& Transcript::session_id() {
  settle_id();
  return session_.id;
}

Hash Transcript::identity_of_line() { return hash_number(line_, hash_text(session_id())); }

Hash Transcript::identity_of_id(std::string_view id) {
  if (is_globally_unique(id)) return hash_text(id);
  return id.empty() ? identity_of_line() : hash_text(id, hash_text(session_id()));
}

void Transcript::close_session() {
  if (!session_.title.empty()) settle_id();
  model_calls_.clear();
  if (session_.id.empty()) return;
  // Later batches name one folder, and so the one that decides the workspace.
  SessionInfo lasting{.host = session_.host,
                      .id = session_.id,
                      .cwd = session_.workspace.empty() ? session_.cwd : session_.workspace};
  batch_.sessions.push_back({std::exchange(session_, std::move(lasting)),
                             std::exchange(events_, {}), std::exchange(moves_, {})});
}

void Transcript::switch_to(SessionInfo session) {
  close_session();
  session_ = std::move(session);
}

void Transcript::set_cwd(std::string_view cwd) {
  if (session_.cwd.empty()) session_.cwd = cwd;
  const std::string& current = moves_.empty() ? session_.cwd : moves_.back().folder;
  if (!cwd.empty() && cwd != current) moves_.push_back({events_.size(), std::string(cwd)});
}

void Transcript::set_title(std::string_view title) {
  if (!title.empty()) session_.title = title;
}

void Transcript::add(Hash identity, Event&& event) {
  if (needs_text(event.kind) && trim(event.text).empty()) return;
  event.key = key_of(identity, event);
  event.time = time_;
  event.ordinal = ordinal_;
  if (event.kind == EventKind::tool_result && wait_until_ != 0) {
    event.marks.edit().waited_from = std::exchange(wait_from_, 0);
    event.marks.edit().waited_until = std::exchange(wait_until_, 0);
  }
  if (event.kind == EventKind::prompt) wait_from_ = wait_until_ = 0;
  add_as_it_is(std::move(event));
}

void Transcript::add_as_it_is(Event&& event) {
  text_bytes_ += event.text.size();
  settle_id();
  events_.push_back(std::move(event));
}

void Transcript::add_revisable(Hash identity, Event&& event) {
  event.revisable = true;
  add(identity, std::move(event));
}

void Transcript::add_unless_known(Hash identity, Event&& event) {
  const std::size_t before = events_.size();
  add_revisable(identity, std::move(event));
  if (events_.size() == before) return;
  events_.back().revisable = false;
  events_.back().is_relisted = true;
}

void Transcript::add(Hash identity, EventKind kind, std::string text) {
  add(identity, {.kind = kind, .text = std::move(text)});
}

void Transcript::add_error(Hash identity, std::string text) {
  add(identity, {.kind = EventKind::notice, .text = std::move(text), .failed = true});
}

void Transcript::add_model_call(Hash identity, std::string_view model, const Tokens& tokens,
                                double cost_usd, const Terms& terms) {
  Event call{.kind = EventKind::model_call, .revisable = true, .tokens = tokens};
  if (is_summing_) call.marks.edit().is_total = true;
  if (cost_usd > 0 && cost_usd < 1e6) call.cost_nano_usd = std::llround(cost_usd * 1e9);
  mark_terms(call, terms);
  const auto [place, is_new] = model_calls_.try_emplace(key_of(identity, call), events_.size());
  if (is_new) {
    call.model = model;
    add(identity, std::move(call));
  } else if (Event& first = events_[place->second]; tokens.total() > first.tokens.total()) {
    first.tokens = tokens;
    first.marks = call.marks;
    first.cost_nano_usd = call.cost_nano_usd;
  }
}

void Transcript::check_counts(json::Value usage) {
  for (const auto [name, value] : usage.members()) {
    const bool is_readable = value.is_text() ? value.text() == "0" || token_count(value) > 0
                                             : value.number().value_or(0) >= 0;
    if (is_readable) continue;
    if (!name.ends_with("okens") &&
        !is_one_of(name, {"input", "output", "cacheRead", "cacheWrite"}))
      continue;
    report("a count of tokens cannot be read, and is left out", /*skipped=*/false);
    return;
  }
}

std::string* Transcript::text_of_last(Hash identity, EventKind kind) {
  const Hash key = key_of(identity, {.kind = kind, .revisable = true});
  return !events_.empty() && events_.back().key == key ? &events_.back().text : nullptr;
}

void Transcript::replace_last_text(std::string text) {
  text_bytes_ += text.size();
  events_.back().text = std::move(text);
}

void Transcript::count_unknown(std::string_view type, std::string_view subtype) {
  constexpr std::size_t max_characters = 60;
  std::string name = type.empty() ? "(no type)" : one_line(type, max_characters);
  if (!subtype.empty()) name.append("/").append(one_line(subtype, max_characters));
  ++batch_.unknown_records[name];
}

void Transcript::report(std::string reason, bool skipped) {
  batch_.problems.push_back({.line = line_, .reason = std::move(reason), .skipped = skipped});
}

Batch Transcript::take_batch() {
  close_session();
  text_bytes_ = 0;
  return std::exchange(batch_, {});
}

void Transcript::remember(const CursorState& state) {
  state.keep("id", session_.id);
  state.keep(cwd_key, session_.cwd);
  state.keep("time", time_);
  state.keep("wait_from", wait_from_);
  state.keep("wait_until", wait_until_);
}

}  // namespace annals::hosts
