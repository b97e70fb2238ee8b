// Copies the rows that are still readable in a damaged database into a new one.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "db/database.hpp"

namespace annals::db {

struct Recovery {
  Schema schema;
  // A table of which a part of a row is better than none. Its indexes then supply lost rows.
  std::string_view indexed_table;
};

struct Damage {
  std::vector<std::string> tables;  // They may lack rows, or hold altered ones.
  bool has_lost_change = false;     // A recent one, to a table that cannot be told.

  [[nodiscard]] bool touches(std::string_view table) const;
  // For a report. Empty if nothing was lost.
  [[nodiscard]] std::string describe() const;
};

// Does not change `from`, whose writers wait meanwhile. The copy is sound as a file, but its tables
// need not agree with each other.
Damage recover_database(const std::string& from, const std::string& to, const Recovery& recovery);

// The same, but a file that is sound is simply copied.
Damage copy_or_recover_database(const std::string& from, const std::string& to,
                                const Schema& schema);

}  // namespace annals::db
