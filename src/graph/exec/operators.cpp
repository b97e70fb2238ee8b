#include "graph/exec/operators.hpp"

#include <unordered_set>
#include <utility>

#include "graph/exec/matcher.hpp"
#include "graph/functions/function.hpp"

namespace annals::graph {
namespace {

constexpr std::size_t max_held = 10'000'000;

class MatchOperator final : public Operator {
 public:
  MatchOperator(const Match& match, Evaluator& evaluator)
      : match_(&match), evaluator_(&evaluator), matcher_(evaluator, *match.plan) {}

  bool push() override {
    bool has_matched = false;
    const bool wants_more = matcher_.run([&] {
      has_matched = true;
      return next->push();
    });
    if (has_matched || !match_->is_optional) return wants_more;
    for (const VariableId variable : match_->plan->bound) evaluator_->row[variable] = Value();
    return next->push();
  }

 private:
  const Match* match_;
  Evaluator* evaluator_;
  Matcher matcher_;
};

// A filter, an UNWIND or a computed value.
class RowOperator final : public Operator {
 public:
  RowOperator(const Step& step, Evaluator& evaluator) : step_(&step), evaluator_(&evaluator) {}

  bool push() override {
    if (step_->action == Step::Action::filter)
      return !evaluator_->all_hold(step_->clause.match.conditions) || next->push();
    const auto& [variable, expression] = step_->values.front();
    Value& own = evaluator_->row[variable];
    if (step_->action == Step::Action::compute) {
      if (const Value& value = evaluator_->view(expression, own); &value != &own) own = value;
      return next->push();
    }
    Value scratch;
    const Value& list = evaluator_->view(expression, scratch);
    if (list.is_null()) return true;
    if (list.as<Row>() == nullptr)
      throw cannot_answer("UNWIND takes a list, not " + describe_type(list));
    for (const Value& item : list.items()) {
      evaluator_->reader().tick();
      own = item;
      if (!next->push()) return false;
    }
    return true;
  }

 private:
  const Step* step_;
  Evaluator* evaluator_;
};

class Results final : public Operator {
 public:
  Results(const Evaluator& evaluator, bool drops_duplicates, std::size_t max_rows)
      : evaluator_(&evaluator), drops_duplicates_(drops_duplicates), max_rows_(max_rows) {}

  bool push() override {
    if (outputs->empty()) return true;
    Row row;
    row.reserve(outputs->size());
    for (const VariableId output : *outputs) row.push_back(evaluator_->row[output]);
    if (!drops_duplicates_ || seen_.insert(row).second) rows.push_back(std::move(row));
    require_room(rows.size());
    return rows.size() <= max_rows_;
  }

  const std::vector<VariableId>* outputs = nullptr;
  std::vector<Row> rows;

 private:
  const Evaluator* evaluator_;
  bool drops_duplicates_;
  std::size_t max_rows_;
  std::unordered_set<Row, SameValue, SameValue> seen_;
};

std::unique_ptr<Operator> make_operator(std::span<const Step> steps, Evaluator& evaluator,
                                        Editor* editor) {
  const Step& step = steps.front();
  switch (step.action) {
    case Step::Action::match:
      return std::make_unique<MatchOperator>(step.clause.match, evaluator);
    case Step::Action::group:
      return make_group(step, evaluator);
    case Step::Action::sort:
      return make_sort(
          step, steps.size() > 1 && steps[1].action == Step::Action::slice ? &steps[1] : nullptr,
          evaluator);
    case Step::Action::slice:
      return make_slice(step, evaluator);
    case Step::Action::write:
      return make_write(step, evaluator, *editor);
    default:
      return std::make_unique<RowOperator>(step, evaluator);
  }
}

}  // namespace

void require_room(std::size_t held) {
  if (held > max_held)
    throw Error(ErrorCode::refused, "the query holds more than 10 million rows or values at once",
                "narrow it, or add a LIMIT");
}

std::vector<Row> execute(const BoundQuery& query, Evaluator& evaluator, Editor* editor,
                         std::size_t max_rows) {
  Results results(evaluator, query.branches.size() > 1 && !query.keeps_duplicates, max_rows);
  for (const Branch& branch : query.branches) {
    results.outputs = &branch.outputs;
    std::vector<std::unique_ptr<Operator>> operators(branch.steps.size());
    Operator* first = &results;
    for (std::size_t at = operators.size(); at-- > 0;) {
      operators[at] = make_operator(std::span(branch.steps).subspan(at), evaluator, editor);
      operators[at]->next = std::exchange(first, operators[at].get());
    }
    first->push();
    for (const std::unique_ptr<Operator>& step : operators) step->finish();
  }
  return std::move(results.rows);
}

}  // namespace annals::graph
