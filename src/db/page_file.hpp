// Reads the rows of a SQLite file straight from its pages, past damage at which SQLite stops.
// The library has no call for this. The layout is that of sqlite.org/fileformat2.html.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/os/files.hpp"

namespace annals::db {

struct Field {
  enum class Type : std::uint8_t { null, integer, real, text, blob };
  Type type = Type::null;
  std::int64_t number = 0;  // Of a real, its bits.
  std::string bytes;
};

struct Record {
  std::optional<std::int64_t> rowid;  // None in an index, or in a table WITHOUT ROWID.
  std::vector<Field> fields;
};

using RecordVisitor = std::function<void(const Record&)>;

// The file with the commits in its WAL. Nobody may write to either meanwhile.
class PageFile {
 public:
  explicit PageFile(const std::string& path);

  // Nothing if the header is damaged.
  [[nodiscard]] std::optional<std::int64_t> user_version() const;

  // Visits what is readable of a b-tree, and returns whether that was all of it.
  bool visit_tree(std::uint32_t root, const RecordVisitor& visit);
  // Of the pages that are neither free nor in a tree visited so far: their parents were damaged.
  void visit_orphans(const RecordVisitor& visit);

 private:
  void read_wal(const std::string& path);
  [[nodiscard]] std::string page(std::uint32_t number) const;
  // False if there is no such page, or it was taken before.
  bool take(std::uint32_t number);
  void take_free_pages();
  // Adds the page's children to `children`.
  bool visit_page(std::uint32_t number, const RecordVisitor& visit,
                  std::vector<std::uint32_t>& children);
  [[nodiscard]] Record read_cell(std::string_view cell, bool has_rowid);

  File file_;
  std::optional<File> wal_;
  std::map<std::uint32_t, std::int64_t> wal_offsets_;  // Of each page's newest committed copy.
  std::size_t page_size_ = 4096;
  std::string header_;  // Empty if it is damaged.
  std::vector<bool> is_taken_;
};

}  // namespace annals::db
