// Aggregation and DISTINCT. Groups come out in the order in which they were first met.
#include <algorithm>

#include "graph/exec/aggregate.hpp"
#include "graph/exec/operators.hpp"

namespace annals::graph {
namespace {

// The keys and the aggregates of all groups lie end to end, and a table of open addresses finds
// them.
class GroupOperator final : public Operator {
 public:
  GroupOperator(const Step& step, Evaluator& evaluator)
      : step_(&step), evaluator_(&evaluator), slots_(16) {
    // Aggregates with no key give a row even if none comes. DISTINCT gives only rows that came.
    if (step.kept.empty() && !step.values.empty()) add_group(0);
  }

  bool push() override {
    const std::size_t known = hashes_.size();
    const std::size_t group = group_of_row();
    // DISTINCT need not wait for the last row.
    if (step_->values.empty()) return hashes_.size() == known || next->push();
    for (Aggregate& aggregate : aggregates_of(group)) {
      if (aggregate.add(*evaluator_)) require_room(++held_);
    }
    return true;
  }

  void finish() override {
    const std::size_t width = step_->kept.size();
    for (std::size_t group = 0; group < hashes_.size() && !step_->values.empty(); ++group) {
      evaluator_->reader().tick();
      for (std::size_t at = 0; at < width; ++at)
        evaluator_->row[step_->kept[at]] = keys_[group * width + at];
      for (std::size_t at = 0; at < step_->values.size(); ++at)
        evaluator_->row[step_->values[at].first] = aggregates_of(group)[at].result();
      if (!next->push()) break;
    }
  }

 private:
  std::span<Aggregate> aggregates_of(std::size_t group) {
    return std::span(aggregates_).subspan(group * step_->values.size(), step_->values.size());
  }

  [[nodiscard]] bool is_group_of_row(std::size_t group) const {
    const std::vector<VariableId>& keys = step_->kept;
    for (std::size_t at = 0; at < keys.size(); ++at) {
      if (!SameValue()(keys_[group * keys.size() + at], evaluator_->row[keys[at]])) return false;
    }
    return true;
  }

  std::size_t group_of_row() {
    // A match gives the rows of one node together.
    if (!hashes_.empty() && is_group_of_row(last_)) return last_;
    std::size_t hash = 0;
    for (const VariableId key : step_->kept) hash = hash * 31 + SameValue()(evaluator_->row[key]);
    for (std::size_t slot = hash;; ++slot) {
      const std::uint32_t entry = slots_[slot & (slots_.size() - 1)];
      if (entry == 0) return last_ = add_group(hash);
      if (hashes_[entry - 1] == hash && is_group_of_row(entry - 1)) return last_ = entry - 1;
    }
  }

  std::size_t add_group(std::size_t hash) {
    require_room(++held_);
    hashes_.push_back(hash);
    for (const VariableId key : step_->kept) keys_.push_back(evaluator_->row[key]);
    for (const auto& [variable, call] : step_->values) aggregates_.emplace_back(call);
    const bool grows = 2 * hashes_.size() > slots_.size();
    if (grows) slots_.assign(4 * slots_.size(), 0);
    for (std::size_t group = grows ? 0 : hashes_.size() - 1; group < hashes_.size(); ++group) {
      std::size_t slot = hashes_[group];
      while (slots_[slot & (slots_.size() - 1)] != 0) ++slot;
      slots_[slot & (slots_.size() - 1)] = static_cast<std::uint32_t>(group + 1);
    }
    return hashes_.size() - 1;
  }

  const Step* step_;
  Evaluator* evaluator_;
  std::vector<std::uint32_t> slots_;  // One more than a group's number; zero is empty.
  std::vector<std::size_t> hashes_;   // By group.
  Row keys_;
  std::vector<Aggregate> aggregates_;
  std::size_t last_ = 0;
  std::size_t held_ = 0;
};

}  // namespace

std::unique_ptr<Operator> make_group(const Step& step, Evaluator& evaluator) {
  return std::make_unique<GroupOperator>(step, evaluator);
}

}  // namespace annals::graph
