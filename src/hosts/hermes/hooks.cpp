// What is particular to Hermes Agent's shell hooks.
#include <nlohmann/json.hpp>

#include "hosts/common/content.hpp"
#include "hosts/hermes/host.hpp"
#include "hosts/hook_reply.hpp"

namespace annals::hosts::hermes {
namespace {

// Its "calls" of the model are whole turns.
Moment moment_of(std::string_view event) {
  if (event == "on_session_start") return Moment::start;
  if (event == "pre_llm_call") return Moment::prompt;
  return event == "post_llm_call" ? Moment::stop : Moment::other;
}

void refine_payload(json::Value record, HookPayload& payload) {
  payload.prompt = text_of(record["extra"]["user_message"]);
}

std::string write_reply(const HookReply& reply) { return reply_line({{"context", reply.text}}); }

}  // namespace

constinit const HookProtocol hooks{.file = "config.yaml",
                                   .events = "on_session_start pre_llm_call post_llm_call",
                                   .passes_context_at_start = false,
                                   .moment_of = moment_of,
                                   .refine = refine_payload,
                                   .reply = write_reply};

}  // namespace annals::hosts::hermes
