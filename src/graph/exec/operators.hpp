// The steps of a query as a pipeline. Each takes the evaluator's row, and passes rows to the next.
#pragma once

#include <memory>

#include "graph/exec/evaluator.hpp"
#include "graph/storage/editor.hpp"

namespace annals::graph {

class Operator {
 public:
  Operator() = default;
  Operator(const Operator&) = delete;
  Operator& operator=(const Operator&) = delete;
  virtual ~Operator() = default;

  // Returns whether it wants more rows.
  virtual bool push() = 0;
  // After the last row. One that has held its rows back passes them on now.
  virtual void finish() {}

  Operator* next = nullptr;
};

// Throws once a query holds more rows or values than memory can be expected to.
void require_room(std::size_t held);

// `slice` is the step after a sort, if it is a SKIP or a LIMIT; else null.
[[nodiscard]] std::unique_ptr<Operator> make_sort(const Step& step, const Step* slice,
                                                  Evaluator& evaluator);
[[nodiscard]] std::unique_ptr<Operator> make_slice(const Step& step, Evaluator& evaluator);
[[nodiscard]] std::unique_ptr<Operator> make_group(const Step& step, Evaluator& evaluator);
[[nodiscard]] std::unique_ptr<Operator> make_write(const Step& step, Evaluator& evaluator,
                                                   Editor& editor);

// Of a planned query. It stops one row past `max_rows`. `editor` is null for a query that only
// reads.
[[nodiscard]] std::vector<Row> execute(const BoundQuery& query, Evaluator& evaluator,
                                       Editor* editor, std::size_t max_rows);

}  // namespace annals::graph
