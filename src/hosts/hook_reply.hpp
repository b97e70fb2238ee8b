// The forms of a hook's reply from which hosts make their own.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "hosts/hook_payload.hpp"

namespace annals::hosts {

// Bytes that are not UTF-8 are replaced.
[[nodiscard]] std::string reply_line(const nlohmann::ordered_json& object);
// As Claude Code reads it.
[[nodiscard]] std::string usual_reply(const HookReply& reply);

}  // namespace annals::hosts
