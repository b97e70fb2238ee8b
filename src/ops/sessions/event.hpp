// One event, as JSON and as a label.
#pragma once

#include <string>

#include "ops/output/json.hpp"
#include "search/show.hpp"

namespace annals::ops {

// Every event that leaves as JSON goes through this.
[[nodiscard]] Json event_json(const search::ShownEvent& shown);

// "tool_result Bash of #12, failed with exit code 1". Holds stored text.
[[nodiscard]] std::string label_of(const search::ShownEvent& shown);

}  // namespace annals::ops
