// The files around a Grok log, which is sessions/PROJECT/ID/updates.jsonl.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "events/event.hpp"

namespace annals::hosts::grok {

struct Usage {
  Tokens tokens;
  double cost_usd = 0;
};

using UsageByModel = std::map<std::string, Usage>;

// Adds what a turn's `usage` holds. `model` stands in if it names none.
void add_usage(json::Value usage, std::string_view model, UsageByModel& sums);

class SessionFolder {
 public:
  explicit SessionFolder(std::string_view log);

  void describe(SessionInfo& session) const;
  [[nodiscard]] std::string title() const;
  // Adds the usage of another session's own turns, if its log remains.
  void add_usage_of(std::string_view session, UsageByModel& sums) const;
  // From the file that a checkpoint names.
  [[nodiscard]] std::string compaction_summary(std::string_view file) const;

 private:
  [[nodiscard]] std::string find_in_projects(std::string_view below) const;
  [[nodiscard]] std::string parent_of_subagent(std::string_view id) const;

  std::string folder_;
};

}  // namespace annals::hosts::grok
