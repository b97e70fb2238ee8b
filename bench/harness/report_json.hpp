// A report as it is saved.
#pragma once

#include <string>

#include "harness/report.hpp"

namespace annals::bench {

// On one line.
[[nodiscard]] std::string to_json(const Report& report);
// Throws `bad_input` if the file is not a report.
[[nodiscard]] Report load_report(const std::string& path);

}  // namespace annals::bench
