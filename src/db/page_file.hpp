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
#include "db/wal.hpp"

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

// From best to worst. What is doubtful could be read, but from a frame that fails its checksum.
enum class Condition : std::uint8_t { sound, doubtful, broken };

// The file with the commits in its WAL. Nobody may write to either meanwhile.
class PageFile {
 public:
  explicit PageFile(const std::string& path);

  // As the header has it, which may be damaged.
  [[nodiscard]] std::int64_t stated_version() const;
  // Whether the WAL has lost a change, and it cannot be told to which page.
  [[nodiscard]] bool has_lost_frames() const { return has_lost_frames_; }

  // Visits what is readable of a b-tree.
  Condition visit_tree(std::uint32_t root, const RecordVisitor& visit);
  // Of the pages that are neither free nor in a tree visited so far: their parents were damaged.
  void visit_orphans(const RecordVisitor& visit);
  // The same, but they can all be visited again.
  void preview_orphans(const RecordVisitor& visit);

 private:
  [[nodiscard]] std::size_t page_size_of_file() const;
  void place_frames(const std::vector<WalFrame>& frames);
  [[nodiscard]] std::string page(std::uint32_t number) const;
  [[nodiscard]] std::string last_sound_copy(std::uint32_t number) const;
  // Marks a page as visited. False if there is no such page or it was visited before, which also
  // breaks cycles.
  bool take(std::uint32_t number);
  void take_free_pages();
  // These add the page's children to `children`, and return whether all of it was readable.
  bool visit_page(std::uint32_t number, const RecordVisitor& visit,
                  std::vector<std::uint32_t>& children);
  bool visit_cells(std::string_view bytes, std::size_t start, const RecordVisitor& visit,
                   std::vector<std::uint32_t>& children);
  [[nodiscard]] Record read_cell(std::string_view cell, bool has_rowid);

  File file_;
  std::optional<File> wal_;
  // By page, where the WAL has its newest sound copy, and a doubtful one that is newer still.
  std::map<std::uint32_t, std::int64_t> sound_offsets_;
  std::map<std::uint32_t, std::int64_t> doubtful_offsets_;
  bool has_lost_frames_ = false;
  std::int64_t doubtful_pages_taken_ = 0;
  std::size_t page_size_ = usual_page_bytes;
  std::string header_;  // Empty if it is damaged.
  std::vector<bool> is_taken_;
};

}  // namespace annals::db
