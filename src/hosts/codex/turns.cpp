#include "hosts/codex/turns.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "hosts/common/transcript.hpp"

namespace annals::hosts::codex {

void Turns::begin_thread(std::string_view id) {
  if (!has_begun_ && !id.empty()) scope_ = hash_text(id);
}

void Turns::begin_turn(std::string_view id) {
  if (id.empty() || hash_text(id) == turn_id_) return;
  turn_id_ = hash_text(id);
  has_unique_turn_id_ = is_globally_unique(id);
  enter(has_unique_turn_id_ ? turn_id_ : hash_text(id, scope_));
}

// Each scope is chained to the last, so a fork's keys part from its parent's where their prompts
// do.
void Turns::note_prompt(std::string_view text) {
  if (!has_unique_turn_id_) enter(hash_number(short_digest(text), scope_));
}

void Turns::enter(Hash scope) {
  scope_ = scope;
  has_begun_ = true;
  counts_.clear();
  unmatched_.clear();
}

Hash Turns::next(std::string_view series) {
  has_begun_ = true;
  const Hash name = hash_text(series);
  const std::int64_t count = counts_.take(name).value_or(0);
  counts_.put(name, count + 1);
  return hash_number(count, scope_);
}

Hash Turns::of_call(std::string_view call_id, std::string_view series) {
  return hash_text(call_id, is_globally_unique(call_id) ? scope_ : next(series));
}

bool Turns::is_echo(EventKind kind, std::string_view text, bool is_item) {
  const Hash message = static_cast<Hash>(kind) << 16 | short_digest(text);
  const std::int64_t before = unmatched_.take(message).value_or(0);
  const std::int64_t after = before + (is_item ? 1 : -1);
  if (after != 0) unmatched_.put(message, after);
  return std::abs(after) < std::abs(before);
}

void Turns::remember(const CursorState& state) {
  state.keep("scope", scope_);
  state.keep("turn", turn_id_);
  state.keep("unique_turn", has_unique_turn_id_);
  state.keep("begun", has_begun_);
  state.keep("counts", counts_);
  state.keep("unmatched", unmatched_);
}

Tokens tokens_in(json::Value usage) {
  return without_cached_input({.input = token_count(usage["input_tokens"]),
                               .output = token_count(usage["output_tokens"]),
                               .cache_read = token_count(usage["cached_input_tokens"]),
                               .cache_write = token_count(usage["cache_write_input_tokens"])});
}

std::optional<Tokens> TokenMeter::advance(json::Value info, bool model_has_answered) {
  if (!info["total_token_usage"].is_object()) return std::nullopt;
  const Tokens before = std::exchange(total_, tokens_in(info["total_token_usage"]));
  if (total_ == before) return std::nullopt;

  const Tokens last = tokens_in(info["last_token_usage"].or_else(info["total_token_usage"]));
  const Tokens change{.input = total_.input - before.input,
                      .output = total_.output - before.output,
                      .cache_read = total_.cache_read - before.cache_read,
                      .cache_write = total_.cache_write - before.cache_write};
  if (before.total() == 0) {
    return last == total_ || model_has_answered ? std::optional(last) : std::nullopt;
  }
  // Older versions count from zero again when a thread is resumed.
  const bool was_reset =
      (last == total_ && info["last_token_usage"].exists()) ||
      std::min({change.input, change.output, change.cache_read, change.cache_write}) < 0;
  return was_reset ? last : change;
}

void TokenMeter::remember(const CursorState& state) {
  state.keep("input", total_.input);
  state.keep("output", total_.output);
  state.keep("cache_read", total_.cache_read);
  state.keep("cache_write", total_.cache_write);
}

}  // namespace annals::hosts::codex
