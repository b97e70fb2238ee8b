#include "ops/context/salvaged_copy.hpp"

#include <unistd.h>

#include <filesystem>

#include "base/hash.hpp"

namespace annals::ops {

// In the store's cache if it can be, where `forget` also clears what a killed command leaves.
SalvagedCopy::SalvagedCopy(const std::string& store, const Environment& environment) {
  folder_ = (access(store.c_str(), W_OK) == 0 ? store + "/cache" : environment.temporary_folder()) +
            "/annals-salvaged-" + random_hex(8);
  make_private_folder(folder_);
}

SalvagedCopy::~SalvagedCopy() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

}  // namespace annals::ops
