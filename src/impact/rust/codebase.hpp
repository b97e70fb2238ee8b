// A checkout's crates. Each target is two groups: what it builds, and what its tests add to that.
#pragma once

#include <map>

#include "impact/rust/crates.hpp"

namespace annals::impact {

class RustCodebase final : public Codebase {
 public:
  explicit RustCodebase(const CodebaseRequest& request);

  [[nodiscard]] std::optional<Test> as_test(FileId file, bool is_named) const override;
  Resolution resolve(const std::string& from, const Reference& reference,
                     Found& found) const override;
  [[nodiscard]] std::vector<Edge> members_of(std::size_t group) const override;
  [[nodiscard]] Suite own_command() const override;

 private:
  struct Built {
    const Crate* crate = nullptr;
    const Target* target = nullptr;
    std::vector<FileId> files;
  };

  [[nodiscard]] std::vector<FileId> modules_of(const Target& target) const;
  void add_tests_of(std::size_t place);
  void add_libraries(const std::vector<std::string>& names, std::vector<Edge>& edges) const;
  [[nodiscard]] FileId group_of(std::size_t place) const {
    return first_group_ + static_cast<FileId>(2 * place);
  }

  const Tree* tree_;
  std::string folder_;
  FileId first_group_;
  std::vector<Crate> crates_;
  std::vector<Built> targets_;
  std::map<FileId, std::vector<std::size_t>> tests_;  // The places of the targets that test each.
};

// Each file that a `mod` could mean is an optional import, by its path from the file's own folder.
void scan_rust(std::string_view path, std::string_view source, Notes& notes);

}  // namespace annals::impact
