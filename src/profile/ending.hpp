// How a run ended, and what it was run with.
#pragma once

#include <array>
#include <map>

#include "profile/run.hpp"

namespace annals::profile {

enum class Status : std::uint8_t { completed, failed, unended };

[[nodiscard]] std::string_view name_of(Status status);

struct Ending {
  Status status = Status::unended;
  std::string failure;  // Its class: the log's own reason, or else one derived from events.
};

[[nodiscard]] Ending ending_of(const Run& run, const std::vector<Turn>& turns);

inline constexpr auto usual_settings = std::to_array<std::string_view>(
    {"model", "planner_model", "agent", "machine", "profile", "context_budget", "keep_alive",
     "prompt_layout", "scenario", "phases_done"});

// Those of the usual ones that its log tells, and its labels.
[[nodiscard]] std::map<std::string, std::string> settings_of(const Run& run,
                                                             const std::vector<Turn>& turns);

}  // namespace annals::profile
