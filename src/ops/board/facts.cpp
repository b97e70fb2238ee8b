// `annals fact add` and `annals fact show`
#include <fmt/core.h>

#include <array>

#include "base/text.hpp"
#include "ops/board/arguments.hpp"
#include "ops/board/rows.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/json.hpp"

namespace annals::ops {
namespace {

struct FactAnswer {
  board::Fact fact;

  static constexpr bool stays_whole = true;
};

struct FactAddArguments : RunArguments {
  std::string text;
  std::optional<std::int64_t> task;
  std::optional<std::string> kind;
  std::optional<std::string> confidence;
  std::string evidence;
  std::optional<std::int64_t> line;
  std::optional<std::int64_t> resolves;
};

constexpr auto fact_add_parameters = parameters_of<FactAddArguments>(
    positional<&FactAddArguments::text>(
        "text", "TEXT", "what you found, made or decided, or what is in the way", Use::required),
    option<&FactAddArguments::task>("task", "ID", "the task that it is about"),
    option<&FactAddArguments::kind>("kind", "KIND",
                                    "fact (default), artifact, decision or blocker"),
    option<&FactAddArguments::confidence>("confidence", "LEVEL",
                                          "confirmed, plausible (default) or refuted"),
    option<&FactAddArguments::evidence>("evidence", "PATH", "a file that shows it"),
    option<&FactAddArguments::line>("line", "N", "the line in that file"),
    option<&FactAddArguments::resolves>("resolves", "ID", "the blocker that this decision ends"),
    run_parameter, no_run_parameter);

FactAnswer run_fact_add(Context& context, const FactAddArguments& arguments) {
  using board::FactKind;
  const board::Fact added = context.stores.board().add_fact(
      {.task = row_id(arguments.task),
       .kind = choice_of(arguments.kind, "kind", board::fact_kind_names,
                         arguments.resolves.has_value() ? FactKind::decision : FactKind::fact),
       .confidence = choice_of(arguments.confidence, "confidence", board::confidence_names,
                               board::Confidence::plausible),
       .resolves = row_id(arguments.resolves),
       .line = arguments.line.value_or(0),
       .run = run_of(context, arguments),
       .path = arguments.evidence,
       .text = arguments.text},
      actor_of(context));
  return {.fact = added};
}

struct FactShowArguments {
  std::int64_t id = 0;
};

constexpr auto fact_show_parameters = parameters_of<FactShowArguments>(
    positional<&FactShowArguments::id>("id", "ID", "the fact's number", Use::required));

FactAnswer run_fact_show(Context& context, const FactShowArguments& arguments) {
  return {.fact = context.stores.board().fact(row_id(arguments.id))};
}

Json to_json(const FactAnswer& answer) { return {{"fact", fact_json(answer.fact)}}; }

TextOutput to_text(const FactAnswer& answer, const Style& style) {
  const board::Fact& fact = answer.fact;
  std::vector<std::string> traits = traits_of(fact);
  std::erase(traits, "fact");  // The heading says so already.
  std::string heading = style.name(fmt::format("Fact {}", fact.id));
  if (!traits.empty()) heading += fmt::format(" ({})", join(traits, ", "));
  if (fact.task != 0) heading += fmt::format(" of task {}", fact.task);
  return {.result = fmt::format("{}, by {}\n{}", heading, safe_line(fact.actor),
                                indented(text_with_evidence(fact))),
          .notes = fact.standing != board::Standing::settled
                       ? fmt::format("To resolve it: {}\n", board::how_to_resolve(fact))
                       : ""};
}

constexpr std::array fact_tools{McpTool{
    .name = "fact",
    .description = "Record a fact, artifact, decision or blocker on the board (add, the default), "
                   "or read one (show).",
    .actions = "add show",
    .parameters = "text task kind confidence evidence line resolves id run no-run actor workspace",
    .only_reads = false,
    .position = 110}};

}  // namespace

extern constinit const Operation fact_add_operation{
    .name = "fact add",
    .summary = "Record a fact, an artifact, a decision or a blocker",
    .examples =
        "fact add \"tests pass under load\" --task 42 --evidence bench.txt\nfact add \"the "
        "migration drops a column\" --task 42 --kind blocker\nfact add \"keep the column\" --task "
        "42 --kind decision --resolves 108",
    .frontends = Frontends::all_to_write,
    .handler = handler<run_fact_add, fact_add_parameters>,
    .tools = fact_tools,
};

extern constinit const Operation fact_show_operation{
    .name = "fact show",
    .summary = "Show a fact in full",
    .examples = "fact show 108",
    .frontends = Frontends::all,
    .handler = handler<run_fact_show, fact_show_parameters>,
};

}  // namespace annals::ops
