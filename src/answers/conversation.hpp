// Where the talk in a session stands: its present goal, what was last said, and its summary.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "events/event.hpp"

namespace annals::answers {

// A text from a session, with its Markdown.
struct Passage {
  std::string text;
  std::int64_t seq = 0;
};

struct Conversation {
  Passage goal;       // The latest prompt that sets work and makes sense alone.
  Passage agreed_to;  // The latest reply since then that was answered with a mere "yes" or "2".
  std::vector<Passage> latest_prompts;  // A few, the oldest first. Never the session's first.
  Passage last_reply;
  Passage summary;  // Of the latest compaction.
  std::int64_t first_prompt_seq = 0;
};

class ConversationReader {
 public:
  // Each event once, in order.
  void add(std::int64_t seq, const Event& event);
  [[nodiscard]] const Conversation& conversation() const { return conversation_; }

 private:
  // From the least fit to be a goal to the most.
  enum class Weight : std::uint8_t { idle, chore, follow_up, request };

  [[nodiscard]] static Weight weight_of(std::string_view prompt);
  void add_prompt(std::int64_t seq, std::string_view prompt);
  void add_work(const Event& event);
  void set_goal(Passage goal, Weight weight);

  Conversation conversation_;
  Weight goal_weight_ = Weight::idle;
  bool goal_led_to_work_ = false;
  Passage question_;  // Asked beside that work. It becomes the goal only if it leads to a change.
  std::int64_t last_prompt_seq_ = 0;
};

}  // namespace annals::answers
