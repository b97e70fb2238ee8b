#include "graph/writes.hpp"

#include <algorithm>
#include <utility>

namespace annals::graph {
namespace {

class WriteRun {
 public:
  WriteRun(const BoundQuery& query, const Target& target, Editor& editor, const RunStatement& run)
      : query_(&query), target_(&target), editor_(&editor), run_(&run) {}

  std::vector<Row> run() {
    const Branch& branch = query_->branches.front();
    for (std::span<const Step> rest = branch.steps;;) {
      const auto write = std::ranges::find(rest, Step::Action::write, &Step::action);
      if (write == rest.end() && branch.outputs.empty()) return {};
      const std::vector<VariableId>& wanted = write != rest.end() ? write->kept : branch.outputs;
      rows_ = (*run_)(select_for(Segment{known_, {rest.begin(), write}, uses_of(wanted)},
                                 query_->variables, *target_),
                      Row(rows_.begin(), rows_.end()));
      known_ = wanted;
      if (write == rest.end()) return std::move(rows_);
      apply(write->clause);
      rest = {write + 1, rest.end()};
    }
  }

 private:
  [[nodiscard]] std::vector<Expression> uses_of(const std::vector<VariableId>& variables) const {
    std::vector<Expression> uses;
    uses.reserve(variables.size());
    for (const VariableId variable : variables)
      uses.push_back({.form = Expression::Form::variable,
                      .type = query_->variables[variable],
                      .variable = variable});
    return uses;
  }

  [[nodiscard]] std::size_t place_of(VariableId variable) const {
    return static_cast<std::size_t>(std::ranges::find(known_, variable) - known_.begin());
  }

  Value value_of(const Expression& expression, const Row& row) {
    if (expression.form == Expression::Form::literal) return expression.value;
    if (expression.form == Expression::Form::variable) return row[place_of(expression.variable)];
    if (!statements_.contains(&expression))
      statements_[&expression] =
          select_for(Segment{known_, {}, {expression}}, query_->variables, *target_);
    return (*run_)(statements_[&expression], Row{Value(row)}).at(0).at(0);
  }

  Editor::Properties properties_of(const Element& element, const Row& row, bool is_merged) {
    Editor::Properties properties;
    for (const auto& [name, expression] : element.properties) {
      properties.emplace_back(name, value_of(expression, row));
      if (is_merged && properties.back().second.is_null())
        throw Error(ErrorCode::bad_input, "MERGE cannot look for a null in " + name,
                    "nothing was changed");
    }
    return properties;
  }

  // Variables from `first_new` on are the pattern's own.
  void create(const Chain& chain, std::size_t first_new, bool is_merged, Row& row) {
    for (std::size_t at = 0; at < chain.size(); at += 2) {
      const std::size_t place = place_of(chain[at].variable);
      if (place >= first_new && row[place].is_null())
        row[place] = editor_->add_node(query_->variables[chain[at].variable].members,
                                       properties_of(chain[at], row, is_merged));
    }
    for (std::size_t at = 1; at < chain.size(); at += 2) {
      const bool points_left = chain[at].direction == Element::Direction::left;
      const Value& left = row[place_of(chain[at - 1].variable)];
      const Value& right = row[place_of(chain[at + 1].variable)];
      row[place_of(chain[at].variable)] =
          editor_->add_edge(chain[at].members, points_left ? right : left,
                            points_left ? left : right, properties_of(chain[at], row, is_merged));
    }
  }

  void assign(const std::vector<Assignment>& assignments, const Row& row) {
    for (const auto& [property, value] : assignments) {
      const Value owner = value_of(property.arguments.front(), row);
      if (!owner.is_null()) editor_->set(owner.integer(), property.name, value_of(value, row));
    }
  }

  void merge(const Clause& clause, std::size_t first_new) {
    const std::vector<Step> steps{{Step::Action::match, clause}};
    const Statement search = select_for(
        Segment{
            std::vector(known_.begin(), known_.begin() + static_cast<std::ptrdiff_t>(first_new)),
            steps, uses_of(known_)},
        query_->variables, *target_);
    for (Row& row : std::exchange(rows_, {})) {
      std::vector<Row> found = (*run_)(search, Row{Value(row)});
      for (const Row& match : found) assign(clause.assignments, match);
      if (found.empty()) {
        create(clause.match.patterns.front(), first_new, true, row);
        assign(clause.on_create, row);
        found.push_back(std::move(row));
      }
      std::ranges::move(found, std::back_inserter(rows_));
    }
  }

  // Edges first, so that one clause can delete a node with its edges.
  void erase(const Clause& clause) {
    std::vector<std::pair<bool, std::int64_t>> doomed;
    for (const Row& row : rows_) {
      for (const Item& item : clause.items) {
        if (const Value id = value_of(item.expression, row); !id.is_null())
          doomed.emplace_back(item.expression.type.is(Kind::node), id.integer());
      }
    }
    std::ranges::sort(doomed);
    for (const auto& [is_node, id] : doomed) editor_->erase(id, clause.detaches);
  }

  void apply(const Clause& clause) {
    const std::size_t first_new = known_.size();
    for (const Chain& chain : clause.match.patterns) {
      for (const Element& element : chain) {
        if (place_of(element.variable) == known_.size()) known_.push_back(element.variable);
      }
    }
    for (Row& row : rows_) row.resize(known_.size());
    if (clause.verb == Clause::Verb::merge) {
      merge(clause, first_new);
      return;
    }
    for (Row& row : rows_) {
      for (const Chain& chain : clause.match.patterns) create(chain, first_new, false, row);
      assign(clause.assignments, row);
    }
    erase(clause);
  }

  const BoundQuery* query_;
  const Target* target_;
  Editor* editor_;
  const RunStatement* run_;
  std::vector<VariableId> known_;  // The columns of the rows.
  std::vector<Row> rows_ = std::vector<Row>(1);
  std::map<const Expression*, Statement> statements_;
};

}  // namespace

std::vector<Row> run_writes(const BoundQuery& query, const Target& target, Editor& editor,
                            const RunStatement& run) {
  return WriteRun(query, target, editor, run).run();
}

}  // namespace annals::graph
