// A session as Markdown. Text from logs never becomes markup.
#pragma once

#include <string>

#include "ops/sessions/session_view.hpp"
#include "search/outline.hpp"
#include "search/show.hpp"

namespace annals::ops {

[[nodiscard]] std::string markdown_heading(const SessionView& view);
[[nodiscard]] std::string markdown_of(const search::ShownEvent& shown);
[[nodiscard]] std::string markdown_of(const search::Outline& outline);

}  // namespace annals::ops
