// `annals hook` and `annals mcp`, which setup registers and their own frontends carry out.
#pragma once

#include <string>

#include "ops/core/binding.hpp"

namespace annals::ops {

struct HookArguments {
  std::string host;
};

inline constexpr auto hook_parameters =
    parameters_of<HookArguments>(positional<&HookArguments::host>(
        "host", "HOST", "claude, codex, gemini, cursor, copilot, ...", Use::required));

}  // namespace annals::ops
