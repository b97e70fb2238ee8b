// From what a file says to the files that it means. Nothing here is cached between plans.
#pragma once

#include <map>

#include "impact/plan/project.hpp"

namespace annals::impact {

// Follows paths itself, and asks the file's language for the rest. Safe to share between threads.
class Resolver {
 public:
  explicit Resolver(const Project& project);

  [[nodiscard]] Links links_of(FileId file, const Summary& summary) const;

 private:
  void add_reference(const std::string& from, const Codebase& codebase, const Reference& reference,
                     Links& links) const;
  void add_path(const std::string& from, const std::string& path, Found& found) const;
  void add_tail(const std::string& from, const std::string& tail, bool may_be_folder,
                Found& found) const;
  void add_hints(const std::string& from, const Summary& summary, Links& links) const;

  const Project* project_;
  const Tree* tree_;
  std::multimap<std::string, std::string, std::less<>> folders_;  // By their own names.
  std::vector<FileId> changed_auxiliaries_;
};

}  // namespace annals::impact
