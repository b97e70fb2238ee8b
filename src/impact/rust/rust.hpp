// Rust, by crate and test target.
#pragma once

#include "impact/core/language.hpp"

namespace annals::impact {

[[nodiscard]] const Language& rust();

}  // namespace annals::impact
