// What each index on facts costs: space, time to build, and time for each write.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "board_lane/lane.hpp"

namespace annals::bench {
namespace {

// The best of a few tries, each undone.
double microseconds_an_insert(db::Database& db) {
  double best = HUGE_VAL;
  for (int left = 7; left > 0; --left) {
    db.execute("SAVEPOINT trial");
    std::int64_t rows = 0;
    const Sample sample = time_call([&] {
      rows = db.execute(
          "INSERT INTO facts SELECT NULL, board, task, kind, confidence, standing, resolves, time, "
          "line, run, actor, path, text "
          "FROM facts ORDER BY id LIMIT 5000");
    });
    best = std::min(best, 1000 * sample.wall_ms / static_cast<double>(rows));
    db.execute("ROLLBACK TO trial");
  }
  return best;
}

}  // namespace

void measure_indexes(Run& run, BoardFixture& fixture) {
  db::Database& db = fixture.store().db();
  const auto add = [&](const std::string& name, double value) {
    run.report().figures.push_back({name + ", " + fixture.label(), value});
  };
  std::vector<std::pair<std::string, std::string>> indexes;
  for (db::Rows rows = db.query(
           "SELECT name, sql FROM sqlite_schema WHERE type = 'index' AND tbl_name = 'facts'");
       rows.next();) {
    indexes.emplace_back(rows.text(0), rows.text(1));
  }
  const db::Transaction undone = db.write();
  add("An insert with every index in µs", microseconds_an_insert(db));
  for (const auto& [name, sql] : indexes) db.execute("DROP INDEX " + name);
  const double bare = microseconds_an_insert(db);
  for (const auto& [name, sql] : indexes) {
    const auto pages_used = [&db] {
      return db.integer("PRAGMA page_count") - db.integer("PRAGMA freelist_count");
    };
    const std::int64_t before = pages_used();
    add(name + ": build time in ms", time_call([&db, text = sql] { db.execute(text); }).wall_ms);
    add(name + ": size in MB",
        static_cast<double>((pages_used() - before) * db.integer("PRAGMA page_size")) / 1e6);
    add(name + ": added to an insert in µs", microseconds_an_insert(db) - bare);
    db.execute("DROP INDEX " + name);
  }
}

}  // namespace annals::bench
