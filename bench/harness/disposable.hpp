// The only kind of folder that the harness deletes.
#pragma once

#include <optional>
#include <string>

#include "base/os/files.hpp"

namespace annals::bench {

class DisposableFolder {
 public:
  // Starts empty. Throws if something is at `path` that is not marked as disposable, or that
  // another run is using.
  explicit DisposableFolder(std::string path);
  DisposableFolder(const DisposableFolder&) = delete;
  DisposableFolder& operator=(const DisposableFolder&) = delete;
  ~DisposableFolder();

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
  std::optional<File> marker_;
};

}  // namespace annals::bench
