// What package.json and tsconfig.json files say.
#pragma once

#include <map>

#include "impact/core/language.hpp"
#include "impact/core/value.hpp"

namespace annals::impact {

struct Package {
  std::string folder;
  Value manifest;

  [[nodiscard]] bool depends_on(std::string_view name) const;
};

struct CompilerOptions {
  std::optional<std::string> base_url;
  std::string paths_folder;  // Of the file that gave `paths`.
  Value paths;
  std::string jsx_source;
  std::string folder;
};

class Packages {
 public:
  explicit Packages(const Tree& tree);

  [[nodiscard]] const std::vector<Package>& all() const { return packages_; }
  // Null if there is none.
  [[nodiscard]] const Package* holding(std::string_view path) const;
  // Its folder; else the top.
  [[nodiscard]] std::string folder_holding(std::string_view path) const;
  [[nodiscard]] std::vector<const Package*> named(std::string_view name) const;
  // The folder itself, and those of the packages that depend on its package.
  [[nodiscard]] std::vector<std::string> with_dependents(const std::string& folder) const;
  // Of the tsconfig.json in this folder, and of those that it refers to.
  [[nodiscard]] std::span<const CompilerOptions> options_in(std::string_view folder) const;

  // Files that another tsconfig.json builds on.
  [[nodiscard]] const std::vector<ConfigUse>& uses() const { return uses_; }
  [[nodiscard]] const std::vector<Fault>& faults() const { return faults_; }

 private:
  void add_names_given_by(const Package& package);
  Value read(FileId file, const std::string& scope);
  [[nodiscard]] std::optional<FileId> find_config(std::string_view from,
                                                  const std::string& name) const;
  void extend(CompilerOptions& options, FileId file, const std::string& scope,
              std::vector<FileId>& seen);
  void add_options(FileId file, const std::string& scope, std::vector<FileId>& seen);

  const Tree* tree_;
  std::vector<Package> packages_;
  std::map<std::string, std::size_t, std::less<>> by_folder_;
  std::multimap<std::string, std::size_t, std::less<>> by_name_;
  std::map<std::string, std::vector<CompilerOptions>, std::less<>> options_;
  std::vector<ConfigUse> uses_;
  std::vector<Fault> faults_;
};

// "@scope/name" of "@scope/name/more".
[[nodiscard]] std::string_view package_name_in(std::string_view specifier);
// A path in a tsconfig.json of `folder`, in use by the one that `options` are of.
[[nodiscard]] std::string compiler_path(const CompilerOptions& options, std::string_view folder,
                                        std::string_view path);

}  // namespace annals::impact
