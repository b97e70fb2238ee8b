// `annals guard`
#include <fmt/core.h>

#include "base/local_time.hpp"
#include "base/text.hpp"
#include "guard/replay.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/coverage.hpp"
#include "ops/output/json.hpp"
#include "ops/sessions/session_view.hpp"

namespace annals::ops {
namespace {

struct GuardArguments {
  std::string session;
};

constexpr auto guard_parameters =
    parameters_of<GuardArguments>(positional<&GuardArguments::session>(
        "session", "SESSION", "its id, any unique prefix, or \"last\"", Use::required));

struct GuardReport {
  SessionView session;
  std::vector<guard::Occasion> occasions;
  Coverage coverage;
};

GuardReport run_guard(Context& context, const GuardArguments& arguments) {
  context.importer.catch_up();
  history::Store& store = context.stores.history();
  const db::Transaction snapshot = store.db().snapshot();
  const history::Session session = session_named(context, arguments.session);
  return {.session = view_of(context, session),
          .occasions = guard::replay(store, session,
                                     guard::limits_for(context.caller.config().hooks.sensitivity)),
          .coverage = coverage_of(context, false)};
}

Json to_json(const GuardReport& report) {
  Json findings = Json::array();
  for (const auto& [finding, seq, time, call] : report.occasions) {
    findings.push_back({{"kind", name_of(finding.loop)},
                        {"seq", seq},
                        {"time", time_json(time)},
                        {"times", finding.times},
                        {"tools", finding.tools},
                        {"call", or_null(stored(call))},
                        {"message", finding.description()}});
  }
  return {{"session", report.session.session.info.id},
          {"findings", findings},
          {"complete", report.coverage.is_complete()}};
}

TextOutput to_text(const GuardReport& report, const Style& style) {
  TextOutput output{.notes = coverage_notes(report.coverage)};
  for (const guard::Occasion& occasion : report.occasions) {
    output.result +=
        fmt::format("{}  {}  {}: {}\n", style.name(fmt::format("#{}", occasion.seq)),
                    style.dim(short_time(occasion.time)), style.bad(name_of(occasion.finding.loop)),
                    occasion.finding.description());
    if (!occasion.call.empty()) output.result += "  " + safe_line(occasion.call) + "\n";
  }
  if (report.occasions.empty())
    return {.result = "The guard would have said nothing.\n", .notes = output.notes};
  output.notes += read_one_note(report.session, report.occasions.front().seq, style);
  return output;
}

}  // namespace

extern constinit const Operation guard_operation{
    .name = "guard",
    .summary = "Replay a session, and list the loops that the guard would have found",
    .examples = "guard 89a489d2",
    .frontends = Frontends::all,
    .is_local = true,
    .handler = handler<run_guard, guard_parameters>,
};

}  // namespace annals::ops
