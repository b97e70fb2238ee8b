// When two calls, or two results, count as the same.
#pragma once

#include "events/event.hpp"

namespace annals::guard {

// Of the tool and its arguments, in any order. A command's description and a time limit do not
// count.
[[nodiscard]] Hash signature_of(const Event& call);
// For a shell call, of its command alone; otherwise the signature. Hosts give a hook other tool
// names and fewer arguments than they write to their log.
[[nodiscard]] Hash gist_of(const Event& call);
// Never zero. Without durations, times, and what a host adds that differs each time.
[[nodiscard]] Hash digest_of_result(std::string_view text);
// Whether the call sleeps or polls. Repeating such a call is not a loop.
[[nodiscard]] bool is_waiting(const Event& call);
// Whether the person wants a call to be made again and again: "run it 10 times".
[[nodiscard]] bool asks_for_repeats(std::string_view prompt);

}  // namespace annals::guard
