// The pieces that the reports of the store's upkeep share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "history/import/import.hpp"
#include "history/salvage.hpp"
#include "ops/output/json.hpp"
#include "ops/output/text.hpp"

namespace annals::ops {

// For a command that has removed text.
inline constexpr const char* still_being_read =
    "another process is still reading the store, so the old text stays in its files until the "
    "first command after that process ends";

// A title over the first 20 lines, which may hold stored text. Empty if there is no line.
[[nodiscard]] std::string listed(std::string_view title, const std::vector<std::string>& lines,
                                 const Style& style);
[[nodiscard]] std::string lost_sessions(const std::vector<history::Loss>& losses,
                                        const Style& style);
// The lines that were not understood, of all these logs, as one array.
[[nodiscard]] Json problems_in(const std::vector<history::LogNotes>& logs);

}  // namespace annals::ops
