// Whole database files, whatever their tables and their format version.
#pragma once

#include <string>

namespace annals::db {

// Writes one committed state of `from` to the new file `to`, and syncs it. Writers do not wait.
// Throws `damaged` if the copy is not sound.
void copy_database(const std::string& from, const std::string& to);

// What is wrong with the file's pages, indexes and WAL. Empty if all is sound.
[[nodiscard]] std::string find_damage_in(const std::string& path);

}  // namespace annals::db
