// Puts the models' files in place. A file grows under the name FILE.part, and gets its own name
// only when its checksum is right, so an installation that stops anywhere can be carried on.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/os/files.hpp"
#include "model/catalogue.hpp"
#include "model/checksums.hpp"

namespace annals::model {

struct WantedFile {
  Model model;
  ModelFile file;
  std::int64_t bytes_left = 0;
};

class PartialFile {
 public:
  PartialFile(const std::string& path, std::int64_t full_size);

  [[nodiscard]] std::int64_t size() const { return file_.stamp().size; }
  void restart() { file_.replace(""); }
  // Refuses to grow beyond the pinned size, and then starts again.
  void append(std::string_view bytes);

 private:
  File file_;
  std::int64_t full_size_;
};

class Installation {
 public:
  explicit Installation(std::string folder);

  // Hashes the files that are there already, once. It writes nothing.
  [[nodiscard]] std::vector<WantedFile> wanted();
  // `fill` appends the rest of the file, or throws. Throws `busy` while another process installs.
  void add(const WantedFile& wanted, const std::function<void(PartialFile&)>& fill);
  // Makes the models count as installed. Nothing may be wanted any more.
  void finish();

 private:
  std::string folder_;
  Checksums checksums_;
  std::optional<File> lock_;
};

// Whether there was anything to remove, be it only part of a download.
bool remove_models(const std::string& folder);

// Files of the wanted one's size and checksum are looked for, whatever their names, in `folder`
// and a few levels below it. Links are followed, as Hugging Face's cache is made of them.
[[nodiscard]] std::optional<std::string> find_copy(const ModelFile& file,
                                                   const std::string& folder);

}  // namespace annals::model
