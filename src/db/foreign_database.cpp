#include "db/foreign_database.hpp"

#include "db/connection.hpp"

namespace annals::db {

ForeignDatabase::ForeignDatabase(const std::string& path)
    : path_(real_path(path)),
      stamp_(stamp_of_file(path_)),
      connection_(std::make_unique<Connection>(path_, /*writable=*/false)) {}

ForeignDatabase::~ForeignDatabase() = default;

bool ForeignDatabase::was_disturbed() const {
  const char* const name = sqlite3_db_filename(connection_->handle(), "main");
  if (sqlite3_uri_boolean(name, "immutable", 0) == 0) return false;
  if (stamp_of_file(path_) != stamp_) return true;
  // Without a WAL, a write is under way while the journal has a header.
  const std::string journal = path_ + "-journal";
  return size_of_file(journal) > 0 && File::open_to_read(journal).read_at(0, 1) == "\xD9";
}

bool ForeignDatabase::has_table(std::string_view table) {
  return query("SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ?", table).next();
}

bool ForeignDatabase::has_column(std::string_view table, std::string_view column) {
  return query("SELECT 1 FROM pragma_table_info(?) WHERE name = ?", table, column).next();
}

}  // namespace annals::db
