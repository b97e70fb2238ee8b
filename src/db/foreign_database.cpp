#include "db/foreign_database.hpp"

#include "db/connection.hpp"

namespace annals::db {

ForeignDatabase::ForeignDatabase(std::string path)
    : connection_(std::make_unique<Connection>(std::move(path), /*writable=*/false)) {}

ForeignDatabase::~ForeignDatabase() = default;

bool ForeignDatabase::has_table(std::string_view table) {
  return query("SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ?", table).next();
}

bool ForeignDatabase::has_column(std::string_view table, std::string_view column) {
  return query("SELECT 1 FROM pragma_table_info(?) WHERE name = ?", table, column).next();
}

}  // namespace annals::db
