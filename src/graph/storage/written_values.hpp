// Numbers and times as people and spreadsheets write them. Private to src/graph.
#pragma once

#include "base/time.hpp"
#include "graph/schema.hpp"

namespace annals::graph {

// The point or the comma, if the number can be read with only one of them as its decimal mark.
[[nodiscard]] std::optional<char> decimal_mark_in(std::string_view number);
// With a decimal point and no grouping: "1.234,5" gives "1234.5". Nothing unless it groups in
// threes.
[[nodiscard]] std::optional<std::string> plain_number(std::string_view number, char decimal_mark);

// A date that starts with its year is read in any format. Without a zone, it is in UTC.
[[nodiscard]] std::optional<Time> time_in(std::string_view text, TimeFormat format);

}  // namespace annals::graph
