// ORDER BY, SKIP and LIMIT.
#include <fmt/core.h>

#include <algorithm>

#include "graph/exec/operators.hpp"
#include "graph/functions/function.hpp"

namespace annals::graph {
namespace {

constexpr std::size_t no_limit = SIZE_MAX / 4;

std::size_t count_in(const std::optional<Expression>& given, std::size_t otherwise,
                     Evaluator& evaluator) {
  if (!given) return otherwise;
  const Value count = evaluator.value_of(*given);
  if (count.kind() != Kind::integer || count.integer() < 0)
    throw cannot_answer("SKIP and LIMIT take a whole number that is not negative, not " +
                        to_json(count));
  return std::min(static_cast<std::size_t>(count.integer()), no_limit);
}

class SliceOperator final : public Operator {
 public:
  SliceOperator(const Step& step, Evaluator& evaluator)
      : skip_(count_in(step.clause.skip, 0, evaluator)),
        end_(skip_ + count_in(step.clause.limit, no_limit, evaluator)) {}

  [[nodiscard]] std::size_t end() const { return end_; }

  bool push() override {
    ++seen_;
    if (seen_ > skip_ && seen_ <= end_ && !next->push()) return false;
    return seen_ < end_;
  }

 private:
  std::size_t skip_;
  std::size_t end_;
  std::size_t seen_ = 0;
};

// Under a limit it keeps only the best so far, and turns most rows away by the worst of those.
class SortOperator final : public Operator {
 public:
  SortOperator(const Step& step, std::size_t wanted, Evaluator& evaluator)
      : step_(&step), wanted_(wanted), evaluator_(&evaluator) {}

  bool push() override {
    const Row& row = evaluator_->row;
    const auto key_of_row = [&](std::size_t key) -> const Value& {
      return row[step_->order[key].variable];
    };
    if (wanted_ == 0 || (is_trimmed_ && !comes_before(key_of_row, rows_[wanted_ - 1])))
      return wanted_ > 0;
    Row& held = rows_.emplace_back();
    held.reserve(step_->order.size() + step_->kept.size());
    for (const SortKey& key : step_->order) held.push_back(row[key.variable]);
    for (const VariableId variable : step_->kept) held.push_back(row[variable]);
    if (rows_.size() > 2 * wanted_ + 64) trim();
    require_room(rows_.size());
    return true;
  }

  void finish() override {
    trim();
    for (Row& held : rows_) {
      for (std::size_t at = 0; at < step_->kept.size(); ++at)
        evaluator_->row[step_->kept[at]] = std::move(held[step_->order.size() + at]);
      if (!next->push()) break;
    }
    rows_ = {};
  }

 private:
  // A held row starts with its keys.
  [[nodiscard]] bool comes_before(const auto& key_of, const Row& held) const {
    for (std::size_t key = 0; key < step_->order.size(); ++key) {
      if (const std::weak_ordering result = order(key_of(key), held[key]); std::is_neq(result))
        return std::is_lt(result) != step_->order[key].is_descending;
    }
    return false;
  }

  void trim() {
    std::ranges::stable_sort(rows_, [&](const Row& a, const Row& b) {
      evaluator_->reader().tick();
      return comes_before([&](std::size_t key) -> const Value& { return a[key]; }, b);
    });
    is_trimmed_ = rows_.size() > wanted_;
    rows_.resize(std::min(rows_.size(), wanted_));
  }

  const Step* step_;
  std::size_t wanted_;
  Evaluator* evaluator_;
  std::vector<Row> rows_;
  bool is_trimmed_ = false;
};

}  // namespace

std::unique_ptr<Operator> make_slice(const Step& step, Evaluator& evaluator) {
  return std::make_unique<SliceOperator>(step, evaluator);
}

std::unique_ptr<Operator> make_sort(const Step& step, const Step* slice, Evaluator& evaluator) {
  return std::make_unique<SortOperator>(
      step, slice != nullptr ? SliceOperator(*slice, evaluator).end() : no_limit, evaluator);
}

}  // namespace annals::graph
