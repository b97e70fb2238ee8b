#include "team/copy_buffer.hpp"

#include <fmt/core.h>

namespace annals::team {
namespace {

constexpr std::size_t max_buffered_bytes = std::size_t{4} << 20;
// PostgreSQL's binary COPY format, big-endian:
//   header:   signature (11 bytes), flags (4), extension length (4)
//   each row: number of cells (2), then each cell's length (4) and bytes
//   trailer:  -1 (2)
constexpr std::string_view copy_header{"PGCOPY\n\xFF\r\n\0\0\0\0\0\0\0\0\0", 19};

void append_cell(std::string& rows, const db::Argument& cell) {
  db::append_big_endian(rows, std::ssize(cell.bytes), 4);
  rows += cell.bytes;
}

}  // namespace

Cells cells_of(const db::Rows& row, std::string_view types) {
  Cells cells;
  for (const char type : types) {
    const auto column = static_cast<int>(cells.size());
    cells.push_back(type == 'i' ? db::Argument::integer(row.integer(column))
                                : db::Argument::text(row.bytes(column)));
  }
  return cells;
}

Hash digest_of(const Cells& cells, Hash seed) {
  for (const db::Argument& cell : cells) seed = hash_text(cell.bytes, seed);
  return seed;
}

void CopyBuffer::add(const std::string& table, const Cells& cells) {
  std::string& rows = rows_[table];
  const std::size_t before = rows.size();
  if (rows.empty()) rows = copy_header;
  db::append_big_endian(rows, std::ssize(cells) + 1, 2);
  append_cell(rows, db::Argument::integer(static_cast<std::int64_t>(workspace_)));
  for (const db::Argument& cell : cells) append_cell(rows, cell);
  bytes_ += rows.size() - before;
  if (bytes_ > max_buffered_bytes) flush();
}

// COPY cannot write to a table under row-level security, so the rows pass through a temporary one.
void CopyBuffer::flush() {
  for (auto& [table, rows] : rows_) {
    db::append_big_endian(rows, -1, 2);
    server_->run_script(fmt::format(
        "CREATE TEMP TABLE IF NOT EXISTS staged_{0} (LIKE annals_data.{0} INCLUDING STORAGE)",
        table));
    server_->copy("staged_" + table, rows);
    server_->run_script(
        fmt::format("INSERT INTO annals_data.{0} TABLE staged_{0}; TRUNCATE staged_{0}", table));
  }
  rows_.clear();
  bytes_ = 0;
}

}  // namespace annals::team
