// The records of a CSV file, one at a time.
#pragma once

#include <optional>
#include <vector>

#include "base/error.hpp"
#include "base/os/files.hpp"

namespace annals::graph {

class CsvReader {
 public:
  // The file is in UTF-8, or in UTF-16 with a byte-order mark.
  CsvReader(const std::string& path, char separator, bool has_quotes);

  // False at the end. Lines with no value are passed over, and nothing is trimmed.
  [[nodiscard]] bool next(std::vector<std::string>& fields);
  // Of the last record: whether this field was "", and not merely empty.
  [[nodiscard]] bool is_quoted_empty(std::size_t field) const;
  // Where the last record began.
  [[nodiscard]] std::int64_t line() const { return first_line_; }
  // From Excel's first line "sep=;", which next() passes over.
  [[nodiscard]] std::optional<char> named_separator() const { return named_separator_; }
  // Names the file and that line.
  [[nodiscard]] Error error(std::string_view reason, std::string_view advice = "") const;

 private:
  std::string next_chunk();
  bool next_line(std::string_view& line);
  void read_quoted(std::string_view& line, std::string& field);

  File file_;
  char separator_;
  bool has_quotes_;
  std::optional<char> named_separator_;
  std::string utf16_mark_;  // Empty in UTF-8.
  std::string buffer_;
  std::vector<std::size_t> quoted_empty_;
  std::size_t at_ = 0;
  std::int64_t offset_ = 0;
  std::int64_t lines_ = 0;
  std::int64_t first_line_ = 1;
};

}  // namespace annals::graph
