// JavaScript and TypeScript, with the formats that they import.
#pragma once

#include "impact/core/language.hpp"

namespace annals::impact {

[[nodiscard]] const Language& javascript();

}  // namespace annals::impact
