// Tells a file's format version by its tables, for when its header cannot be believed.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "db/connection.hpp"
#include "db/database.hpp"

namespace annals::db {

// No release will get this far, so a higher number is damage.
inline constexpr std::int64_t max_format_version = 255;

// The statement that made each table and index, by its name.
using Definitions = std::map<std::string, std::string>;

[[nodiscard]] Definitions definitions_in(Connection& connection);

struct FormatMatch {
  std::int64_t version = 0;  // The newest, if nothing speaks for another.
  bool is_exact = false;     // All of its tables are there, as it makes them.
};

// `found` may be a part of a file's definitions, or have more than the migrations make.
[[nodiscard]] FormatMatch match_format(const Schema& schema, const Definitions& found);

}  // namespace annals::db
