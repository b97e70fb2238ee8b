// Tasks, facts and handoffs as JSON, and as rows of a table.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "board/views.hpp"
#include "ops/output/json.hpp"
#include "ops/output/text.hpp"

namespace annals::ops {

// The board's lists, in their order, and then the summary.
inline constexpr auto view_names = std::to_array<std::string_view>(
    {"tasks", "ready", "late", "blockers", "facts", "handoffs", "summary"});

[[nodiscard]] Json task_json(const board::Task& task);
// With what a list adds: whether it is stale, what it waits for, and its newest fact.
[[nodiscard]] Json task_line_json(const board::TaskLine& line);
[[nodiscard]] Json fact_json(const board::Fact& fact);
[[nodiscard]] Json handoff_json(const board::Handoff& handoff);

using Cells = std::vector<std::string>;

[[nodiscard]] Cells cells_of(const board::TaskLine& line);
[[nodiscard]] Cells cells_of(const board::Fact& fact);
[[nodiscard]] Cells cells_of(const board::Handoff& handoff);
// Under the heading that goes with the rows of `list`.
[[nodiscard]] std::string table_of(board::List list, std::vector<Cells> rows, const Style& style);

// "claimed, stale, after 3 4"
[[nodiscard]] std::string state_of(const board::TaskLine& line);
// Its kind, and then whatever is not usual: "open blocker", "confirmed".
[[nodiscard]] std::vector<std::string> traits_of(const board::Fact& fact);
[[nodiscard]] std::string text_with_evidence(const board::Fact& fact);
// Stored text as indented lines, made safe for a terminal.
[[nodiscard]] std::string indented(std::string_view text);

}  // namespace annals::ops
