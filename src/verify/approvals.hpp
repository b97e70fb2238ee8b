// The verify commands that were set or approved on this machine. Others can write to a board, so it
// cannot prove approval. Each approval is an empty file in the local store, and is never shared.
#pragma once

#include <string>

#include "board/records.hpp"

namespace annals::verify {

class Approvals {
 public:
  // An approval holds for one actor, in one project, and for one command of one task.
  Approvals(std::string store, std::string project, std::string actor);

  [[nodiscard]] bool has(const board::Task& task) const;
  // Throws if the store cannot be written.
  void add(const board::Task& task) const;

 private:
  [[nodiscard]] std::string path_for(const board::Task& task) const;

  std::string store_;
  std::string project_;
  std::string actor_;
};

}  // namespace annals::verify
