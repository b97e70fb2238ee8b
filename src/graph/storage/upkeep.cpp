#include "graph/storage/upkeep.hpp"

#include <fmt/core.h>

#include "base/os/lock.hpp"
#include "base/text.hpp"
#include "graph/storage/tables.hpp"

namespace annals::graph {
namespace {

std::int64_t count_in(Backend& backend, const std::string& rows, const Row& values = {}) {
  return backend.run("SELECT count(*) FROM " + rows, values, {{Kind::integer}})[0][0].integer();
}

// It takes the time as its parameter.
std::string past_before(const Backend& backend, const Table& table) {
  return fmt::format("{}_past WHERE until < {}", table.name, mark(backend, 1));
}

std::vector<std::string> tables_with_past(const Schema& schema) {
  std::vector<std::string> names = table_names(schema);
  names.reserve(2 * names.size());
  for (const Table& table : schema.tables) names.push_back(table.name + "_past");
  return names;
}

}  // namespace

GraphSize size_of(Backend& backend, const Schema& schema, std::int64_t before) {
  GraphSize size;
  backend.in_transaction(false, [&] {
    for (const Table& table : schema.tables) {
      (table.key ? size.nodes : size.edges) += count_in(backend, table.name);
      size.past_rows += count_in(backend, past_before(backend, table), {before});
    }
  });
  return size;
}

Purge purge_past(Backend& backend, const Schema& schema, std::int64_t before) {
  Purge purge;
  backend.in_transaction(true, [&] {
    for (const Table& table : schema.tables) {
      purge.rows += count_in(backend, past_before(backend, table), {before});
      backend.run("DELETE FROM " + past_before(backend, table), {before});
    }
  });
  backend.stop = {};
  // Statistics hold samples of the values, so they are renewed first.
  backend.gather_statistics(tables_with_past(schema));
  purge.is_still_in_files = !backend.compact(tables_with_past(schema));
  return purge;
}

std::vector<ServerGraph> graphs_on_server(Backend& backend) {
  const std::vector<Row> rows = backend.run(
      "SELECT coalesce(obj_description(oid, 'pg_namespace'), ''), nspname FROM pg_namespace "
      "WHERE starts_with(nspname, 'annals_graph_') AND has_schema_privilege(oid, 'USAGE') "
      "ORDER BY 1, 2",
      {}, {{Kind::text}, {Kind::text}});
  std::vector<ServerGraph> graphs;
  graphs.reserve(rows.size());
  for (const Row& row : rows) graphs.push_back({row[0].text(), row[1].text()});
  return graphs;
}

void drop_from_server(Backend& backend, const Schema& schema) {
  backend.in_transaction(true, [&] {
    const std::vector<Row> own = backend.run("SELECT current_schema()", {}, {{Kind::text}});
    backend.run("DROP TABLE graph, " + join(tables_with_past(schema), ", "));
    backend.run("DROP SCHEMA " + own[0][0].text());
  });
}

void drop_file(const std::string& path, const Stop& stop) {
  const std::optional<File> lock = take_lock(path + ".lock", stop.within(db::usual_patience_ms));
  if (!lock)
    throw Error(ErrorCode::busy, fmt::format("another process keeps {} locked", path),
                "try again when it has finished");
  // The database goes before its WAL: without that, it could open as it once was.
  for (const char* ending : {"", "-wal", "-shm", ".lock"}) remove_tree(path + ending);
  sync_folder(std::string(parent_folder(path)));
}

}  // namespace annals::graph
