// Help, made from the operation table.
#pragma once

#include <string>

#include "ops/operations.hpp"
#include "ops/output/text.hpp"

namespace annals::cli {

// For the whole program if `operation` is null.
[[nodiscard]] std::string help_for(const ops::Operation* operation, const ops::Style& style);

}  // namespace annals::cli
