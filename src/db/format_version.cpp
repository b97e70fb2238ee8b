#include "db/format_version.hpp"

#include <algorithm>

namespace annals::db {

Definitions definitions_in(Connection& connection) {
  Definitions definitions;
  for (Rows rows(connection, "SELECT name, sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite%'");
       rows.next();)
    definitions[rows.text(0)] = rows.text(1);
  return definitions;
}

// Runs the migrations one by one in memory. The version that shares the most definitions wins, and
// on a tie the later one, unless only the earlier is exact.
FormatMatch match_format(const Schema& schema, const Definitions& found) {
  Connection scratch(":memory:", true);
  FormatMatch best;
  std::int64_t most_shared = 0;
  std::int64_t version = 0;
  for (const char* migration : schema.migrations) {
    scratch.run_script(migration);
    ++version;
    const Definitions made = definitions_in(scratch);
    const std::int64_t shared = std::ranges::count_if(made, [&](const auto& definition) {
      const auto same_name = found.find(definition.first);
      return same_name != found.end() && same_name->second == definition.second;
    });
    const bool is_exact = shared == std::ssize(made);
    if (shared > most_shared || (shared == most_shared && (is_exact || !best.is_exact))) {
      best = {.version = version, .is_exact = is_exact};
      most_shared = shared;
    }
  }
  return best;
}

}  // namespace annals::db
