#include "team/server.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "db/rows.hpp"
#include "team/naming.hpp"
#include "team/schema.hpp"
#include "team/vectors.hpp"

namespace annals::team {
namespace {

constexpr std::int64_t oldest_postgres = 150'000;  // The first whose views can obey row security.

db::Rows ask(db::Server& server, std::string_view sql, const auto&... arguments) {
  db::Rows rows(server, sql);
  (rows.bind(arguments), ...);
  return rows;
}

std::int64_t number(db::Server& server, std::string_view sql, const auto&... arguments) {
  db::Rows row = ask(server, sql, arguments...);
  return row.next() ? row.integer(0) : 0;
}

std::int64_t format_version(db::Server& server) {
  // A lookup by name could miss what another process has made while this one waited.
  if (number(
          server,
          "SELECT count(*) FROM pg_tables WHERE schemaname = 'annals' AND tablename = 'format'") ==
      0)
    return 0;
  const std::int64_t found = number(server, "SELECT version FROM annals.format");
  if (found <= std::ssize(server_migrations())) return found;
  throw Error(ErrorCode::newer_format,
              fmt::format("{} has format version {}, from a newer release; this one reads up to {}",
                          server.name(), found, server_migrations().size()),
              "upgrade Annals; the server was not changed");
}

std::string settings_for(Hash workspace) {
  return fmt::format("SET annals.workspace = '{0}'; SET annals.workspaces = '{{{0}}}'",
                     static_cast<std::int64_t>(workspace));
}

}  // namespace

ServerSetup set_up(db::Server& server) {
  if (number(server, "SELECT current_setting('server_version_num')::int") < oldest_postgres ||
      number(server, "SELECT current_setting('server_encoding') IN ('UTF8', 'SQL_ASCII')") == 0)
    throw Error(ErrorCode::bad_input,
                fmt::format("{} must be PostgreSQL 15 or later, in UTF-8", server.name()));
  // The advisory lock makes concurrent setups take turns.
  server.run_script(
      fmt::format("BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({})",
                  hash_text("annals") >> 1));
  const std::int64_t found = format_version(server);
  const std::int64_t newest = std::ssize(server_migrations());
  for (const char* migration : server_migrations().subspan(static_cast<std::size_t>(found)))
    server.run_script(migration);
  if (found != newest) ask(server, "UPDATE annals.format SET version = ?", newest).run();
  const bool has_vectors = set_up_vectors(server);
  server.run_script("COMMIT");
  return {.server = server.name(),
          .format_version = newest,
          .was_changed = found != newest,
          .has_vectors = has_vectors};
}

std::unique_ptr<db::Server> opened(std::unique_ptr<db::Server> server, Hash workspace) {
  server->run_script("SET search_path = annals; SET jit = off; SET lock_timeout = '60s'; " +
                     settings_for(workspace));
  if (format_version(*server) == std::ssize(server_migrations())) return server;
  throw Error(ErrorCode::not_found,
              fmt::format("{} is not set up for this release of Annals", server->name()),
              "annals team init --db URL does that");
}

void enter(db::Server& server, Hash workspace) { server.run_script(settings_for(workspace)); }

void see_all_workspaces(db::Server& server) {
  server.run_script(
      "SELECT set_config('annals.workspaces', ARRAY(SELECT id FROM workspaces)::text, false)");
}

Access access_to(db::Server& server, Hash workspace) {
  // The numbers are those of Access. The owner bypasses row security, and may write everywhere.
  return static_cast<Access>(
      number(server,
             "SELECT CASE WHEN row_security_active('annals_data.grants') THEN (SELECT max(1 + "
             "may_write::int) FROM annals_data.grants WHERE workspace = ?) ELSE 2 END",
             workspace));
}

void set_access(db::Server& server, Hash workspace, const std::string& role, Access access) {
  if (number(server, "SELECT has_table_privilege('annals_data.grants', 'INSERT')") == 0)
    throw Error(ErrorCode::refused, "only the role that ran team init can change who has access");
  const std::int64_t id =
      number(server, "SELECT oid::bigint FROM pg_roles WHERE rolname = ?", role);
  if (id == 0) {
    throw Error(ErrorCode::not_found,
                fmt::format("{} has no role \"{}\"", server.name(), without_password(role)),
                "PostgreSQL's own createuser makes one");
  }
  ask(server,
      access == Access::none
          ? "DELETE FROM annals_data.grants WHERE workspace = ?1 AND role = ?2::oid"
          : "INSERT INTO annals_data.grants VALUES (?1, ?2::oid, ?3 != 0) "
            "ON CONFLICT (workspace, role) DO UPDATE SET may_write = excluded.may_write",
      workspace, id, access == Access::write)
      .run();
}

std::vector<Grant> grants_of(db::Server& server, Hash workspace) {
  std::vector<Grant> grants;
  for (db::Rows rows = ask(server,
                           "SELECT rolname::text, may_write FROM annals_data.grants JOIN pg_roles "
                           "ON oid = role WHERE workspace = ? ORDER BY 1",
                           workspace);
       rows.next();)
    grants.push_back({rows.text(0), rows.integer(1) != 0});
  return grants;
}

}  // namespace annals::team
