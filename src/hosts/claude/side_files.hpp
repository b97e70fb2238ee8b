// The files that Claude Code keeps beside a log.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "events/event.hpp"

namespace annals::hosts::claude {

// Whether a tool result is only a preview of output that was saved to a file.
[[nodiscard]] bool is_preview(std::string_view result);

// The whole output behind a preview; nothing if its file is gone. A log is untrusted, so only a
// plain file in the session's own tool-results folder is read, whatever path the preview names.
// Throws if the file is unreadable or longer than a line may be.
[[nodiscard]] std::optional<std::string> read_spilled_output(const std::string& log_path,
                                                             std::string_view preview);

// Sets a subagent's type and title from its optional .meta.json.
void read_subagent_details(const std::string& log_path, SessionInfo& session);

// Whether the subagent of the session at `log_path` has a log of its own.
[[nodiscard]] bool has_subagent_log(std::string_view log_path, std::string_view agent_id);

}  // namespace annals::hosts::claude
