// Which tests a shell command runs.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace annals::guard {

// The words that narrow the run; none for all tests. Nothing if it runs no tests.
[[nodiscard]] std::optional<std::vector<std::string>> test_filters_in(std::string_view command);

}  // namespace annals::guard
