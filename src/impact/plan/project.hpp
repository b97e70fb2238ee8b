// A project's tests and configuration, as its languages tell them.
#pragma once

#include "base/config.hpp"
#include "base/pattern.hpp"
#include "impact/core/language.hpp"

namespace annals::impact {

// What one language has in the project.
struct Part {
  const Language* language = nullptr;
  std::unique_ptr<Codebase> codebase;
  FileId first_group = 0;
  std::vector<Test> tests;
  std::vector<Fault> faults;

  [[nodiscard]] bool has_runner() const;
};

class Project {
 public:
  // `folder` is from the top. With `asks_runners`, the project's own code is run.
  Project(const Tree& tree, std::string folder, const ImpactSettings& settings, bool asks_runners);

  [[nodiscard]] const Tree& tree() const { return *tree_; }
  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
  // Null for a null language, and for one that is left to the user's own command.
  [[nodiscard]] const Part* part_of(const Language* language) const;
  // The files, and then each language's groups.
  [[nodiscard]] std::size_t node_count() const { return node_count_; }
  [[nodiscard]] const Part& part_of_group(FileId node) const;

  // Patterns from annals.toml, which are from the project's folder.
  [[nodiscard]] std::vector<Pattern> compiled(const std::vector<std::string>& globs) const;

 private:
  void find_tests(Part& part, const ImpactSettings& settings) const;

  const Tree* tree_;
  std::string folder_;
  std::vector<Part> parts_;
  std::size_t node_count_;
};

// The nearest folder with a manifest, from `folder` up to `top`; as a path from the top.
[[nodiscard]] std::string project_folder(const std::string& top, const std::string& folder);

}  // namespace annals::impact
