// A session as plain text: a heading, and each event whole.
#pragma once

#include <string>

#include "ops/output/text.hpp"
#include "ops/sessions/session_view.hpp"
#include "search/show.hpp"

namespace annals::ops {

[[nodiscard]] std::string session_heading(const SessionView& view, const Style& style);
[[nodiscard]] std::string event_lines(const search::ShownEvent& shown, bool is_target,
                                      const Style& style);

}  // namespace annals::ops
