// What is in Go's files.
#pragma once

#include "impact/core/summary.hpp"

namespace annals::impact {

void scan_go(std::string_view source, Notes& notes);
// Whether `go test` builds the file on this system, by its name and its //go:build line.
[[nodiscard]] bool is_built_here(std::string_view path, std::string_view source,
                                 const std::vector<std::string>& tags);

}  // namespace annals::impact
