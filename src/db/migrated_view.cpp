#include "db/migrated_view.hpp"

#include <fmt/core.h>

#include <vector>

#include "base/text.hpp"

namespace annals::db {
namespace {

bool names_table(std::string_view script, std::string_view table) {
  const auto is_in_name = [&](std::size_t at) {
    return at < script.size() && (is_alnum(script[at]) || script[at] == '_');
  };
  for (std::size_t at = script.find(table); at != std::string_view::npos;
       at = script.find(table, at + 1)) {
    if ((at == 0 || !is_in_name(at - 1)) && !is_in_name(at + table.size())) return true;
  }
  return false;
}

std::string missing_migrations(Connection& view, const Schema& schema) {
  Rows stored(view, "PRAGMA stored.user_version");
  const std::int64_t version = stored.next() ? stored.integer(0) : 0;
  std::string script;
  for (std::int64_t next = version; next < std::ssize(schema.migrations); ++next)
    script += schema.migrations[static_cast<std::size_t>(next)];
  return script;
}

// The copies go into `main`, where an unqualified name finds them before the stored tables.
std::string copying_script(Connection& view, std::string_view migrations) {
  std::string script;
  for (Rows rows(view,
                 "SELECT tbl_name, sql, type FROM stored.sqlite_schema WHERE sql IS NOT NULL "
                 "ORDER BY type != 'table'");
       rows.next();) {
    if (!names_table(migrations, rows.bytes(0))) continue;
    script += rows.text(1) + ";";
    if (rows.bytes(2) == "table")
      script += fmt::format(R"(INSERT INTO main."{0}" SELECT * FROM stored."{0}";)", rows.bytes(0));
  }
  return script;
}

}  // namespace

std::unique_ptr<Connection> open_migrated_view(const std::string& path, const Schema& schema) {
  auto view = std::make_unique<Connection>(path, Connection::Attached());
  view->run_script("PRAGMA temp_store = MEMORY; BEGIN");
  const std::string migrations = missing_migrations(*view, schema);
  view->run_script(copying_script(*view, migrations));
  view->run_script(fmt::format("{}; PRAGMA user_version = {}; COMMIT; PRAGMA query_only = ON",
                               migrations, schema.migrations.size()));
  return view;
}

}  // namespace annals::db
