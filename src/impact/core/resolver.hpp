// From what a file says to the files that it means. Nothing here is cached between plans.
#pragma once

#include "impact/core/suites.hpp"
#include "impact/core/summary.hpp"

namespace annals::impact {

enum class EdgeKind : std::uint8_t {
  import,
  type,
  read,
  named,    // Not followed from a file of settings, which names much that it never loads.
  mention,  // A guess: it selects tests, but does not account for a change.
};

struct Edge {
  FileId to = 0;  // Past the files: all of a package, by its place.
  EdgeKind kind = EdgeKind::import;
  auto operator<=>(const Edge&) const = default;
};

struct Links {
  std::vector<Edge> edges;
  std::vector<Reference> warnings;
  Runner imported_runner = Runner::unknown;
};

// Safe to share between threads. Where several files could be meant, all are.
class Resolver {
 public:
  Resolver(const Tree& tree, const Packages& packages, const std::vector<Suite>& suites);

  [[nodiscard]] Links links_of(FileId file, const Summary& summary) const;
  [[nodiscard]] Links links_of_package(const Package& package) const;
  // None for an installed package.
  [[nodiscard]] std::vector<FileId> setup_files(const Suite& suite,
                                                const std::string& specifier) const;

 private:
  using Found = std::vector<FileId>;
  enum class Outcome : std::uint8_t { external, found, missing };

  void add_reference(const std::string& from, const Reference& reference, Links& links) const;
  void add_glob(const std::string& from, const std::string& glob, Found& found) const;
  void add_path(const std::string& from, const std::string& path, Found& found) const;
  void add_tail(const std::string& from, const std::string& tail, bool may_be_folder,
                Found& found) const;
  void add_companions(const std::string& path, Found& found) const;

  // JavaScript.
  Outcome add_specifier(const std::string& from, std::string_view specifier, Found& found) const;
  // Whether a target should have been one of the project's files.
  bool add_alias_targets(const std::string& from, std::string_view specifier, const Suite& suite,
                         const Alias& alias, Found& found) const;
  Outcome add_aliased(const std::string& from, std::string_view specifier, bool of_own_suites,
                      Found& found) const;
  Outcome add_bare(const std::string& from, std::string_view specifier, Found& found,
                   int depth = 0) const;
  Outcome add_by_compiler(const std::string& from, std::string_view specifier, Found& found) const;
  Outcome add_from_package(const Package& package, const std::string& subpath, Found& found) const;
  bool add_module(const std::string& path, Found& found) const;
  bool add_module_file(const std::string& path, Found& found) const;
  void add_mocks(Found& found) const;
  void add_jsx_runtime(const std::string& from, const std::string& pragma, Found& found) const;

  // Python.
  Outcome add_python_module(const std::string& from, std::string_view name, Found& found) const;
  bool add_python_path(const std::string& path, Found& found) const;
  [[nodiscard]] std::vector<std::string> python_roots(const std::string& from) const;
  void add_python_mention(const std::string& from, std::string_view name, Found& found) const;

  const Tree* tree_;
  const Packages* packages_;
  const std::vector<Suite>* suites_;
  std::multimap<std::string, FileId, std::less<>> mocks_;  // By the name that each stands in for.
  std::multimap<std::string, std::string, std::less<>> folders_;  // By their own names.
  std::vector<std::string> platforms_;  // Such as ".ios", where a file has it before its extension.
  bool mocks_all_ = false;
};

}  // namespace annals::impact
