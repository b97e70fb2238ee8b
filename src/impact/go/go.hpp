// Go, by package.
#pragma once

#include "impact/core/language.hpp"

namespace annals::impact {

[[nodiscard]] const Language& go();

}  // namespace annals::impact
