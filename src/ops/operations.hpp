// The operation table, which is all that a frontend knows of what Annals can do.
#pragma once

#include <span>
#include <string_view>

#include "ops/core/operation.hpp"

namespace annals::ops {

// In the order of the help.
[[nodiscard]] std::span<const Operation* const> operations();
// Null if there is none.
[[nodiscard]] const Operation* operation_named(std::string_view name);

}  // namespace annals::ops
