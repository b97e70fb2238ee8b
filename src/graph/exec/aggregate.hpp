// One aggregate of one group, as its rows come.
#pragma once

#include <unordered_set>

#include "graph/exec/evaluator.hpp"

namespace annals::graph {

class Aggregate {
 public:
  explicit Aggregate(const Expression& call);

  // Of the evaluator's present row. Returns whether it holds one more value now.
  bool add(Evaluator& evaluator);
  [[nodiscard]] Value result();

 private:
  enum class Sort : std::uint8_t {
    count,
    sum,
    avg,
    min,
    max,
    collect,
    percentilecont,
    percentiledisc,
    stdev,
    stdevp
  };

  // These need all the values, and not only a running total.
  [[nodiscard]] bool keeps_values() const { return sort_ >= Sort::collect; }
  [[nodiscard]] bool is_statistic() const { return sort_ > Sort::collect; }
  void add_number(const Value& value);
  [[nodiscard]] Value percentile();
  [[nodiscard]] Value deviation() const;

  const Expression* call_;
  Sort sort_;
  std::int64_t count_ = 0;
  Value total_;  // Also the least or the greatest, or a percentile's fraction.
  Row values_;
  std::unique_ptr<std::unordered_set<Value, SameValue, SameValue>> seen_;
};

}  // namespace annals::graph
