// Collects the events that a host's reader finds, and gives each its key.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/json.hpp"
#include "events/billing.hpp"
#include "hosts/common/cursor_state.hpp"
#include "hosts/common/reader.hpp"

namespace annals::hosts {

// How far a chain of forks is followed. A damaged one may be a circle.
inline constexpr int max_generations = 64;

// Whether an id is long enough that no other session can have it too; "message-1" is not.
[[nodiscard]] constexpr bool is_globally_unique(std::string_view id) { return id.size() >= 20; }

// Sixteen bits: enough to notice a change, too few to confirm a guess at a redacted secret.
[[nodiscard]] Hash short_digest(std::string_view text);

// These two give zero for what no log can mean.
[[nodiscard]] constexpr std::int64_t plausible_count(std::int64_t count) {
  return count > 0 && count < (std::int64_t{1} << 40) ? count : 0;
}
[[nodiscard]] constexpr Time plausible_time(Time time) {
  constexpr Time start_of_10000 = 253'402'300'800'000;
  return time > 0 && time < start_of_10000 ? time : 0;
}

// From a number or a string of digits. Zero for anything that is not a plausible count.
[[nodiscard]] std::int64_t token_count(json::Value value);

// For a host that counts cached tokens as input too.
[[nodiscard]] Tokens without_cached_input(Tokens tokens);

// From RFC 3339, or from seconds, milliseconds or finer units since 1970. Zero for anything else.
[[nodiscard]] Time time_of(json::Value value);

class Transcript {
 public:
  // `fallback_id` names the session if an event comes before the log has done so.
  Transcript(std::string_view host, std::string_view fallback_id);

  [[nodiscard]] SessionInfo& session() { return session_; }
  [[nodiscard]] const std::string& session_id();
  // In a log of several sessions: the events that follow are of this one.
  void switch_to(SessionInfo session);

  // The first is the session's folder. Any other is a move.
  void set_cwd(std::string_view cwd);
  // Empty ones change nothing.
  void set_title(std::string_view title);

  void start_line(std::int64_t number) { line_ = number; }
  [[nodiscard]] std::int64_t line() const { return line_; }
  // For a record that has no id: its line in this session.
  [[nodiscard]] Hash identity_of_line();
  // For a record that may have one. A short id counts only within this session.
  [[nodiscard]] Hash identity_of_id(std::string_view id);

  // These hold for the events that follow. A time of zero changes nothing.
  void set_time(Time time) { time_ = time != 0 ? time : time_; }
  void set_ordinal(std::optional<std::int64_t> ordinal) { ordinal_ = ordinal; }

  // `identity` stands for the record that holds the event. It must be the same wherever that
  // record is replayed, and differ for any other. A blank text gives no event, except for tool
  // calls, their results and compactions.
  void add(Hash identity, Event&& event);
  void add(Hash identity, EventKind kind, std::string text);
  void add_error(Hash identity, std::string text);
  // A cost of zero is how hosts say that they know no price.
  void add_model_call(Hash identity, std::string_view model, const Tokens& tokens,
                      double cost_usd = 0, const Terms& terms = {});

  // Reports the line if token_count() cannot read one of the counts in `usage`.
  void check_counts(json::Value usage);

  // For what the host rewrites in place: the latest content stands.
  void add_revisable(Hash identity, Event&& event);
  // As add_revisable(), but what is stored already stands.
  void add_unless_known(Hash identity, Event&& event);
  // With the key, time and ordinal that it has.
  void add_as_it_is(Event&& event);
  [[nodiscard]] Hash key_of(Hash identity, const Event& event) const;
  // A wait for the person's permission, at the current time. It is marked on the next result.
  void begin_wait() { wait_from_ = wait_from_ != 0 ? wait_from_ : time_; }
  void end_wait() { wait_until_ = wait_from_ != 0 ? time_ : 0; }
  // The model calls that are added meanwhile stand for many.
  void set_summing(bool is_summing) { is_summing_ = is_summing; }

  // To add to. Null unless the batch's last event is the revisable one of this identity and kind.
  [[nodiscard]] std::string* text_of_last(Hash identity, EventKind kind);
  // The last event keeps its key.
  void replace_last_text(std::string text);

  void count_unknown(std::string_view type, std::string_view subtype = {});
  void report(std::string reason, bool skipped);
  [[nodiscard]] std::vector<Problem>& problems() { return batch_.problems; }

  [[nodiscard]] std::size_t text_bytes() const { return text_bytes_; }
  // All since the last batch, without a cursor.
  [[nodiscard]] Batch take_batch();
  void remember(const CursorState& state);

 private:
  void settle_id();
  void close_session();

  std::string fallback_id_;
  SessionInfo session_;
  Batch batch_;
  std::vector<Event> events_;
  std::vector<Move> moves_;
  std::unordered_map<Hash, std::size_t> model_calls_;  // Places in events_, by key.
  std::size_t text_bytes_ = 0;
  std::int64_t line_ = 0;
  Time time_ = 0;
  Time wait_from_ = 0;
  Time wait_until_ = 0;
  bool is_summing_ = false;
  std::optional<std::int64_t> ordinal_;
};

}  // namespace annals::hosts
