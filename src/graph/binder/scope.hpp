// Binds expressions and patterns to the variables in view. Private to src/graph.
#pragma once

#include "graph/binder/binder.hpp"

namespace annals::graph {

class Scope {
 public:
  Scope(std::string_view text, const Schema& schema, const Parameters& parameters,
        std::vector<Type>& variables)
      : text_(text), schema_(&schema), parameters_(&parameters), variables_(&variables) {}

  VariableId add_variable(const Type& type, const std::string& name = {});
  [[nodiscard]] Expression use_of(VariableId variable) const;

  void bind(Expression& expression);
  void bind_condition(Expression& expression);
  // As bind(), where a bare pattern has no place.
  void bind_value(Expression& expression);
  void bind(Match& match);
  // Its properties stay values to be written.
  void bind_created(Chain& chain, bool is_merged);
  void bind(Assignment& assignment);

  [[nodiscard]] Error error(std::size_t offset, std::string_view reason,
                            std::string hint = {}) const {
    return error_at(text_, offset, reason, std::move(hint));
  }
  [[nodiscard]] Error taken_name(const std::string& name, std::size_t offset) const;

  std::map<std::string, VariableId> names;
  std::map<std::string, VariableId> computed;  // By the spelling of an expression.

 private:
  [[nodiscard]] Error unknown_variable(const std::string& name, std::size_t offset) const;
  void bind_variable(Expression& expression) const;
  void bind_parameter(Expression& expression) const;
  void bind_property(Expression& expression) const;
  void bind_stored_property(Expression& expression) const;
  void bind_label_test(Expression& expression) const;
  void bind_operation(Expression& expression) const;
  void bind_call(Expression& expression) const;
  void bind_comparison(Expression& expression) const;
  void bind_each(Expression& expression);
  void bind_subquery(Expression& expression);
  void bind_composite(Expression& expression);
  void require_condition(const Expression& expression) const;
  // A parameter from a command line, such as 7, becomes text where text is wanted.
  void adapt(Expression& expression, const Type& wanted) const;
  [[nodiscard]] TypeSet members_named(Kind kind, const std::string& name, std::size_t offset) const;
  [[nodiscard]] TypeSet members_of(const Element& element) const;
  void declare(Element& element, Match& match, VariableId first_new);
  void declare_path(Chain& chain);
  void add_property_conditions(Element& element, Match& match);
  void narrow(Chain& pattern, VariableId first_new);
  void refuse_conditions_on_shortest_paths(const Match& match) const;
  void declare_created(Element& element, bool is_merged);

  std::string_view text_;
  const Schema* schema_;
  const Parameters* parameters_;
  std::vector<Type>* variables_;
};

// Equal for expressions that are written alike.
[[nodiscard]] std::string spelling_of(const Expression& expression);

}  // namespace annals::graph
