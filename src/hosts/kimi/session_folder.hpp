// What a Kimi Code log's place says of it: SESSION/agents/AGENT/wire.jsonl, with
// SESSION/state.json.
#pragma once

#include <string>
#include <string_view>

#include "events/event.hpp"

namespace annals::hosts::kimi {

class SessionFolder {
 public:
  explicit SessionFolder(std::string_view log);

  [[nodiscard]] const std::string& agent() const { return agent_; }
  // `began` is the time of the log's first record.
  void describe(SessionInfo& session, Time began) const;
  [[nodiscard]] std::string title() const;
  // A fork copies every subagent's log. The copies get the id of the original, which is known by
  // the time at which it was started.
  [[nodiscard]] std::string subagent_id(std::string_view agent, Time started) const;

 private:
  [[nodiscard]] std::string session_at(Time time) const;
  [[nodiscard]] std::string state_path(std::string_view session) const;

  std::string agent_ = "main";
  std::string id_;  // Empty for a log that was taken out of its folders.
  std::string workspace_folder_;
};

}  // namespace annals::hosts::kimi
