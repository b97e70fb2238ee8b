// Builds one SELECT, a step at a time. Private to src/graph.
#pragma once

#include "graph/plan/plan.hpp"
#include "graph/sql/sql.hpp"

namespace annals::graph {

// What all the parts of one statement share.
struct StatementState {
  const Schema* schema = nullptr;
  Dialect dialect = Dialect::sqlite;
  const std::vector<Type>* variables = nullptr;
  std::vector<Slot> slots;
  int aliases = 0;
};

class Select {
 public:
  explicit Select(StatementState& state) : state_(&state), schema_(state.schema) {}

  void apply(const Step& step);
  // In the rows' order, if they have one.
  [[nodiscard]] std::string finish(const std::vector<VariableId>& outputs) const;

 private:
  struct Binding {
    std::string sql;
    std::string row;                            // The alias of a node's or an edge's row.
    std::map<std::string, std::string> copies;  // Of properties, in the index that led here.
  };

  // select.cpp
  [[nodiscard]] bool is_sqlite() const { return state_->dialect == Dialect::sqlite; }
  [[nodiscard]] const Table& table_of(VariableId entity) const;
  [[nodiscard]] std::string new_alias() const { return "a" + std::to_string(++state_->aliases); }
  [[nodiscard]] std::string slot(Slot wanted) const;
  void join(const std::string& source, const std::string& left_join_on = {});
  void bind(VariableId variable, std::string sql);
  void require(std::string condition);
  [[nodiscard]] std::string body(const std::vector<std::string>& columns) const;
  [[nodiscard]] std::string ordered(const std::vector<std::string>& columns) const;
  void slice(const Step& step);
  [[nodiscard]] std::string sql_of(const Expression& expression);
  [[nodiscard]] std::string operation(const Expression& expression);

  // select_patterns.cpp
  void match(const Match& match);
  [[nodiscard]] std::string has_type(const Table& table, const std::string& row,
                                     TypeSet members) const;
  void reach(const Hop& hop, const std::string& id);
  void cross(const Hop& hop);
  void climb(const Hop& hop);
  void pin_by_key(const Hop& seek);

  StatementState* state_;
  const Schema* schema_;
  std::string from_;
  std::vector<std::string> conditions_;
  std::map<VariableId, Binding> bindings_;
  std::vector<std::pair<std::string, bool>> order_;  // Each key, and whether it descends.
};

}  // namespace annals::graph
