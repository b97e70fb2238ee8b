#include "hosts/hook_reply.hpp"

#include <nlohmann/json.hpp>

namespace annals::hosts {

std::string reply_line(const nlohmann::ordered_json& object) {
  return object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

std::string usual_reply(const HookReply& reply) {
  if (reply.denies && reply.moment == Moment::stop)
    return reply_line({{"decision", "block"}, {"reason", reply.text}});
  nlohmann::ordered_json output{{"hookEventName", reply.event}};
  if (reply.denies) output["permissionDecision"] = "deny";
  output[reply.denies ? "permissionDecisionReason" : "additionalContext"] = reply.text;
  return reply_line({{"hookSpecificOutput", output}});
}

std::string write_hook_reply(const Host& host, const HookReply& reply) {
  if (reply.text.empty()) return {};
  return host.hooks->reply != nullptr ? host.hooks->reply(reply) : usual_reply(reply);
}

}  // namespace annals::hosts
