// Turns the fields of one column into values. A field that can be read in two ways is settled by
// the rest of its column, or else refused. Private to src/graph.
#pragma once

#include <functional>

#include "base/time.hpp"
#include "graph/storage/csv_layout.hpp"

namespace annals::graph {

class ColumnReader {
 public:
  // The layout and the property must outlive it.
  ColumnReader(const CsvLayout& layout, std::size_t field, const Property& property,
               const FileRule& rule);

  // Of the reader's last record. Null if it is empty; throws `bad_input` if it is not of the type.
  [[nodiscard]] Value read(const std::vector<std::string>& fields, const CsvReader& reader);

 private:
  // Reads the file anew, as far as the first field of this column that `settles` a doubt.
  bool any_field(const std::function<bool(std::string_view)>& settles) const;

  Value number_from(std::string_view text, const CsvReader& reader);
  std::optional<char> decimal_mark();
  Value time_from(std::string_view text, const CsvReader& reader);
  bool is_in_milliseconds(std::int64_t number);
  std::optional<Time> date_from(std::string_view text, const CsvReader& reader);

  const CsvLayout* layout_;
  std::size_t field_;
  const Property* property_;

  // What the rule states, or the column has shown.
  std::optional<char> decimal_mark_;
  std::optional<TimeFormat> stated_format_;
  std::optional<TimeFormat> date_order_;
  bool has_looked_ = false;  // For the mark or the order.
  bool reaches_back_ = false;
  bool reaches_forward_ = false;
};

}  // namespace annals::graph
