#include "recall_lane/plain_fts5.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <algorithm>
#include <fstream>
#include <memory>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "harness/timing.hpp"

namespace annals::bench {
namespace {

// Without Annals' locks and settings.
class BareSqlite {
 public:
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  explicit BareSqlite(const std::string& path) {
    // As Annals sets it, so that the peer is not slowed by a mutex that Annals avoids.
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    sqlite3* opened = nullptr;
    const int result =
        sqlite3_open_v2(path.c_str(), &opened,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
    handle_.reset(opened);
    check(result);
  }

  void run(const char* sql) const {
    check(sqlite3_exec(handle_.get(), sql, nullptr, nullptr, nullptr));
  }

  [[nodiscard]] Statement prepare(const std::string& sql) const {
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(handle_.get(), sql.c_str(), -1, &statement, nullptr));
    return {statement, sqlite3_finalize};
  }

  void check(int result) const {
    if (result != SQLITE_OK) throw Error(ErrorCode::io, sqlite3_errmsg(handle_.get()));
  }

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_{nullptr, sqlite3_close_v2};
};

void bind_text(sqlite3_stmt* statement, int index, const std::string& text) {
  sqlite3_bind_text(statement, index, text.data(), static_cast<int>(text.size()), SQLITE_STATIC);
}

}  // namespace

Sample PlainFts5::insert(const std::string& decoded_text) {
  constexpr std::size_t rows_a_reading = 2000;
  remove_tree(path_);
  const BareSqlite database(path_);
  database.run(
      "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF;"
      "CREATE VIRTUAL TABLE events USING fts5(session UNINDEXED, text, tokenize='porter "
      "unicode61'); BEGIN");
  const BareSqlite::Statement insert = database.prepare("INSERT INTO events VALUES (?, ?)");

  Sample total;
  std::ifstream file(decoded_text, std::ios::binary);
  while (file) {
    std::vector<std::string> fields;
    for (std::string field; fields.size() < 2 * rows_a_reading && std::getline(file, field, '\0');)
      fields.push_back(field);
    const Sample part = time_call([&] {
      for (std::size_t i = 0; i < fields.size(); i += 2) {
        bind_text(insert.get(), 1, fields[i]);
        bind_text(insert.get(), 2, fields[i + 1]);
        sqlite3_step(insert.get());
        database.check(sqlite3_reset(insert.get()));
      }
      if (!file) database.run("COMMIT");
    });
    total.wall_ms += part.wall_ms;
    total.cpu_ms += part.cpu_ms;
  }
  return total;
}

Rows PlainFts5::best_sessions(const std::string& match, int limit) const {
  return query_sqlite_file(
      path_, fmt::format("SELECT session FROM events(?) ORDER BY rank LIMIT {}", limit), match);
}

std::string PlainFts5::any_word_of(const std::string& question) {
  std::vector<std::string> words;
  for (const std::string_view word : split(question, ' '))
    words.push_back(fmt::format("\"{}\"", word));
  return join(words, " OR ");
}

Rows query_sqlite_file(const std::string& path, const std::string& sql,
                       const std::string& argument) {
  const BareSqlite database(path);
  const BareSqlite::Statement statement = database.prepare(sql);
  if (!argument.empty()) bind_text(statement.get(), 1, argument);
  Rows rows;
  while (sqlite3_step(statement.get()) == SQLITE_ROW) {
    const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement.get(), 0));
    rows.emplace_back(text != nullptr ? text : "");
  }
  database.check(sqlite3_reset(statement.get()));
  return rows;
}

}  // namespace annals::bench
