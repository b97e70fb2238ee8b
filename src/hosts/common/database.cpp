#include "hosts/common/database.hpp"

#include <algorithm>
#include <optional>

#include "base/error.hpp"
#include "base/os/stop.hpp"
#include "base/text.hpp"
#include "hosts/common/document.hpp"

namespace annals::hosts {
namespace {

class RetryingReader final : public Reader {
 public:
  RetryingReader(std::string path, Cursor cursor, DatabaseOpener open)
      : path_(std::move(path)), cursor_(std::move(cursor)), open_(std::move(open)) {}

  Batch next() override {
    constexpr int attempts = 4;
    for (int attempt = 1; attempt <= attempts; ++attempt) {
      try {
        if (std::optional<Batch> batch = read_undisturbed()) return std::move(*batch);
      } catch (const Error& error) {
        // While the host builds the index of its WAL, a reader that may not write is turned away.
        const bool may_pass = error.code() == ErrorCode::read_only ||
                              error.code() == ErrorCode::io ||
                              (database_ != nullptr && database_->was_disturbed());
        if (!may_pass || attempt == attempts) throw;
      }
      reader_.reset();
      database_.reset();
      sleep_ms(std::int64_t{5} * attempt);
    }
    throw Error(ErrorCode::busy, path_ + " is being written; it is read at the next command");
  }

 private:
  std::optional<Batch> read_undisturbed() {
    if (reader_ == nullptr) {
      database_ = std::make_unique<db::ForeignDatabase>(path_);
      reader_ = open_(*database_, cursor_);
    }
    Batch batch = reader_->next();
    if (database_->was_disturbed()) return std::nullopt;
    cursor_ = batch.cursor;
    return batch;
  }

  std::string path_;
  Cursor cursor_;  // After the last sound batch.
  DatabaseOpener open_;
  std::unique_ptr<db::ForeignDatabase> database_;
  std::unique_ptr<Reader> reader_;
};

}  // namespace

std::unique_ptr<Reader> read_database(std::string path, Cursor cursor, DatabaseOpener open) {
  return std::make_unique<RetryingReader>(std::move(path), std::move(cursor), std::move(open));
}

bool has_tables(const std::string& path, std::initializer_list<const char*> tables) {
  if (!File::open_to_read(path).read_at(0, 16).starts_with("SQLite format 3")) return false;
  db::ForeignDatabase database(path);
  return std::ranges::all_of(tables, [&](const char* table) { return database.has_table(table); });
}

FileStamp stamp_with_wal(const std::string& path, FileStamp own) {
  const FileStamp wal = stamp_of_file(real_path(path) + "-wal").value_or(FileStamp{});
  return wal.size > 0 ? combined(own, wal) : own;
}

Tokens tokens_in(const db::Rows& row, int first) {
  return {.input = plausible_count(row.integer(first)),
          .output = plausible_count(row.integer(first + 1)),
          .cache_read = plausible_count(row.integer(first + 2)),
          .cache_write = plausible_count(row.integer(first + 3))};
}

Time time_in(const db::Rows& row, int column) { return plausible_time(row.integer(column)); }

std::string columns_or_null(db::ForeignDatabase& database, const char* table,
                            std::initializer_list<const char*> columns) {
  std::vector<std::string> list;
  for (const char* column : columns)
    list.emplace_back(database.has_column(table, column) ? column : "NULL");
  return join(list, ", ");
}

}  // namespace annals::hosts
