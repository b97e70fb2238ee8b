#include "harness/disposable.hpp"

#include <filesystem>
#include <utility>

#include "base/error.hpp"
#include "base/os/lock.hpp"

namespace annals::bench {

DisposableFolder::DisposableFolder(std::string path) : path_(std::move(path)) {
  const std::string marker = path_ + "/DISPOSABLE";
  if (exists(path_) && (!exists(marker) || !take_lock(marker, Stop().within(0)))) {
    throw Error(ErrorCode::refused, path_ + " is in use, or is not marked as disposable",
                "choose another folder with --out");
  }
  remove_tree(path_);
  make_private_folder(path_);
  write_file_atomically(marker, "annals-bench made this folder, and deletes all that is in it.\n");
  marker_ = take_lock(marker, {});
}

DisposableFolder::~DisposableFolder() {
  std::error_code left_for_the_next_run;
  std::filesystem::remove_all(path_, left_for_the_next_run);
}

}  // namespace annals::bench
