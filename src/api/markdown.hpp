// A session as Markdown. Text from logs never becomes markup.
#pragma once

#include <string>

#include "api/results.hpp"

namespace annals::api {

[[nodiscard]] std::string to_markdown(const ShowAnswer& answer);

// "tool_result Bash of #12, failed with exit code 1". Holds stored text.
[[nodiscard]] std::string label_of(const search::ShownEvent& shown);

}  // namespace annals::api
