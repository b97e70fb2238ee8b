// The first stage: from text to clauses.
#include "base/text.hpp"
#include "graph/parser/expression_parser.hpp"

namespace annals::graph {
namespace {

using Verb = Clause::Verb;

constexpr std::size_t max_clauses = 100;

class ClauseParser {
 public:
  explicit ClauseParser(std::string_view text) : lexer_(text), expressions_(lexer_) {}

  Query query() {
    Query result{{branch()}};
    while (lexer_.take("union")) {
      const bool keeps_duplicates = lexer_.take("all");
      if (result.branches.size() > 1 && keeps_duplicates != result.keeps_duplicates)
        throw lexer_.error("UNION and UNION ALL cannot be mixed");
      result.keeps_duplicates = keeps_duplicates;
      result.branches.push_back(branch());
    }
    lexer_.take(";");
    if (lexer_.peek().sort != Token::Sort::end) throw lexer_.expected("the end of the query");
    return result;
  }

 private:
  std::vector<Clause> branch() {
    std::vector<Clause> clauses;
    do {
      if (++clauses_ > max_clauses) throw lexer_.error("a query may have at most 100 clauses");
      clauses.push_back(clause());
    } while (clauses.back().verb != Verb::Return && lexer_.peek().sort != Token::Sort::end &&
             !lexer_.sees(";") && !lexer_.sees("union"));
    if (!clauses.back().can_end_query()) throw lexer_.expected("RETURN");
    return clauses;
  }

  Clause clause() {
    Clause result{.offset = lexer_.peek().offset};
    if (lexer_.sees("match") || lexer_.sees("optional")) {
      const bool is_optional = lexer_.take("optional");
      lexer_.expect("match");
      result.match = expressions_.match();
      result.match.is_optional = is_optional;
    } else if (lexer_.take("unwind")) {
      result.verb = Verb::unwind;
      result.items.push_back(item());
      if (!result.items.front().has_alias) throw lexer_.expected("AS");
    } else if (lexer_.sees("with") || lexer_.sees("return")) {
      result.verb = lexer_.sees("with") ? Verb::with : Verb::Return;
      lexer_.next();
      read_projection(result);
    } else {
      read_write(result);
    }
    return result;
  }

  Item item() {
    const std::size_t offset = lexer_.peek().offset;
    Item result{expressions_.expression()};
    result.name = result.expression.form == Expression::Form::variable ? result.expression.name
                                                                       : lexer_.text_since(offset);
    result.has_alias = lexer_.take("as");
    if (result.has_alias) result.name = lexer_.take_name();
    return result;
  }

  void read_projection(Clause& clause) {
    clause.is_distinct = lexer_.take("distinct");
    clause.has_star = lexer_.take("*");
    for (bool has_more = !clause.has_star || lexer_.take(","); has_more;
         has_more = lexer_.take(","))
      clause.items.push_back(item());
    if (lexer_.take("order")) {
      lexer_.expect("by");
      do {
        Item& key = clause.order.emplace_back(Item{expressions_.expression()});
        key.is_descending = lexer_.take("desc") || lexer_.take("descending");
        if (!key.is_descending && !lexer_.take("asc")) lexer_.take("ascending");
      } while (lexer_.take(","));
    }
    if (lexer_.take("skip")) clause.skip = expressions_.expression();
    if (lexer_.take("limit")) clause.limit = expressions_.expression();
    if (clause.verb == Verb::with && lexer_.take("where"))
      clause.match.conditions.push_back(expressions_.expression());
  }

  void read_assignments(std::vector<Assignment>& assignments, bool has_values) {
    do {
      Assignment& assignment = assignments.emplace_back(Assignment{expressions_.postfixed()});
      if (assignment.property.form != Expression::Form::property)
        throw lexer_.unsupported("changing labels, or all properties at once, is");
      if (!has_values) continue;
      lexer_.expect("=");
      assignment.value = expressions_.expression();
    } while (lexer_.take(","));
  }

  void read_merge(Clause& clause) {
    clause.verb = Verb::merge;
    clause.match.patterns = expressions_.chains();
    if (clause.match.patterns.size() > 1) throw lexer_.error("MERGE takes one pattern");
    while (lexer_.take("on")) {
      const bool is_on_create = lexer_.take("create");
      if (!is_on_create) lexer_.expect("match");
      lexer_.expect("set");
      read_assignments(is_on_create ? clause.on_create : clause.assignments, true);
    }
  }

  void read_write(Clause& clause) {
    if (lexer_.take("create")) {
      if (lexer_.sees("index") || lexer_.sees("constraint"))
        throw lexer_.unsupported("declaring this outside the schema is");
      clause.verb = Verb::create;
      clause.match.patterns = expressions_.chains();
    } else if (lexer_.take("merge")) {
      read_merge(clause);
    } else if (lexer_.sees("set") || lexer_.sees("remove")) {
      clause.verb = Verb::set;
      read_assignments(clause.assignments, to_lower(lexer_.next().text) == "set");
    } else if (lexer_.sees("delete") || lexer_.sees("detach")) {
      clause.verb = Verb::erase;
      clause.detaches = lexer_.take("detach");
      lexer_.expect("delete");
      do {
        clause.items.push_back({expressions_.expression()});
      } while (lexer_.take(","));
    } else {
      const bool is_known = lexer_.sees("call") || lexer_.sees("foreach") || lexer_.sees("load") ||
                            lexer_.sees("use") || lexer_.sees("drop") || lexer_.sees("show");
      throw is_known ? lexer_.unsupported(lexer_.peek().text + " is")
                     : lexer_.expected("a clause, such as MATCH or RETURN");
    }
  }

  Lexer lexer_;
  ExpressionParser expressions_;
  std::size_t clauses_ = 0;
};

}  // namespace

Query parse_query(std::string_view text) { return ClauseParser(text).query(); }

}  // namespace annals::graph
