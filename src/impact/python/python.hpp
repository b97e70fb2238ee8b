// Python, with pytest, unittest and Django.
#pragma once

#include "impact/core/language.hpp"

namespace annals::impact {

[[nodiscard]] const Language& python();

}  // namespace annals::impact
