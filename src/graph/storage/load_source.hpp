// The rows of one file to load, as values of the schema's types. Private to src/graph.
#pragma once

#include <span>

#include "graph/storage/column_reader.hpp"

namespace annals::graph {

class LoadSource {
 public:
  enum class Side : std::uint8_t { from, to };

  // The rule and the schema must outlive it.
  LoadSource(const std::string& path, const FileRule& rule, const Schema& schema);
  LoadSource(const LoadSource&) = delete;
  LoadSource& operator=(const LoadSource&) = delete;
  ~LoadSource() = default;

  [[nodiscard]] const CsvLayout& layout() const { return layout_; }
  // False at the end. What follows is about the row that it read.
  [[nodiscard]] bool next();

  [[nodiscard]] std::size_t type() const { return type_; }
  // Sets those of the table's properties that have a column.
  void read_properties(std::span<Value> values);
  // The key of an edge's end, and the same as it was written.
  [[nodiscard]] Value key_of(Side side);
  [[nodiscard]] const std::string& text_of(Side side) const;
  [[nodiscard]] Error error(std::string_view reason) const { return reader_.error(reason); }

 private:
  [[nodiscard]] std::size_t subtype_named(std::string_view name) const;

  const FileRule* rule_;
  const Schema* schema_;
  CsvLayout layout_;
  CsvReader reader_;
  std::vector<ColumnReader> properties_;  // As in the layout.
  std::vector<ColumnReader> ends_;
  std::vector<std::string> fields_;
  std::size_t type_;
};

}  // namespace annals::graph
