// Help, made from the operation table.
#pragma once

#include <string>

#include "api/operations.hpp"
#include "cli/page.hpp"

namespace annals::cli {

// For the whole program if `operation` is null.
[[nodiscard]] std::string help_for(const api::Operation* operation, const Style& style);

}  // namespace annals::cli
