// A call's text gives each value only its own name. So the rules cannot see that the second item
// of "api_keys", or the "value" inside "password", is a secret; here they are shown that name.
#pragma once

#include <span>

#include "events/event.hpp"
#include "redact/redactor.hpp"

namespace annals::history {

// `ranges` are all that point into the call's text. Returns the number of secrets replaced.
std::size_t redact_nested_secrets(const redact::Redactor& redactor, Event& call,
                                  std::span<TextRange* const> ranges);

}  // namespace annals::history
