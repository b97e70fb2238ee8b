// Where a file's header is, and what each of its columns means. Private to src/graph.
#pragma once

#include "graph/schema.hpp"
#include "graph/storage/csv_reader.hpp"

namespace annals::graph {

struct CsvLayout {
  struct Column {
    std::size_t field = 0;
    std::size_t property = 0;  // A place in the table.
  };

  std::string path;
  char separator = ',';
  bool has_quotes = true;
  std::size_t titles = 0;  // Records above the header.
  std::vector<std::string> header;
  std::vector<Column> properties;
  std::size_t from = 0;  // Of an edge: the fields of its ends.
  std::size_t to = 1;
  bool names_ends = false;  // Otherwise they are taken by their position.
  std::optional<std::size_t> type;
  std::vector<std::string> unknown;  // Columns that nothing reads, and the rule does not ignore.

  // Its last record is the header.
  [[nodiscard]] CsvReader open() const;
};

// Throws `bad_input` for a header that is missing, or that could be misread.
[[nodiscard]] CsvLayout layout_of(const std::string& path, const FileRule& rule,
                                  const Schema& schema);

}  // namespace annals::graph
