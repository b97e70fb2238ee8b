// The latest plan of a session, in whichever way it came.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "events/event.hpp"

namespace annals::answers {

struct SessionPlan {
  enum class Source : std::uint8_t {
    prompt,    // Pasted.
    proposal,  // Put to the person, in a call or a reply. The log shows no approval.
    approved,
    file,   // Written to a file of plans, with the session's later edits.
    steps,  // A todo list that its host calls a plan.
  };

  std::string text;  // Markdown. Empty if the session has no plan.
  std::int64_t seq = 0;
  Source source = Source::prompt;
  std::string path;  // Of a file.
};

[[nodiscard]] std::string_view name_of(SessionPlan::Source source);

class PlanReader {
 public:
  // Each event once, in order.
  void add(std::int64_t seq, const Event& event);
  [[nodiscard]] const SessionPlan& plan() const { return plan_; }

 private:
  void add_call(std::int64_t seq, const Event& call);
  void add_result(std::int64_t seq, const Event& result);
  void add_steps(std::int64_t seq, std::string_view todos);
  void apply(std::int64_t seq, const Event& call, const FileEdit& edit);

  SessionPlan plan_;
  std::map<std::string, std::string> files_;  // The text of each plan file, by its path.
  std::map<std::string, Event> open_edits_;   // Of plan files, by call id.
  std::string proposal_call_;                 // Its id, until it is answered.
  bool are_todos_a_plan_ = false;
};

}  // namespace annals::answers
