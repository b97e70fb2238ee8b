// What each test file used when it last passed. Everything in it is named by its content, so a
// record of other code matches nothing, and vouches for nothing.
#pragma once

#include <optional>
#include <tuple>

#include "impact/core/tree.hpp"

namespace annals::impact {

enum class Use : std::uint8_t {
  ran,     // The key is that of a unit in the file's outline.
  read,    // Of the file's content.
  listed,  // Of the names in the folder.
};

struct RecordedUnit {
  std::string path;
  std::string name;
  Hash key = 0;
  Use use = Use::ran;
  bool is_top = false;  // The top level of a file that was loaded.

  static auto fields(auto& self) {
    return std::tie(self.path, self.name, self.key, self.use, self.is_top);
  }
};

struct Usage {
  std::string path;                  // Of the test, or the module.
  std::vector<std::uint32_t> units;  // Places in Record::units.
  bool imports_unseen = false;       // It may import a module that another test had loaded.

  static auto fields(auto& self) { return std::tie(self.path, self.units, self.imports_unseen); }
};

struct FileVersion {
  std::string path;
  Hash indexed = 0;  // As Tree::indexed_version(). While that stays, the file need not be read.
  Hash content = 0;
  Hash top = 0;  // The key of its top level. Zero if it has no outline.

  static auto fields(auto& self) {
    return std::tie(self.path, self.indexed, self.content, self.top);
  }
};

// All but `units` are sorted by path.
struct Record {
  std::vector<FileVersion> files;  // The whole tree, as it was.
  std::vector<RecordedUnit> units;
  std::vector<Usage> tests;
  // Where tests share a process: what ran once, for all, as each module loaded or filled a cache.
  std::vector<Usage> modules;

  static auto fields(auto& self) {
    return std::tie(self.files, self.units, self.tests, self.modules);
  }
  // Each is null if there is none.
  [[nodiscard]] const FileVersion* version_of(const std::string& path) const;
  [[nodiscard]] const Usage* usage_of(const std::string& test) const;
};

// Where the store keeps the record of a project. A repository's worktrees share it.
[[nodiscard]] std::string record_path(const std::string& store, const std::string& top,
                                      const std::string& folder);
// Nothing if there is no such file. Throws `damaged` for one that this version did not write whole.
[[nodiscard]] std::optional<Record> load_record(const std::string& path);
// Whether it may be replaced by a record, of whatever version or state.
[[nodiscard]] bool is_record_or_empty(const std::string& path);
void save_record(const Record& record, const std::string& path);

// The file as it is now. It is not read if `known` shows it unchanged.
[[nodiscard]] FileVersion version_now(const Tree& tree, FileId file, const FileVersion* known);
[[nodiscard]] std::vector<FileVersion> versions_now(const Tree& tree, const Record* known);
[[nodiscard]] Hash listing_key(const Tree& tree, const std::string& folder);

}  // namespace annals::impact
