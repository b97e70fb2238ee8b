// `annals profile gate`
#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/json.hpp"
#include "ops/profile/report.hpp"
#include "ops/profile/runs.hpp"
#include "profile/comparison.hpp"

namespace annals::ops {
namespace {

struct GateArguments {
  std::vector<std::string> run;
  std::optional<std::int64_t> min_completed;
  std::optional<std::int64_t> of;
};

constexpr auto gate_parameters = parameters_of<GateArguments>(
    positional<&GateArguments::run>("run", "RUN", "a session's id, or a log", Use::one_or_more),
    option<&GateArguments::min_completed>("min-completed", "N",
                                          "runs that must have completed (default: all)"),
    option<&GateArguments::of>("of", "N",
                               "how many runs are expected (default: as many as are named)"));

struct GateAnswer {
  profile::Gate gate;

  static constexpr bool is_fenced = false;
  [[nodiscard]] int exit_status() const { return gate.has_passed() ? 0 : 1; }
};

GateAnswer run_gate(Context& context, const GateArguments& arguments) {
  const std::int64_t given = std::ssize(arguments.run);
  const std::int64_t expected = arguments.of.value_or(given);
  const std::int64_t needed = arguments.min_completed.value_or(expected);
  if (given > expected)
    throw Error(ErrorCode::usage,
                fmt::format("{} are named, but --of says {}", counted(given, "run"), expected));
  return {.gate = profile::gate(profiles_of(context, arguments.run), needed, expected)};
}

Json to_json(const GateAnswer& answer) {
  const profile::Gate& gate = answer.gate;
  return {{"passed", gate.has_passed()},  {"completed", gate.completed},
          {"min_completed", gate.needed}, {"of", gate.expected},
          {"missing", gate.missing},      {"without_ending", gate.unended},
          {"failures", gate.failures}};
}

TextOutput to_text(const GateAnswer& answer, const Style& style) {
  const profile::Gate& gate = answer.gate;
  Report report(style, false);
  report.heading(fmt::format("{}: {} of {} completed; the minimum is {}.",
                             gate.has_passed() ? "Passed" : "Failed", gate.completed,
                             counted(gate.expected, "run"), gate.needed));
  for (const auto& [name, runs] : gate.failures)
    report.item(fmt::format("{}: {}", name, join(runs, ", ")));
  if (!gate.unended.empty())
    report.item("still running, or the log stops early: " + join(gate.unended, ", "));
  if (gate.missing > 0) report.item("missing: " + counted(gate.missing, "run"));
  return report.output();
}

}  // namespace

extern constinit const Operation profile_gate_operation{
    .name = "profile gate",
    .summary = "Fail unless enough runs completed",
    .examples = "profile gate .anvil/runs/* --min-completed 3 --of 5",
    .frontends = Frontends::all,
    .handler = handler<run_gate, gate_parameters>,
};

}  // namespace annals::ops
