// Few of Codex's records have an id, and a fork gives its copies new times and ordinals. So an
// event is known by its turn and by how many of its kind came before it there.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/json.hpp"
#include "events/event.hpp"
#include "hosts/common/cursor_state.hpp"

namespace annals::hosts::codex {

class Turns {
 public:
  // Names the thread that the log's history began in. Ignored once a turn has begun.
  void begin_thread(std::string_view id);
  // Ignored if it is empty or the current one.
  void begin_turn(std::string_view id);
  // In a log without unique turn ids, each prompt begins a turn.
  void note_prompt(std::string_view text);

  // The identity of the next event of some `series` in this turn.
  [[nodiscard]] Hash next(std::string_view series);
  [[nodiscard]] Hash of_call(std::string_view call_id, std::string_view series);

  // A message is written both as an item and as an event. True for the later of the two.
  [[nodiscard]] bool is_echo(EventKind kind, std::string_view text, bool is_item);

  [[nodiscard]] bool has_thread() const { return scope_ != 0; }
  void remember(const CursorState& state);

 private:
  void enter(Hash scope);

  Hash scope_ = 0;
  Hash turn_id_ = 0;
  bool has_unique_turn_id_ = false;
  bool has_begun_ = false;
  RecentKeys counts_;
  RecentKeys unmatched_;  // For each message, its items less its events.
};

// Of one call. Codex counts cached tokens as input too.
[[nodiscard]] Tokens tokens_in(json::Value usage);

// Turns the running totals of token_count events, which repeat, into single calls.
class TokenMeter {
 public:
  // Nothing if the totals did not change. Until the model has answered in this log, they may be
  // totals that it inherited.
  [[nodiscard]] std::optional<Tokens> advance(json::Value info, bool model_has_answered);
  void remember(const CursorState& state);

 private:
  Tokens total_;
};

}  // namespace annals::hosts::codex
