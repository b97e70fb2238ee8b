// Computes expressions on one row, which is a value for each of the query's variables.
#pragma once

#include "graph/binder/binder.hpp"
#include "graph/storage/reader.hpp"

namespace annals::graph {

// What goes wrong throws `bad_input`.
class Evaluator {
 public:
  Evaluator(Reader& reader, const Parameters& parameters, std::size_t variables)
      : row(variables), reader_(&reader), parameters_(&parameters) {}

  [[nodiscard]] Reader& reader() const { return *reader_; }

  // It refers to `scratch`, or to what lasts until the row's variables change: no list is copied.
  [[nodiscard]] const Value& view(const Expression& expression, Value& scratch);
  [[nodiscard]] Value value_of(const Expression& expression);
  // Null counts as false.
  [[nodiscard]] bool holds(const Expression& condition) {
    return truth_of(condition).value_or(false);
  }
  [[nodiscard]] bool all_hold(const std::vector<Expression>& conditions);

  Row row;
  bool has_deleted = false;

 private:
  [[nodiscard]] std::optional<bool> truth_of(const Expression& condition);
  [[nodiscard]] const Value& parameter(const Expression& expression, Value& scratch) const;
  [[nodiscard]] const Value& property(const Expression& expression, Value& scratch);
  [[nodiscard]] Value has_label(const Expression& expression);
  [[nodiscard]] Value operation(const Expression& expression);
  [[nodiscard]] Value logic(const Expression& expression);
  [[nodiscard]] Value composite(const Expression& expression);
  [[nodiscard]] Value choice(const Expression& expression);
  [[nodiscard]] Value subquery(const Expression& expression);
  [[nodiscard]] Value over_list(const Expression& expression);
  [[nodiscard]] Value comprehended(const Expression& expression, const Row& items);
  [[nodiscard]] Value reduced(const Expression& expression, const Row& items);
  [[nodiscard]] Value quantified(const Expression& expression, const Row& items);

  Reader* reader_;
  const Parameters* parameters_;
};

// A value that was typed on a command line is text where the binder has made it so.
[[nodiscard]] Value parameter_as(const Argument& given, const Type& type);

}  // namespace annals::graph
