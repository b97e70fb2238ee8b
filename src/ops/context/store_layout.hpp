// Which files of a store's folder hold what users keep.
#pragma once

#include <string>
#include <vector>

namespace annals::ops {

[[nodiscard]] std::string graphs_folder(const std::string& store);
// Those that exist, by their paths below the store's folder. The history comes first.
[[nodiscard]] std::vector<std::string> databases_in(const std::string& store);

}  // namespace annals::ops
