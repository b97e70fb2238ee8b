// The third stage: the order of the work, by the tables' sizes. It says what is done, and not how;
// the executor runs it, or for a point read one SQL statement does.
#pragma once

#include "graph/binder/binder.hpp"

namespace annals::graph {

// The edges of one table, at one end.
struct Way {
  std::size_t table = 0;
  bool is_outgoing = true;
  TypeSet from = 0;          // The nodes that can have such edges.
  bool skips_loops = false;  // The other way has given those already.
};

struct Hop {
  enum class Method : std::uint8_t {
    known,  // The node is bound already, and only checked.
    seek,   // By `values`: of a property, or with no property the nodes themselves.
    scan,
    expand,  // Over one edge.
    trails,  // Every path that uses no edge twice.
    reach,   // Breadth first: each node once, by a shortest path.
    all_shortest,
  };
  struct Sought {
    Expression value;
    bool is_list = false;
  };

  Method method = Method::scan;
  Element from;  // This and `edge` only from `expand` on.
  Element edge;
  Element to;
  bool goes_right = true;
  bool is_to_known = false;
  std::vector<Way> ways;
  std::vector<VariableId> apart;  // Earlier edges of the match, which it must not use again.
  bool keeps_edges = false;       // Of a path: its variable is used.
  bool is_shortest = false;       // The query itself asks for that.
  std::string property;
  std::vector<Sought> values;

  std::vector<Chain> paths;  // The named ones that it completes.
  std::vector<Expression> filters;
  double rows = 1;  // Estimated, after it, for each row before the match.
};

struct MatchPlan {
  std::vector<Expression> preconditions;  // They use nothing that the match binds.
  std::vector<Hop> hops;
  std::vector<VariableId> bound;
};

// The highest place in a table.
using TableSizes = std::function<std::size_t(std::size_t table)>;

// Gives each match its plan, moves what a LIMIT makes needless behind it, and notes what each step
// that holds rows must keep.
void plan_query(BoundQuery& query, const Schema& schema, const TableSizes& sizes);

// A line for each step.
[[nodiscard]] std::string describe_plan(const BoundQuery& query, const Schema& schema);

}  // namespace annals::graph
