// What the observers in a test's processes report. Each writes a JSON array of these objects.
#pragma once

#include <string>
#include <vector>

#include "impact/core/tree.hpp"

namespace annals::impact {

// A file whose code ran. With neither list, all of it may have.
struct CodeSeen {
  std::string path;
  std::optional<std::vector<std::size_t>> lines;             // Where the functions that ran begin.
  std::vector<std::pair<std::size_t, std::size_t>> skipped;  // The bytes that did not run.
};

// Paths are from the top. What lies outside it, or among installed packages, is left out.
struct Observation {
  std::string test;
  std::string module;  // In place of a test: this ran as the module loaded, or filled its cache.
  bool has_failed = false;
  // It lists all that was used. A test that starts a process, or is cut short, has no such list.
  bool is_complete = false;
  bool imports_unseen = false;
  bool may_run_builds = false;  // A file that git ignores may have been built from the source.
  std::vector<CodeSeen> code;
  std::vector<std::string> read;
  std::vector<std::string> listed;
  std::optional<std::vector<std::string>> packages;  // The installed ones, if it can name them.
};

// A folder with the observers, and with room for their reports. It is removed with this object.
class Observatory {
 public:
  Observatory(const Tree& tree, bool records);
  Observatory(const Observatory&) = delete;
  Observatory& operator=(const Observatory&) = delete;
  ~Observatory();

  // For a runner's own use. It is emptied.
  [[nodiscard]] std::string fresh_scratch() const;
  [[nodiscard]] Environment observed(const Environment& environment) const;
  // The reports that were written since the last call.
  [[nodiscard]] std::vector<Observation> collect() const;

 private:
  const Tree* tree_;
  std::string folder_;
  bool records_;
};

}  // namespace annals::impact
