// The pieces of text that why, fix, handoff and status share.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "board/records.hpp"
#include "ops/output/text.hpp"
#include "ops/sessions/session_view.hpp"

namespace annals::ops {

using TextLines = std::vector<std::string>;

// A title over indented lines, which may hold stored text. `more` counts those left out.
[[nodiscard]] std::string titled_lines(std::string_view title, const TextLines& lines,
                                       const Style& style, std::int64_t more = 0);
[[nodiscard]] TextLines lines_of(const std::vector<board::Task>& tasks);
[[nodiscard]] TextLines lines_of(const std::vector<board::Fact>& facts);
// "89a489d2 #37  claude  2026-03-14 09:30"
[[nodiscard]] std::string place_line(const SessionView& view, std::int64_t seq, Time time,
                                     const Style& style);

}  // namespace annals::ops
