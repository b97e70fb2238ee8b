#include "agent/held_advice.hpp"

#include <fmt/core.h>

#include "base/os/state_file.hpp"
#include "base/text.hpp"

namespace annals::agent {
namespace {

bool is_heard_at(hosts::Moment moment, const hosts::HookProtocol& protocol) {
  if (moment == hosts::Moment::start) return protocol.passes_context_at_start;
  if (moment == hosts::Moment::prompt) return protocol.passes_context_at_prompt;
  if (moment == hosts::Moment::before_tool) return protocol.passes_context_before_tool;
  return moment == hosts::Moment::after_tool;
}

}  // namespace

Advice advise_when_heard(hosts::HookPayload payload, const HookSurroundings& around) {
  const hosts::HookProtocol& protocol = *around.host->hooks;
  const bool is_heard = is_heard_at(payload.moment, protocol);
  // It quotes the history, so it lies in the cache, which `forget` empties.
  const std::string path =
      fmt::format("{}/cache/guard/{}-held", around.store, state_file_name(payload, *around.host));
  Advice advice = advise(std::move(payload), around);
  if (advice.denies) return advice;
  const bool has_held_text_to_give = is_heard && exists(path);
  const bool has_text_to_hold = !is_heard && !advice.text.empty();
  if (!has_held_text_to_give && !has_text_to_hold) return advice;

  StateFile file(path, 1, Stop().within(hook_patience_ms));
  auto held = file.load<std::vector<std::string>>();
  if (!advice.text.empty()) held.push_back(std::move(advice.text));
  file.save(is_heard ? std::vector<std::string>() : held);
  return {.text = is_heard ? join(held, "\n\n") : ""};
}

}  // namespace annals::agent
