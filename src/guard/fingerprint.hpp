// When two calls, or two results, count as the same.
#pragma once

#include "events/event.hpp"

namespace annals::guard {

// Of the tool and its arguments, in any order. A command's description is not an argument.
[[nodiscard]] Hash signature_of(const Event& call);
// Of a shell call's command alone: hosts give a hook other names and fewer arguments than their
// log.
[[nodiscard]] Hash gist_of(const Event& call);
// Never zero. Without what a host adds that differs each time.
[[nodiscard]] Hash digest_of_result(std::string_view text);
[[nodiscard]] bool is_waiting(const Event& call);

}  // namespace annals::guard
