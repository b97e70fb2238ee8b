// Binds a pattern's variables in every way that the graph allows, in the order of its plan.
#pragma once

#include "graph/exec/evaluator.hpp"
#include "graph/exec/path_search.hpp"
#include "graph/plan/plan.hpp"

namespace annals::graph {

class Matcher {
 public:
  // Returns whether more are wanted.
  using Sink = std::function<bool()>;

  Matcher(Evaluator& evaluator, const MatchPlan& plan)
      : evaluator_(&evaluator), reader_(&evaluator.reader()), plan_(&plan) {}

  // For the evaluator's present row. Returns false if `sink` did.
  bool run(const Sink& sink);

 private:
  // Each goes on with the later hops, and returns false once the sink has.
  bool take(std::size_t at);
  bool arrive(std::size_t at);
  bool start_at(std::size_t at, std::int64_t node);
  bool scan(std::size_t at);
  bool seek(std::size_t at);
  bool expand(std::size_t at);
  bool follow_trails(std::size_t at);
  bool search(std::size_t at);
  bool end_path(std::size_t at, std::int64_t node,
                const std::function<std::vector<std::int64_t>()>& edges);

  [[nodiscard]] std::int64_t node_in(const Element& element) const;
  [[nodiscard]] bool is_wanted_end(const Hop& hop, std::int64_t node) const;
  [[nodiscard]] bool is_used_earlier(const Hop& hop, std::int64_t edge) const;
  void add_steps(const Hop& hop, std::int64_t node, std::vector<Neighbor>& steps);

  Evaluator* evaluator_;
  Reader* reader_;
  const MatchPlan* plan_;
  const Sink* sink_ = nullptr;
  // By hop. Rows often come with the same start, whose search then goes on.
  std::map<std::size_t, BreadthFirstSearch> searches_;
};

// Of a named path whose elements are bound.
[[nodiscard]] Path path_of(const Chain& chain, const Row& row, Reader& reader);

}  // namespace annals::graph
