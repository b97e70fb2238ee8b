// --host, --since and --until, for the operations that choose sessions.
#pragma once

#include <string>

#include "history/store/sessions.hpp"
#include "ops/context/context.hpp"
#include "ops/core/binding.hpp"

namespace annals::ops {

struct SessionFilterArguments {
  std::string host;
  Period since;
  Period until;
};

inline constexpr auto host_parameter = option<&SessionFilterArguments::host>(
    "host", "HOST", "only this agent's: claude, codex, gemini, ...");

inline constexpr auto since_parameter = option<&SessionFilterArguments::since>(
    "since", "TIME", "from this time: 2026-03-14, yesterday, 3d");

inline constexpr auto until_parameter = option<&SessionFilterArguments::until>(
    "until", "TIME", "up to this time; a date includes its day");

// Within the request's scope. Throws `usage` for a host that is neither built in nor in the store.
[[nodiscard]] history::SessionFilter session_filter(Context& context,
                                                    const SessionFilterArguments& arguments);

}  // namespace annals::ops
