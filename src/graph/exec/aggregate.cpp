#include "graph/exec/aggregate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "graph/functions/function.hpp"

namespace annals::graph {

Aggregate::Aggregate(const Expression& call)
    : call_(&call),
      sort_(static_cast<Sort>(std::ranges::find(aggregate_names, call.name) -
                              aggregate_names.begin())) {}

void Aggregate::add_number(const Value& value) {
  if (total_.is_null()) total_ = std::int64_t{0};
  const bool stays_whole =
      sort_ == Sort::sum && total_.kind() != Kind::real && value.kind() != Kind::real;
  total_ = stays_whole ? Value(checked_sum(total_.integer(), value.integer()))
                       : Value(finite(total_.real() + value.real()));
}

bool Aggregate::add(Evaluator& evaluator) {
  if (call_->arguments.empty()) {
    ++count_;
    return false;
  }
  Value scratch;
  const Value& value = evaluator.view(call_->arguments.front(), scratch);
  if (value.is_null()) return false;
  if (call_->is_distinct) {
    if (!seen_) seen_ = std::make_unique<std::unordered_set<Value, SameValue, SameValue>>();
    if (!seen_->insert(value).second) return false;
  }
  ++count_;
  const bool takes_numbers = sort_ == Sort::sum || sort_ == Sort::avg || is_statistic();
  if (takes_numbers && !Type{value.kind()}.is_number())
    throw cannot_answer(fmt::format("{}() cannot take {}", call_->name, describe_type(value)));
  if (sort_ == Sort::sum || sort_ == Sort::avg) add_number(value);
  if (sort_ == Sort::min && (total_.is_null() || std::is_lt(order(value, total_)))) total_ = value;
  if (sort_ == Sort::max && (total_.is_null() || std::is_gt(order(value, total_)))) total_ = value;
  if (keeps_values()) values_.push_back(value);
  if (call_->arguments.size() > 1 && count_ == 1) total_ = evaluator.value_of(call_->arguments[1]);
  return call_->is_distinct || keeps_values();
}

Value Aggregate::percentile() {
  if (!Type{total_.kind()}.is_number() || total_.real() < 0 || total_.real() > 1)
    throw cannot_answer("a percentile takes a fraction from 0 to 1");
  std::ranges::sort(values_,
                    [](const Value& a, const Value& b) { return std::is_lt(order(a, b)); });
  const auto at = [&](double place) -> const Value& {
    return values_[static_cast<std::size_t>(std::max(place, 0.0))];
  };
  const auto count = static_cast<double>(count_);
  if (sort_ == Sort::percentiledisc) return at(std::ceil(total_.real() * count) - 1);
  const double place = total_.real() * (count - 1);
  return std::lerp(at(std::floor(place)).real(), at(std::ceil(place)).real(),
                   place - std::floor(place));
}

Value Aggregate::deviation() const {
  if (count_ < 2) return 0.0;
  const auto count = static_cast<double>(count_);
  double mean = 0;
  for (const Value& value : values_) mean += value.real() / count;
  double squares = 0;
  for (const Value& value : values_) squares += std::pow(value.real() - mean, 2);
  return finite(std::sqrt(squares / (sort_ == Sort::stdev ? count - 1 : count)));
}

Value Aggregate::result() {
  if (sort_ == Sort::count) return count_;
  if (sort_ == Sort::collect) return std::move(values_);
  if (sort_ == Sort::stdev || sort_ == Sort::stdevp) return deviation();
  if (count_ == 0 && sort_ == Sort::sum)
    return call_->type.is(Kind::real) ? Value(0.0) : Value(std::int64_t{0});
  if (count_ == 0) return {};
  if (sort_ == Sort::avg) return total_.real() / static_cast<double>(count_);
  return is_statistic() ? percentile() : total_;
}

}  // namespace annals::graph
