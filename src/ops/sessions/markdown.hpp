// A session as Markdown. Text from logs never becomes markup.
#pragma once

#include <string>
#include <variant>

#include "ops/sessions/session_view.hpp"
#include "search/outline.hpp"
#include "search/show.hpp"

namespace annals::ops {

using SessionContent = std::variant<search::Excerpt, search::Outline>;

[[nodiscard]] std::string to_markdown(const SessionView& view, const SessionContent& content);

}  // namespace annals::ops
