// The operation table, which is all that a frontend knows of what Annals can do.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "ops/core/operation.hpp"

namespace annals::ops {

// In the order of the help.
[[nodiscard]] std::span<const Operation* const> operations();

struct OperationGroup {
  std::string_view title;
  std::vector<const Operation*> operations;
};

// The same operations by their job, the daily ones first.
[[nodiscard]] std::vector<OperationGroup> operation_groups();

// Null if there is none.
[[nodiscard]] const Operation* operation_named(std::string_view name);

}  // namespace annals::ops
