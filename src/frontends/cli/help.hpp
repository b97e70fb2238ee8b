// Help, made from the operation table.
#pragma once

#include <string>

#include "api/operations.hpp"
#include "render/page.hpp"

namespace annals::cli {

// For the whole program if `operation` is null.
[[nodiscard]] std::string help_for(const api::Operation* operation, const render::Style& style);

}  // namespace annals::cli
