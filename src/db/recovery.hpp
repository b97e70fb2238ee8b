// Copies the rows that are still readable in a damaged database into a new one.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "db/database.hpp"

namespace annals::db {

struct Recovery {
  Schema schema;  // Used if the file's own is lost.
  // A table of which a part of a row is better than none. Its indexes then supply lost rows.
  std::string_view indexed_table;
};

// Does not change `from`, whose writers wait meanwhile. Returns the tables that were damaged, and
// so may lack rows. The copy is sound as a file, but its tables need not agree with each other.
std::vector<std::string> recover_database(const std::string& from, const std::string& to,
                                          const Recovery& recovery);

}  // namespace annals::db
