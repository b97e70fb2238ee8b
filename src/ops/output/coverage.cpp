#include "ops/output/coverage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "history/salvage.hpp"
#include "ops/context/context.hpp"
#include "ops/output/json.hpp"

namespace annals::ops {
namespace {

constexpr std::int64_t look_elsewhere_ms = 200;

bool may_be_elsewhere(Context& context, const std::function<bool(const Stop&)>& finds_elsewhere) {
  if (history::select_sessions(context.stores.history(), {.scope = context.stores.scope()}).empty())
    return true;
  if (!finds_elsewhere) return false;
  // A connection to a server sees only its own workspace.
  if (context.stores.uses_server()) return true;
  const Stop stop = context.caller.stop().within(look_elsewhere_ms);
  return finds_elsewhere(stop) || stop.requested();
}

}  // namespace

Coverage coverage_of(Context& context, bool found_nothing,
                     const std::function<bool(const Stop& stop)>& finds_elsewhere) {
  Coverage coverage{.logs_left = context.importer.logs_left()};
  if (!context.stores.losses().empty()) {
    // The import into the salvaged copy has put back whatever still has a log.
    history::drop_restored(context.stores.history(), context.stores.losses());
    const history::Scope scope = context.stores.scope();
    for (const history::Loss& loss : context.stores.losses()) {
      if (scope.holds(loss.workspace)) coverage.damaged.push_back(loss);
    }
  }
  if (found_nothing && !context.caller.client().is_confined) {
    coverage.other_workspaces =
        history::count_workspaces_outside(context.stores.history(), context.stores.scope());
    const bool is_text = context.caller.client().destination != redact::Destination::program;
    coverage.suggests_other_workspaces =
        is_text && coverage.other_workspaces > 0 && may_be_elsewhere(context, finds_elsewhere);
  }
  return coverage;
}

Json loss_json(const history::Loss& loss) {
  return {{"id", loss.id},
          {"title", stored(loss.title)},
          {"events_lost", loss.events_lost},
          {"whole", loss.is_whole}};
}

Json with_coverage(Json json, const Coverage& coverage) {
  json.emplace("complete", coverage.is_complete());
  json["damaged_sessions"] = json_array(coverage.damaged, loss_json);
  json["logs_left"] = coverage.logs_left;
  if (coverage.other_workspaces) json["other_workspaces"] = *coverage.other_workspaces;
  return json;
}

std::string coverage_notes(const Coverage& coverage) {
  std::string notes;
  if (coverage.logs_left > 0) {
    notes += fmt::format("Incomplete: {} not imported yet.\n",
                         counted(coverage.logs_left, "changed log"));
  }
  if (!coverage.damaged.empty()) {
    constexpr std::size_t most_named = 10;
    std::vector<std::string> ids;
    for (const history::Loss& loss :
         std::span(coverage.damaged).first(std::min(coverage.damaged.size(), most_named)))
      ids.push_back(loss.id);
    notes += fmt::format("Incomplete: skipped the damaged events of {}: {}{}\n",
                         counted(std::ssize(coverage.damaged), "session"), join(ids, ", "),
                         ids.size() < coverage.damaged.size() ? ", …" : "");
  }
  if (coverage.suggests_other_workspaces) {
    notes += fmt::format("There is history in {}; add --all-workspaces to look there too.\n",
                         counted(coverage.other_workspaces.value_or(0), "other workspace"));
  }
  return notes;
}

}  // namespace annals::ops
