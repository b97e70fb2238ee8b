// What each model file's SHA-256 was found to be, with the file's stamp at that time.
// Hashing takes longer than a search, so a file is hashed again only when its stamp differs.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/os/files.hpp"
#include "model/catalogue.hpp"

namespace annals::model {

// In hexadecimal.
[[nodiscard]] std::string sha256_of_file(const File& file);

class Checksums {
 public:
  // Reads those saved in the models' folder. A line that makes no sense is left out.
  explicit Checksums(std::string folder);

  [[nodiscard]] bool is_saved() const { return is_saved_; }
  // Missing, of the wrong size, or unchanged since it had the wrong checksum. It hashes nothing.
  [[nodiscard]] bool is_known_to_be_damaged(const Model& model, const ModelFile& file) const;
  // The file's stamp, if it is the pinned file.
  [[nodiscard]] std::optional<FileStamp> verify(const Model& model, const ModelFile& file);
  // For a file that the caller has just found to be the pinned one.
  void record(const Model& model, const ModelFile& file, const FileStamp& stamp);
  void clear() { found_.clear(); }

  // The first save makes the models count as installed.
  void save() const;
  // Saves anything new. A store that cannot be written only has its files hashed again.
  void try_to_save() const;

 private:
  struct Found {
    std::string sha256;
    FileStamp stamp;
  };

  [[nodiscard]] const Found* find(const Model& model, const ModelFile& file,
                                  const FileStamp& stamp) const;

  std::string folder_;
  std::map<std::string, Found> found_;  // By the path below the folder.
  bool is_saved_ = false;
  bool has_hashed_ = false;
};

// The file whose presence says that the models are installed.
[[nodiscard]] std::string checksums_path(const std::string& folder);

}  // namespace annals::model
