// One run of an agent, as turns of the model.
#pragma once

#include <functional>

#include "events/event.hpp"

namespace annals::profile {

// All its text is redacted.
struct Run {
  SessionInfo session;
  std::vector<Event> events;
  std::vector<Run> subagents;      // At any depth.
  std::int64_t events_before = 0;  // That a fork replays; they are left out.
  // As the guard sees it. It replays the run from its last prompt, so it is asked only to name a
  // failure.
  std::function<bool(const Run& run)> has_loop;
  // If long texts were abridged, the size that each event's had.
  std::vector<std::uint32_t> whole_sizes;

  // Of one of its events.
  [[nodiscard]] std::int64_t text_bytes(const Event& event) const {
    return whole_sizes.empty() ? std::ssize(event.text)
                               : whole_sizes[static_cast<std::size_t>(&event - events.data())];
  }
};

// The first that applies to a turn is its type.
enum class TurnType : std::uint8_t { write, edit, tool_call, prose_only };

[[nodiscard]] std::string_view name_of(TurnType type);

// One answer of the model.
struct Turn {
  const Event* call = nullptr;  // Null in a log without usage.
  std::size_t first = 0;        // Its events, among the run's.
  std::size_t last = 0;
  std::string scope;
  TurnType type = TurnType::prose_only;
  std::int64_t bytes_written = 0;
  std::int64_t bytes_edited = 0;

  // Zero if it is not known.
  [[nodiscard]] std::int64_t prompt_tokens() const {
    return call != nullptr ? call->tokens.total() - call->tokens.output : 0;
  }
  [[nodiscard]] std::int64_t output_tokens() const {
    return call != nullptr ? call->tokens.output : 0;
  }
};

[[nodiscard]] bool is_model_output(const Event& event);
// A model call that only sums up many.
[[nodiscard]] bool is_total(const Event& event);
// They point into the run.
[[nodiscard]] std::vector<Turn> turns_of(const Run& run);

// The latest turn whose prompt this one's seems to build on; null if there is none. Conversations
// that take turns on one model are told apart by their sizes.
[[nodiscard]] const Turn* turn_before(const std::vector<Turn>& turns, std::size_t place);

// The sum stays unknown only while all its parts are.
void add_known(std::optional<std::int64_t>& sum, std::optional<std::int64_t> more);
// Of the values, which must not be empty.
[[nodiscard]] double median_of(std::vector<double> values);

}  // namespace annals::profile
