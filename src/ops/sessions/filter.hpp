// The flags by which operations choose sessions and events.
#pragma once

#include <string>
#include <vector>

#include "history/store/sessions.hpp"
#include "ops/context/context.hpp"
#include "ops/core/binding.hpp"

namespace annals::ops {

struct SessionFilterArguments {
  std::string host;
  Period since;
  Period until;
  std::string branch;
};

inline constexpr auto host_parameter = option<&SessionFilterArguments::host>(
    "host", "HOST", "only this agent's: claude, codex, gemini, ...");

inline constexpr auto since_parameter = option<&SessionFilterArguments::since>(
    "since", "TIME", "from this time: 2026-03-14, yesterday, 3d");

inline constexpr auto until_parameter = option<&SessionFilterArguments::until>(
    "until", "TIME", "up to this time; a date includes its day");

inline constexpr auto branch_parameter =
    option<&SessionFilterArguments::branch>("branch", "NAME", "only sessions on this git branch");

// Within the request's scope. Throws `usage` for a host that is neither built in nor in the store.
[[nodiscard]] history::SessionFilter session_filter(Context& context,
                                                    const SessionFilterArguments& arguments);

// Of each --kind, which may list several with commas. Throws `usage` for an unknown one.
[[nodiscard]] std::vector<EventKind> kinds_named(const std::vector<std::string>& lists);

}  // namespace annals::ops
