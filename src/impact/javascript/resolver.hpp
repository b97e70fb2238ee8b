// From JavaScript's specifiers to files.
#pragma once

#include "impact/javascript/runners/settings.hpp"

namespace annals::impact {

// Each package is also a group, of all its files: node `first_group` and on, in their order.
class ScriptResolver {
 public:
  ScriptResolver(const Tree& tree, const Packages& packages,
                 const std::vector<RunnerSettings>& suites, FileId first_group);

  Resolution resolve(const std::string& from, const Reference& reference, Found& found) const;
  // None for an installed package.
  [[nodiscard]] Found setup_files(const std::string& root, const std::string& specifier) const;

 private:
  Resolution add_specifier(const std::string& from, std::string_view specifier, Found& found) const;
  // Whether a target should have been one of the project's files.
  bool add_alias_targets(const std::string& from, std::string_view specifier,
                         const RunnerSettings& suite, const Alias& alias, Found& found) const;
  Resolution add_aliased(const std::string& from, std::string_view specifier, bool of_own_suites,
                         Found& found) const;
  Resolution add_bare(const std::string& from, std::string_view specifier, Found& found,
                      int depth = 0) const;
  Resolution add_by_compiler(const std::string& from, std::string_view specifier,
                             Found& found) const;
  Resolution add_from_package(const Package& package, const std::string& subpath,
                              Found& found) const;
  bool add_module(const std::string& path, Found& found) const;
  bool add_module_file(const std::string& path, Found& found) const;
  void drop_shadowed(const std::string& from, Found& found) const;
  void add_mocks(Found& found) const;
  void add_jsx_runtime(const std::string& from, const std::string& pragma, Found& found) const;
  [[nodiscard]] FileId group_of(const Package& package) const {
    return first_group_ + static_cast<FileId>(&package - packages_->all().data());
  }

  const Tree* tree_;
  const Packages* packages_;
  const std::vector<RunnerSettings>* suites_;
  FileId first_group_;
  std::multimap<std::string, FileId, std::less<>> mocks_;  // By the name that each stands in for.
  std::vector<std::string> platforms_;  // Such as ".ios", where a file has it before its extension.
  bool mocks_all_ = false;
};

}  // namespace annals::impact
