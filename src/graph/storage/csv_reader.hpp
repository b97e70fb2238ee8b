// The records of a CSV file, one at a time.
#pragma once

#include <optional>
#include <vector>

#include "base/error.hpp"
#include "base/os/files.hpp"

namespace annals::graph {

class CsvReader {
 public:
  // Without a separator, it is the comma, semicolon or tab that the header has.
  CsvReader(const std::string& path, std::optional<char> separator, bool has_quotes);

  // False at the end. Lines with no value are passed over, and nothing is trimmed.
  [[nodiscard]] bool next(std::vector<std::string>& fields);
  // Names the file, and the line where the record began.
  [[nodiscard]] Error error(std::string_view reason) const;

 private:
  bool next_line(std::string_view& line);
  void read_quoted(std::string_view& line, std::string& field);

  File file_;
  char separator_;
  bool knows_separator_;
  bool has_quotes_;
  std::string buffer_;
  std::size_t at_ = 0;
  std::int64_t offset_ = 0;
  std::int64_t lines_ = 0;
  std::int64_t first_line_ = 1;
};

}  // namespace annals::graph
