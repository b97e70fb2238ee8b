// CREATE, MERGE, SET and DELETE. Each takes all its rows first, and gives none on until it has
// written for all of them, so that no clause sees another half done.
#include <algorithm>
#include <utility>

#include "graph/exec/matcher.hpp"
#include "graph/exec/operators.hpp"
#include "graph/functions/function.hpp"

namespace annals::graph {
namespace {

class WriteOperator final : public Operator {
 public:
  WriteOperator(const Step& step, Evaluator& evaluator, Editor& editor)
      : clause_(&step.clause), evaluator_(&evaluator), editor_(&editor), held_(step.kept) {
    for (const Chain& chain : clause_->match.patterns) {
      for (const Element& element : chain.elements) add_own(element.variable);
      if (chain.variable != no_variable) add_own(chain.variable);
    }
  }

  bool push() override {
    for (const VariableId variable : own_) evaluator_->row[variable] = Value();
    rows_.push_back(saved());
    require_room(rows_.size());
    return true;
  }

  void finish() override {
    std::vector<std::pair<bool, std::int64_t>> doomed;  // Edges sort first.
    for (const Row& row : std::exchange(rows_, {})) {
      evaluator_->reader().tick();
      restore(row);
      if (clause_->verb == Clause::Verb::merge) {
        merge(row);
        continue;
      }
      for (const Chain& chain : clause_->match.patterns) create(chain, false);
      assign(clause_->assignments);
      for (const Item& item : clause_->items) {
        if (const Value entity = entity_in(item.expression); !entity.is_null())
          doomed.emplace_back(entity.kind() == Kind::node, entity.integer());
      }
      rows_.push_back(saved());
    }
    std::ranges::sort(doomed);
    for (const auto& [is_node, id] : doomed) editor_->erase(id, clause_->detaches);
    evaluator_->has_deleted = evaluator_->has_deleted || !doomed.empty();
    evaluator_->reader().forget();
    for (const Row& row : rows_) {
      restore(row);
      if (!next->push()) break;
    }
  }

 private:
  void add_own(VariableId variable) {
    if (std::ranges::count(held_, variable) > 0) return;
    held_.push_back(variable);
    own_.push_back(variable);
  }

  [[nodiscard]] Row saved() const {
    Row row;
    row.reserve(held_.size());
    for (const VariableId variable : held_) row.push_back(evaluator_->row[variable]);
    return row;
  }

  void restore(const Row& row) {
    for (std::size_t at = 0; at < held_.size(); ++at) evaluator_->row[held_[at]] = row[at];
  }

  Value entity_in(const Expression& expression) {
    Value value = evaluator_->value_of(expression);
    if (!value.is_null() && !Type{value.kind()}.is_entity())
      throw cannot_answer("only a node or an edge can be changed, not " + describe_type(value),
                          "nothing was changed");
    return value;
  }

  Editor::Properties properties_of(const Element& element, bool is_merged) {
    Editor::Properties properties;
    for (const auto& [name, expression] : element.properties) {
      properties.emplace_back(name, evaluator_->value_of(expression));
      if (is_merged && properties.back().second.is_null())
        throw Error(ErrorCode::bad_input, "MERGE cannot look for a null in " + name,
                    "nothing was changed");
    }
    return properties;
  }

  // Its number, as the editor takes it.
  [[nodiscard]] Value end_in(const Element& element) const {
    const Value& node = evaluator_->row[element.variable];
    if (!node.is_null() && node.kind() != Kind::node)
      throw cannot_answer("an edge joins nodes, not " + describe_type(node));
    return node.is_null() ? Value() : Value(node.integer());
  }

  void create(const Chain& chain, bool is_merged) {
    Row& row = evaluator_->row;
    const std::vector<Element>& elements = chain.elements;
    for (std::size_t at = 0; at < elements.size(); at += 2) {
      const Element& node = elements[at];
      if (std::ranges::count(own_, node.variable) == 0 || !row[node.variable].is_null()) continue;
      row[node.variable] = Node{editor_->add_node(node.members, properties_of(node, is_merged))};
      evaluator_->reader().forget();
    }
    for (std::size_t at = 1; at < elements.size(); at += 2) {
      const Element& edge = elements[at];
      const bool points_left = edge.direction == Element::Direction::left;
      const Element& source = elements[points_left ? at + 1 : at - 1];
      const Element& target = elements[points_left ? at - 1 : at + 1];
      row[edge.variable] = Edge{editor_->add_edge(edge.members, end_in(source), end_in(target),
                                                  properties_of(edge, is_merged))};
      evaluator_->reader().forget();
    }
    if (chain.variable != no_variable)
      row[chain.variable] = path_of(chain, row, evaluator_->reader());
  }

  void assign(const std::vector<Assignment>& assignments) {
    for (const auto& [property, value] : assignments) {
      const Value owner = entity_in(property.arguments.front());
      if (owner.is_null()) continue;
      editor_->set(owner.integer(), property.name, evaluator_->value_of(value));
      evaluator_->reader().forget();
    }
  }

  void merge(const Row& before) {
    std::vector<Row> found;
    Matcher(*evaluator_, *clause_->match.plan).run([&] {
      found.push_back(saved());
      return true;
    });
    for (Row& match : found) {
      restore(match);
      assign(clause_->assignments);
      rows_.push_back(std::move(match));
    }
    if (!found.empty()) return;
    restore(before);
    create(clause_->match.patterns.front(), true);
    assign(clause_->on_create);
    rows_.push_back(saved());
  }

  const Clause* clause_;
  Evaluator* evaluator_;
  Editor* editor_;
  std::vector<VariableId> held_;  // The columns of `rows_`.
  std::vector<VariableId> own_;   // Those that the clause binds.
  std::vector<Row> rows_;
};

}  // namespace

std::unique_ptr<Operator> make_write(const Step& step, Evaluator& evaluator, Editor& editor) {
  return std::make_unique<WriteOperator>(step, evaluator, editor);
}

}  // namespace annals::graph
