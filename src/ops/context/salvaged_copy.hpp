// A temporary store with what is readable of a damaged history, to answer from until it is mended.
#pragma once

#include <string>

#include "base/os/environment.hpp"
#include "history/salvage.hpp"

namespace annals::ops {

// The folder, which is removed with this.
class SalvagedCopy {
 public:
  SalvagedCopy(const std::string& store, const Environment& environment);
  SalvagedCopy(const SalvagedCopy&) = delete;
  SalvagedCopy& operator=(const SalvagedCopy&) = delete;
  ~SalvagedCopy();

  [[nodiscard]] const std::string& folder() const { return folder_; }

 private:
  std::string folder_;
};

}  // namespace annals::ops
