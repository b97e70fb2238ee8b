// A query's view of the rows. It looks each up, until the lookups in a column or a table of edges
// have cost as much as reading it whole. Then it reads it whole, and keeps it while nothing
// changes.
#pragma once

#include <array>
#include <span>
#include <unordered_map>

#include "base/os/stop.hpp"
#include "graph/storage/source.hpp"

namespace annals::graph {

// What it returns by reference is valid until begin() or forget().
class Reader {
 public:
  Reader(Source& source, const Schema& schema);

  // `stop` must outlive the query.
  void begin(std::int64_t started, std::optional<std::int64_t> as_of, const Stop& stop);
  // After a write.
  void forget();

  [[nodiscard]] const Schema& schema() const { return *schema_; }
  [[nodiscard]] std::int64_t started() const { return started_; }
  // Call it for each small piece of work. Throws `busy` once the query must stop.
  void tick() {
    if (++ticks_ % ticks_between_checks == 0) check_stop();
  }

  [[nodiscard]] std::size_t extent(std::size_t table);
  // Of a node or an edge that is there; else no bit.
  [[nodiscard]] TypeSet type_of(std::int64_t id);
  // Likewise for the end of an edge, which seldom needs to be looked up.
  [[nodiscard]] bool is_end_among(std::int64_t id, TypeSet members) {
    const TypeSet own = schema_->tables[table_of_id(id)].members;
    return (own & members) != 0 &&
           (((own & ~members) == 0 && !may_lack_ends_) || (type_of(id) & members) != 0);
  }
  [[nodiscard]] const EntityType& edge_type(std::int64_t id) const;
  // These two throw for a row that this query has deleted.
  [[nodiscard]] const EntityType& living_type(std::int64_t id);
  [[nodiscard]] Map properties(std::int64_t id);
  [[nodiscard]] const Value& property(std::int64_t id, std::size_t place, Value& scratch);
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> ends(std::int64_t edge);

  // Sorted by their other ends.
  [[nodiscard]] std::span<const Neighbor> edges(std::size_t table, std::int64_t node,
                                                bool are_outgoing);
  // The nodes whose property equals the value.
  [[nodiscard]] std::span<const std::int64_t> find(std::size_t table, std::size_t place,
                                                   const Value& value);

 private:
  static constexpr std::size_t ticks_between_checks = 4096;

  struct Column {
    std::size_t lookups = 0;
    Row values;  // By place. Empty until it is read whole.
    bool is_indexed = false;
    std::unordered_map<Value, std::vector<std::int64_t>, SameValue, SameValue> ids;  // By value.
  };
  // The edges of the node at place N of table T are those from starts[T][N] up to starts[T][N + 1].
  struct Adjacency {
    std::size_t lookups = 0;
    bool is_whole = false;
    std::vector<std::vector<std::size_t>> starts;
    std::vector<Neighbor> edges;
    std::unordered_map<std::int64_t, std::vector<Neighbor>> looked_up;
  };
  struct CachedTable {
    std::optional<std::size_t> extent;
    std::size_t type_lookups = 0;
    std::vector<std::int8_t> types;  // By place, and -1 in a gap. Empty until it is read whole.
    std::vector<Column> columns;
    std::size_t end_lookups = 0;
    std::vector<std::pair<std::int64_t, std::int64_t>> ends;  // Likewise, with zeros in a gap.
    std::array<Adjacency, 2> adjacency;                       // Incoming, and outgoing.
  };

  void check_stop() const;
  [[nodiscard]] bool is_worth_reading(std::size_t table, std::size_t& lookups,
                                      std::size_t max_rows = SIZE_MAX);
  [[nodiscard]] Column& column(std::size_t table, std::size_t place);
  [[nodiscard]] Value tagged(Value stored, std::size_t table, std::size_t place) const;
  void read_column(std::size_t table, std::size_t place);
  void read_ends(std::size_t table);
  void build_adjacency(std::size_t table, bool are_outgoing);

  Source* source_;
  const Schema* schema_;
  const Stop* stop_ = nullptr;
  std::int64_t started_ = 0;
  bool may_lack_ends_ = false;  // At the query's time, an edge may hold while its end does not.
  bool has_written_ = false;
  std::size_t ticks_ = 0;
  std::vector<CachedTable> tables_;
};

}  // namespace annals::graph
