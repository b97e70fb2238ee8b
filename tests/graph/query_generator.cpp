#include "graph/query_generator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include "base/text.hpp"
#include "harness/random.hpp"

namespace annals::testing {
namespace {

using Texts = std::vector<std::string>;

// By type: integer, float, text, boolean, list of integers, node or edge. <x> stands for an
// expression of type x, and <N> and <E> for a variable.
const std::map<char, Texts> leaves{
    {'i',
     {"0", "1", "-3", "36", "2010", "<N>.id", "<N>.id", "<N>.age", "<N>.age", "<N>.size",
      "<E>.since"}},
    {'f', {"0.5", "-2.25", "<N>.score", "<E>.km"}},
    {'t',
     {"''", "'o'", "'Ada'", "'R'", "<N>.name", "<N>.name", "<N>.name", "<N>.model", "<E>.note",
      "type(<E>)"}},
    {'b',
     {"true", "<N>.active", "<N>:Person", "<N>:Being", "<N> <> <N>", "<E> = <E>", "<N> IS NULL",
      "EXISTS { (<N>)-[:KNOWS]->() }", "EXISTS { (<N>)--(<N>) }",
      "EXISTS { (<N>)<-[:BOSS*2]-(:Robot) }", "EXISTS { (<N>)-[:KNOWS*]-(<N>) }"}},
    {'l', {"[1, 2, 36]", "[3, null]", "range(0, 2)"}}};
const std::map<char, Texts> branches{
    {'i',
     {"<i> + <i>",
      "<i> - <i>",
      "<i> * 2",
      "<i> / 2",
      "<i> % 3",
      "-<i>",
      "abs(<i>)",
      "sign(<i>)",
      "size(<t>)",
      "size(<l>)",
      "<l>[<i>]",
      "head(<l>)",
      "coalesce(<i>, <i>)",
      "toInteger(<f>)",
      "CASE WHEN <b> THEN <i> ELSE <i> END",
      "COUNT { (<N>)--() }",
      "reduce(total = <i>, y IN <l> | total + y)",
      "({a: <i>, b: <t>}).a",
      "size([(<N>)-[:KNOWS]-(o) WHERE o.age > 20 | o.id])",
      "datetime({epochMillis: coalesce(<i>, 0) * 86400000}).month",
      "size(keys(<N>))",
      "properties(<N>).age",
      "COUNT { allShortestPaths((<N>)-[:KNOWS*0..]-(:Robot {id: 5})) }"}},
    {'f',
     {"<f> + <i>", "<f> * <f>", "<i> / 4.0", "abs(<f>)", "floor(<f>)", "ceil(<f>)", "toFloat(<i>)",
      "coalesce(<f>, <f>)"}},
    {'t',
     {"<t> + <t>", "toUpper(<t>)", "toLower(<t>)", "toString(<i>)", "toString(<b>)", "left(<t>, 2)",
      "right(<t>, 1)", "substring(<t>, 1)", "reverse(<t>)", "replace(<t>, 'o', <t>)",
      "last(split(<t>, 'o'))", "coalesce(<t>, <t>)",
      "CASE <i> WHEN 1 THEN <t> WHEN 36 THEN <t> END"}},
    {'b',
     {"<i> < <i>",
      "<i> = <i>",
      "<i> >= <f>",
      "<t> <= <t>",
      "<t> <> <t>",
      "<b> AND <b>",
      "<b> OR <b>",
      "<b> OR <b>",
      "<b> XOR <b>",
      "NOT <b>",
      "<i> IS NULL",
      "<t> IS NOT NULL",
      "<i> IN <l>",
      "<t> IN ['Ada', <t>]",
      "<t> STARTS WITH <t>",
      "<t> ENDS WITH <t>",
      "<t> CONTAINS <t>",
      "<t> =~ '[A-R].*'",
      "<l> = <l>",
      "[<i>, <t>] = [<i>, <t>]",
      "any(x IN <l> WHERE x > 1)",
      "all(x IN <l> WHERE x < 30)"}},
    {'l',
     {"[<i>, <i>]", "[0] + <l>", "tail(<l>)", "<l>[1..]", "<l>[..-1]", "reverse(<l>)",
      "[x IN <l> WHERE x <> 2 | x + 1]"}}};

class QueryGenerator {
 public:
  explicit QueryGenerator(std::uint64_t seed) : random_(seed) {}

  GeneratedQuery query() {
    const std::string types = random_.characters("iiftttb", random_.between(1, 3));
    if (random_.chance(0.1)) {
      std::string text = branch(types, false);
      text += random_.chance(0.5) ? " UNION " : " UNION ALL ";
      return {text + branch(types, false)};
    }
    const bool is_ordered = random_.chance(0.5);
    return {branch(types, is_ordered), is_ordered};
  }

 private:
  std::string pick(const Texts& texts) { return random_.pick(texts); }

  std::string declare(char type) {
    return variables_[type].emplace_back(fmt::format("v{}", ++declared_));
  }

  [[nodiscard]] bool can_fill(std::string_view form) {
    return !(contains(form, "<N>") && variables_['N'].empty()) &&
           !(contains(form, "<E>") && variables_['E'].empty());
  }

  std::string expression(char type, int depth) {
    if (!variables_[type].empty() && (is_upper(type) || random_.chance(0.4)))
      return pick(variables_[type]);
    const Texts& forms = (depth > 0 && random_.chance(0.7) ? branches : leaves).at(type);
    std::string form = pick(forms);
    while (!can_fill(form)) form = pick(forms);
    std::string text;
    for (std::size_t at = 0; at < form.size(); ++at) {
      const bool is_hole = form[at] == '<' && at + 2 < form.size() && form[at + 2] == '>';
      text += is_hole ? expression(form[at + 1], depth - 1) : form.substr(at, 1);
      at += is_hole ? 2 : 0;
    }
    return "(" + text + ")";
  }

  std::string node(double chance_of_known) {
    if (!variables_['N'].empty() && random_.chance(chance_of_known))
      return "(" + pick(variables_['N']) + ")";
    std::string text = "(" + declare('N');
    text += pick({"", "", "", "", "", ":Being", ":Being", ":Person", ":Person", ":Robot", ":City",
                  " {age: 36}", " {name: 'Oslo'}"});
    return text + ")";
  }

  std::string edge() {
    const bool is_path = random_.chance(0.2);
    std::string inside = is_path ? "" : declare('E');
    inside += pick(
        {"", "", "", ":KNOWS", ":KNOWS", ":KNOWS|BOSS", ":LIVES_IN", ":BOSS", ":ROAD|LIVES_IN"});
    const bool is_short = !inside.starts_with(":BOSS");
    if (is_path) inside += is_short ? pick({"*0..1", "*1..2", "*2"}) : pick({"*", "*0..", "*2.."});
    return fmt::format(fmt::runtime(pick({"-[{}]->", "<-[{}]-", "-[{}]-"})), inside);
  }

  std::string match() {
    std::string text = random_.chance(0.25) ? "OPTIONAL MATCH " : "MATCH ";
    const std::string path = random_.chance(0.15) ? fmt::format("v{}", ++declared_) : "";
    text += (path.empty() ? "" : path + " = ") + node(0.9);
    for (std::size_t left = random_.between(0, 2); left > 0; --left) {
      if (random_.chance(0.15)) text += ", " + node(0.9);
      text += edge();
      text += node(0.1);
    }
    if (random_.chance(0.4)) text += " WHERE " + expression('b', 2);
    return path.empty() ? text
                        : fmt::format("{} WITH *, length({}) AS {}", text, path, declare('i'));
  }

  std::string aggregate(char type) {
    const Texts forms =
        type == 'i' ? Texts{"count({})", "count(DISTINCT {})", "sum({})", "sum(DISTINCT {})",
                            "min({})",   "size(collect({}))"}
                    : Texts{"min({})", "max({})"};
    const std::string form =
        type == 'f' && random_.chance(0.3) ? "floor(avg({}) * 1.37)" : pick(forms);
    return type == 'i' && random_.chance(0.3)
               ? "count(*)"
               : fmt::format(fmt::runtime(form), expression(type, 1));
  }

  // Ordered by all its columns, so that a slice has one answer.
  std::string projection(const std::string& types, const Texts& names, bool is_ordered) {
    const bool aggregates = random_.chance(0.35);
    Texts items;
    Texts keys;
    for (const char type : types) {
      const std::string& name = names[items.size()];
      items.push_back(fmt::format("{} AS {}",
                                  aggregates && is_lower(type) && random_.chance(0.6)
                                      ? aggregate(type)
                                      : expression(type, 2),
                                  name));
      keys.push_back(is_upper(type) ? fmt::format("{0}.id, {0}.name", name)
                                    : name + pick({"", " DESC"}));
    }
    const std::string text = (random_.chance(0.2) ? "DISTINCT " : "") + join(items, ", ");
    return is_ordered ? fmt::format("{} ORDER BY {}{}", text, join(keys, ", "),
                                    pick({"", " LIMIT 5", " SKIP 1 LIMIT 9", " SKIP 2"}))
                      : text;
  }

  std::string with() {
    const std::string types =
        (variables_['N'].empty() ? "" : "N") + random_.characters("iiftb", random_.between(1, 2));
    Texts names;
    while (names.size() < types.size()) names.push_back(fmt::format("v{}", ++declared_));
    const std::string text = "WITH " + projection(types, names, random_.chance(0.4));
    variables_.clear();
    for (std::size_t at = 0; at < types.size(); ++at) variables_[types[at]].push_back(names[at]);
    return random_.chance(0.2) ? text + " WHERE " + expression('b', 1) : text;
  }

  std::string branch(const std::string& types, bool is_ordered) {
    variables_.clear();
    Texts clauses{match()};
    for (const char kind : random_.characters("mmwwu", random_.between(0, 2))) {
      clauses.push_back(kind == 'u' ? "UNWIND " + expression('l', 1) : "");
      if (kind == 'u') clauses.back() += " AS " + declare('i');
      if (kind != 'u') clauses.back() = kind == 'm' ? match() : with();
    }
    return join(clauses, " ") + " RETURN " + projection(types, {"a", "b", "c"}, is_ordered);
  }

  bench::Random random_;
  std::map<char, Texts> variables_;
  int declared_ = 0;
};

}  // namespace

GeneratedQuery generate_query(std::uint64_t seed) { return QueryGenerator(seed).query(); }

}  // namespace annals::testing
