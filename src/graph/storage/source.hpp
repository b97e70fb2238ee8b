// Where a graph's rows come from: a database's tables, or a mapping.
#pragma once

#include <functional>
#include <memory>

#include "graph/schema.hpp"

namespace annals::graph {

class Backend;

struct Neighbor {
  std::int64_t node = 0;
  std::int64_t edge = 0;
  auto operator<=>(const Neighbor&) const = default;
};

// The columns are as in storage/tables.hpp. Only rows that hold at the query's time are seen.
class Source {
 public:
  using Visitor = std::function<void(Row& row)>;

  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  // Before each query. Returns whether what earlier queries read is still current.
  virtual bool begin(std::int64_t time, bool reads_past) = 0;
  // After a write.
  virtual void forget() {}
  // How many rows can be read in bulk in the time of one lookup.
  [[nodiscard]] virtual std::size_t lookup_cost() const = 0;

  // The highest place of a row in the table. Rows that are gone leave gaps below it.
  [[nodiscard]] virtual std::size_t extent(std::size_t table) = 0;
  virtual void read_all(std::size_t table, const std::vector<std::size_t>& columns,
                        const Visitor& visit) = 0;

  // Null if there is no such row.
  [[nodiscard]] virtual Value read_cell(std::int64_t id, std::size_t column) = 0;
  // These two give nothing if it has no index for them. The edges are sorted.
  [[nodiscard]] virtual std::optional<std::vector<Neighbor>> read_edges(std::size_t table,
                                                                        std::int64_t node,
                                                                        bool are_outgoing) = 0;
  [[nodiscard]] virtual std::optional<std::vector<std::int64_t>> find(std::size_t table,
                                                                      std::size_t property,
                                                                      const Value& value) = 0;
};

// Use it within a transaction. Both arguments must outlive it.
[[nodiscard]] std::unique_ptr<Source> open_tables(Backend& backend, const Schema& schema);

inline constexpr std::size_t id_column = 0;
inline constexpr std::size_t type_column = 1;
inline constexpr std::size_t since_column = 2;
inline constexpr std::size_t source_column = 3;  // These two only in a table of edges.
inline constexpr std::size_t target_column = 4;

}  // namespace annals::graph
