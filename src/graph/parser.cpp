// The first stage: from text to clauses.
#include "base/text.hpp"
#include "graph/expression_parser.hpp"

namespace annals::graph {
namespace {

using Verb = Clause::Verb;

constexpr std::size_t max_clauses = 100;

class ClauseParser {
 public:
  explicit ClauseParser(std::string_view text) : words_(text), expressions_(words_) {}

  Query query() {
    Query result{{branch()}};
    while (words_.take("union")) {
      const bool keeps_duplicates = words_.take("all");
      if (result.branches.size() > 1 && keeps_duplicates != result.keeps_duplicates)
        throw words_.error("UNION and UNION ALL cannot be mixed");
      result.keeps_duplicates = keeps_duplicates;
      result.branches.push_back(branch());
    }
    words_.take(";");
    if (words_.peek().sort != Word::Sort::end) throw words_.expected("the end of the query");
    return result;
  }

 private:
  std::vector<Clause> branch() {
    std::vector<Clause> clauses;
    do {
      if (++clauses_ > max_clauses) throw words_.error("a query may have at most 100 clauses");
      clauses.push_back(clause());
    } while (clauses.back().verb != Verb::give && words_.peek().sort != Word::Sort::end &&
             !words_.sees(";") && !words_.sees("union"));
    if (clauses.back().verb < Verb::give) throw words_.expected("RETURN");
    return clauses;
  }

  Clause clause() {
    Clause result{.offset = words_.peek().offset};
    if (words_.sees("match") || words_.sees("optional")) {
      const bool is_optional = words_.take("optional");
      words_.expect("match");
      result.match = expressions_.match();
      result.match.is_optional = is_optional;
    } else if (words_.take("unwind")) {
      result.verb = Verb::unwind;
      result.items.push_back(item());
      if (!result.items.front().has_alias) throw words_.expected("AS");
    } else if (words_.sees("with") || words_.sees("return")) {
      result.verb = words_.sees("with") ? Verb::with : Verb::give;
      words_.next();
      read_projection(result);
    } else {
      read_write(result);
    }
    return result;
  }

  Item item() {
    const std::size_t offset = words_.peek().offset;
    Item result{expressions_.expression()};
    result.name = result.expression.form == Expression::Form::variable ? result.expression.name
                                                                       : words_.text_since(offset);
    result.has_alias = words_.take("as");
    if (result.has_alias) result.name = words_.take_name();
    return result;
  }

  void read_projection(Clause& clause) {
    clause.is_distinct = words_.take("distinct");
    clause.has_star = words_.take("*");
    for (bool has_more = !clause.has_star || words_.take(","); has_more;
         has_more = words_.take(","))
      clause.items.push_back(item());
    if (words_.take("order")) {
      words_.expect("by");
      do {
        Item& key = clause.order.emplace_back(Item{expressions_.expression()});
        key.is_descending = words_.take("desc") || words_.take("descending");
        if (!key.is_descending && !words_.take("asc")) words_.take("ascending");
      } while (words_.take(","));
    }
    if (words_.take("skip")) clause.skip = expressions_.expression();
    if (words_.take("limit")) clause.limit = expressions_.expression();
    if (clause.verb == Verb::with && words_.take("where"))
      clause.match.conditions.push_back(expressions_.expression());
  }

  void read_assignments(std::vector<Assignment>& assignments, bool has_values) {
    do {
      Assignment& assignment = assignments.emplace_back(Assignment{expressions_.postfixed()});
      if (assignment.property.form != Expression::Form::property)
        throw words_.unsupported("changing labels, or all properties at once, is");
      if (!has_values) continue;
      words_.expect("=");
      assignment.value = expressions_.expression();
    } while (words_.take(","));
  }

  void read_merge(Clause& clause) {
    clause.verb = Verb::merge;
    clause.match.patterns = expressions_.chains();
    if (clause.match.patterns.size() > 1) throw words_.error("MERGE takes one pattern");
    while (words_.take("on")) {
      const bool is_on_create = words_.take("create");
      if (!is_on_create) words_.expect("match");
      words_.expect("set");
      read_assignments(is_on_create ? clause.on_create : clause.assignments, true);
    }
  }

  void read_write(Clause& clause) {
    if (words_.take("create")) {
      if (words_.sees("index") || words_.sees("constraint"))
        throw words_.unsupported("declaring this outside the schema is");
      clause.verb = Verb::create;
      clause.match.patterns = expressions_.chains();
    } else if (words_.take("merge")) {
      read_merge(clause);
    } else if (words_.sees("set") || words_.sees("remove")) {
      clause.verb = Verb::set;
      read_assignments(clause.assignments, to_lower(words_.next().text) == "set");
    } else if (words_.sees("delete") || words_.sees("detach")) {
      clause.verb = Verb::erase;
      clause.detaches = words_.take("detach");
      words_.expect("delete");
      do {
        clause.items.push_back({expressions_.expression()});
      } while (words_.take(","));
    } else {
      const bool is_known = words_.sees("call") || words_.sees("foreach") || words_.sees("load") ||
                            words_.sees("use") || words_.sees("drop") || words_.sees("show");
      throw is_known ? words_.unsupported(words_.peek().text + " is")
                     : words_.expected("a clause, such as MATCH or RETURN");
    }
  }

  Words words_;
  ExpressionParser expressions_;
  std::size_t clauses_ = 0;
};

}  // namespace

Query parse_query(std::string_view text) { return ClauseParser(text).query(); }

}  // namespace annals::graph
