// A tool call as one line, with a diff for each of its edits.
#pragma once

#include <string>
#include <string_view>

#include "history/store/sessions.hpp"
#include "ops/output/text.hpp"
#include "search/show.hpp"

namespace annals::ops {

// Unless `is_whole`, a long diff is cut, and that of a failed edit is left out.
[[nodiscard]] std::string folded_call(std::string_view margin, const search::ShownEvent& shown,
                                      const history::Session& session, bool is_whole,
                                      const Style& style);

// The line of a failed result that says most. Holds stored text.
[[nodiscard]] std::string failure_line(const Event& result);

}  // namespace annals::ops
