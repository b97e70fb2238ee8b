#include "verify/approvals.hpp"

#include "base/os/files.hpp"

namespace annals::verify {

Approvals::Approvals(std::string store, std::string project, std::string actor)
    : store_(std::move(store)), project_(std::move(project)), actor_(std::move(actor)) {}

// Whoever writes the board chooses two of the parts, so the hash must resist collisions.
std::string Approvals::path_for(const board::Task& task) const {
  const std::string parts =
      sha256(project_) + sha256(actor_) + sha256(task.beads_id) + sha256(task.verify);
  return store_ + "/approvals/" + sha256(parts);
}

bool Approvals::has(const board::Task& task) const { return exists(path_for(task)); }

void Approvals::add(const board::Task& task) const {
  make_private_folder(store_);
  make_private_folder(store_ + "/approvals");
  std::ignore = File::open_to_write(path_for(task));
}

}  // namespace annals::verify
