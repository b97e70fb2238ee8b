// Reading for hosts that keep their sessions in an SQLite database. It is opened read-only, and a
// host queries only its tables of sessions: others may hold credentials.
#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

#include "base/os/files.hpp"
#include "db/foreign_database.hpp"
#include "hosts/common/reader.hpp"

namespace annals::hosts {

using DatabaseOpener = std::function<std::unique_ptr<Reader>(db::ForeignDatabase&, const Cursor&)>;

// A batch that the host spoiled by starting meanwhile is read again, by a new reader from `open`.
[[nodiscard]] std::unique_ptr<Reader> read_database(std::string path, Cursor cursor,
                                                    DatabaseOpener open);

// False for a file that is no SQLite database.
[[nodiscard]] bool has_tables(const std::string& path, std::initializer_list<const char*> tables);

// For Host::stamp_of_all: a commit changes only the WAL.
[[nodiscard]] FileStamp stamp_with_wal(const std::string& path, FileStamp own);

// Of four columns from `first`: input, output, cache read and cache write. As with JSON, what is
// not a plausible count or time in milliseconds gives zero.
[[nodiscard]] Tokens tokens_in(const db::Rows& row, int first);
[[nodiscard]] Time time_in(const db::Rows& row, int column);

// "a, NULL, c": for a SELECT that must also work on older versions of the table.
[[nodiscard]] std::string columns_or_null(db::ForeignDatabase& database, const char* table,
                                          std::initializer_list<const char*> columns);

}  // namespace annals::hosts
