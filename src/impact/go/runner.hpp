// `go test`.
#pragma once

#include "impact/core/runner.hpp"

namespace annals::impact {

namespace runners {

[[nodiscard]] const Runner& go_test();

}  // namespace runners

// The path that a go.mod gives its module.
[[nodiscard]] std::string module_path_in(std::string_view manifest);

}  // namespace annals::impact
