// A plan in words, for --explain.
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "graph/plan/plan.hpp"

namespace annals::graph {
namespace {

std::string element_text(const Element& element, const Schema& schema) {
  const bool is_any = element.members == schema.all(element.kind);
  const std::string inside =
      element.name + (is_any ? "" : ":" + schema.names_of(element.kind, element.members));
  return element.kind == Kind::node ? "(" + inside + ")"
                                    : "[" + inside + (element.is_path ? "*]" : "]");
}

std::string hop_text(const Hop& hop, const Schema& schema) {
  constexpr std::array methods{"check",
                               "seek",
                               "scan",
                               "expand",
                               "follow every trail",
                               "search breadth first",
                               "find all shortest paths"};
  std::string text = methods.at(static_cast<std::size_t>(hop.method));
  if (hop.method >= Hop::Method::expand)
    text += fmt::format(" from {} over {} to", element_text(hop.from, schema),
                        element_text(hop.edge, schema));
  text += " " + element_text(hop.to, schema);
  if (!hop.property.empty()) text += " by " + hop.property;
  if (!hop.filters.empty()) text += ", and test " + counted(std::ssize(hop.filters), "condition");
  return fmt::format("{}: about {}", text,
                     counted(std::llround(std::clamp(hop.rows, 1.0, 1e15)), "row"));
}

void describe_match(const Match& match, const Schema& schema, const std::string& indent,
                    std::string& text) {
  for (const Hop& hop : match.plan->hops) {
    if (hop.method != Hop::Method::known || !hop.filters.empty())
      text += indent + hop_text(hop, schema) + "\n";
  }
}

}  // namespace

std::string describe_plan(const BoundQuery& query, const Schema& schema) {
  constexpr std::array actions{"match", "filter", "unwind",         "compute",
                               "group", "sort",   "skip and limit", "write"};
  std::string text;
  for (const Branch& branch : query.branches) {
    if (!text.empty()) text += "union\n";
    std::optional<Step::Action> last;
    for (const Step& step : branch.steps) {
      if (std::exchange(last, step.action) != step.action || step.action != Step::Action::compute)
        text += fmt::format("{}{}\n", step.clause.match.is_optional ? "optional " : "",
                            actions.at(static_cast<std::size_t>(step.action)));
      if (step.clause.match.plan) describe_match(step.clause.match, schema, "  ", text);
      for_each_expression(step, [&](const Expression& expression) {
        for_each_part(expression, [&](const Expression& part) {
          if (!part.match) return;
          text += "  for each row, a subquery\n";
          describe_match(*part.match, schema, "    ", text);
        });
      });
    }
  }
  return text;
}

}  // namespace annals::graph
