// What is particular to Kiro's hooks.
#include "hosts/hook_payload.hpp"
#include "hosts/kiro/host.hpp"

namespace annals::hosts::kiro {
namespace {

// All that a hook prints goes to the model.
std::string write_reply(const HookReply& reply) { return reply.text + "\n"; }

}  // namespace

constinit const HookProtocol hooks{.file = "hooks/annals.json",
                                   .events = "SessionStart UserPromptSubmit Stop",
                                   .reply = write_reply};

}  // namespace annals::hosts::kiro
