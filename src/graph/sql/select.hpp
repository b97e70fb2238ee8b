// Builds one SELECT, a step at a time. Private to src/graph.
#pragma once

#include <functional>

#include "graph/plan/planner.hpp"
#include "graph/sql/sql.hpp"

namespace annals::graph {

// What all the parts of one statement share.
struct StatementState {
  Target target;
  const std::vector<Type>* variables = nullptr;
  std::vector<Slot> slots;
  int aliases = 0;
};

class Select {
 public:
  explicit Select(StatementState& state) : state_(&state), schema_(state.target.schema) {}

  void start_from_rows(const std::vector<VariableId>& inputs);
  void apply(const Step& step);
  [[nodiscard]] std::string sql_of(const Expression& expression, const Type& wanted);
  // In the rows' order, if they have one.
  [[nodiscard]] std::string finish(const std::vector<std::string>& columns);

 private:
  struct Binding {
    std::string sql;
    std::string row;  // The alias of a node's or an edge's row, if that is joined.
    std::map<std::string, std::string> copies;  // Of properties, in the index that led here.
  };

  // select.cpp
  [[nodiscard]] bool is_sqlite() const { return state_->target.dialect == Dialect::sqlite; }
  [[nodiscard]] const Type& type_of(VariableId variable) const {
    return (*state_->variables)[variable];
  }
  [[nodiscard]] std::string new_alias() const { return "a" + std::to_string(++state_->aliases); }
  [[nodiscard]] std::string slot(Slot wanted) const;
  void join(const std::string& source, const std::string& left_join_on = {});
  void bind(VariableId variable, std::string sql);
  [[nodiscard]] std::string body(const std::vector<std::string>& columns) const;
  [[nodiscard]] std::string order_by() const;
  [[nodiscard]] Select inner() const;
  void restart_from(const std::string& subquery, const std::vector<VariableId>& variables);
  [[nodiscard]] std::vector<std::string> columns_of(std::vector<VariableId>& variables) const;
  std::string unwind(const std::string& list, const Type& item);
  void slice(const Step& step);
  void group(const Step& step);
  [[nodiscard]] std::string aggregate(const Expression& call);
  // Joins a subquery that refers to these rows, and returns its columns.
  std::vector<std::string> join_lateral(const Select& subquery,
                                        const std::vector<std::string>& columns,
                                        const std::vector<Type>& types, bool is_optional,
                                        const std::string& prelude = {});

  // select_patterns.cpp
  [[nodiscard]] std::string rows_of(std::size_t table) const;
  [[nodiscard]] std::string source_of(Kind kind, TypeSet members) const;
  [[nodiscard]] std::string visibility(std::size_t table, const std::string& row) const;
  [[nodiscard]] std::string is_among(Kind kind, std::size_t table, const std::string& row,
                                     TypeSet members) const;
  [[nodiscard]] std::string has_type(const Binding& entity, const Type& type,
                                     TypeSet members) const;
  void require(std::string condition);
  void filter(const Expression& condition);
  void keep_first_of_each(const Step& step);
  void match(const Match& match);
  void match_optionally(const Match& match);
  [[nodiscard]] bool can_stray(const Hop& hop) const;
  void reach(const Hop& hop, const std::string& id);
  [[nodiscard]] std::string step_over(const Hop& hop, const std::string& from, std::string& edge);
  void cross(const Hop& hop);
  void pin_by_key(const Element& node, const Match& match);
  void walk(const Hop& hop, bool keeps_edges);
  void keep_edges_apart(const Element& one, const Element& other);

  // select_expressions.cpp
  [[nodiscard]] std::string sql_of(const Expression& expression);
  [[nodiscard]] std::string null_of(const Type& type) const;
  [[nodiscard]] std::string as_json(const std::string& sql, const Type& type) const;
  [[nodiscard]] std::string from_json(const std::string& json, const Type& type) const;
  [[nodiscard]] Binding binding_of(const Expression& entity);
  [[nodiscard]] std::string from_row(
      const Expression& entity,
      const std::function<std::string(std::size_t table, const std::string& row)>& column);
  [[nodiscard]] std::string property(const Expression& expression);
  [[nodiscard]] std::string type_names(const Expression& expression);
  [[nodiscard]] std::string membership(const Expression& left, const Expression& list);
  [[nodiscard]] std::string chain_of(const Expression& expression);
  [[nodiscard]] std::string operation(const Expression& expression);
  [[nodiscard]] std::string function(const Expression& expression);
  [[nodiscard]] std::string each(const Expression& expression);
  [[nodiscard]] std::string composite(const Expression& expression);

  StatementState* state_;
  const Schema* schema_;
  std::string from_;
  std::vector<std::string> conditions_;
  std::map<VariableId, Binding> bindings_;
  std::vector<std::pair<std::string, bool>> order_;  // Each key, and whether it descends.
};

}  // namespace annals::graph
