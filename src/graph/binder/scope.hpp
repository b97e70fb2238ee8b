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
  [[nodiscard]] std::vector<VariableId> visible() const;

  void bind(Expression& expression);
  void bind_condition(Expression& expression);
  void bind(Match& match);
  // Its properties stay values to be written.
  void bind_created(Chain& chain, bool is_merged);
  void bind(Assignment& assignment);

  [[nodiscard]] Error error(std::size_t offset, std::string_view reason,
                            std::string hint = {}) const {
    return error_at(text_, offset, reason, std::move(hint));
  }

  std::map<std::string, VariableId> names;
  std::map<std::string, VariableId> computed;  // By the spelling of an expression.

 private:
  void bind_variable(Expression& expression) const;
  void bind_property(Expression& expression) const;
  void bind_operation(Expression& expression) const;
  bool bind_special(Expression& expression) const;
  void bind_comparison(Expression& expression) const;
  void bind_each(Expression& expression);
  bool bind_list_operation(Expression& expression) const;
  void bind_time(Expression& expression) const;
  void adapt(Expression& expression, const Type& wanted) const;
  [[nodiscard]] Type unified(const std::vector<Expression*>& parts) const;
  [[nodiscard]] TypeSet members_named(Kind kind, const std::string& name, std::size_t offset) const;
  [[nodiscard]] TypeSet members_of(const Element& element) const;
  void declare(Element& element, Match& match);
  void narrow(Chain& chain, VariableId first_new);
  void declare_created(Element& element, bool is_merged);

  std::string_view text_;
  const Schema* schema_;
  const Parameters* parameters_;
  std::vector<Type>* variables_;
};

// Equal for expressions that are written alike.
[[nodiscard]] std::string spelling_of(const Expression& expression);

}  // namespace annals::graph
