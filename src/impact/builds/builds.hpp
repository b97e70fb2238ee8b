// Builds whose whole suite is run for any change: CMake, and Maven or Gradle.
#pragma once

#include "impact/core/language.hpp"

namespace annals::impact {

[[nodiscard]] const Language& cmake();
[[nodiscard]] const Language& jvm();

}  // namespace annals::impact
