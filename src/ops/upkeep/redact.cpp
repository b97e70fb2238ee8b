// `annals redact`
#include <fmt/core.h>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "history/redaction.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/json.hpp"
#include "ops/upkeep/reports.hpp"

namespace annals::ops {
namespace {

struct RedactArguments {
  bool dry_run = false;
};

constexpr auto redact_parameters =
    parameters_of<RedactArguments>(dry_run_parameter<&RedactArguments::dry_run>);

struct RedactReport {
  history::RedactionReport changes;
  bool is_dry_run = false;
  std::int64_t board_secrets = 0;

  static constexpr bool is_fenced = false;
};

// The server's board, if one is chosen, and every board on this machine. Returns the number of
// secrets.
std::int64_t redact_boards(Context& context, bool is_dry_run) {
  std::vector<std::string> ignored;  // Reported for the history, or by the board's own commands.
  const auto rules_for = [&](const std::string& workspace) {
    return history::valid_rules_for(context.caller.config(), workspace, ignored);
  };
  std::int64_t secrets = 0;
  if (context.stores.uses_server()) {
    // A workspace's name on the server is no folder, so the rules are those of this clone.
    secrets += context.stores.board_store().redact(
        [&](const std::string& /*name*/) { return rules_for(context.caller.root()); }, is_dry_run);
  }
  const std::string store = context.caller.store_folder();
  if (exists(board::Store::path_in(store)))
    secrets += board::Store(store).redact(rules_for, is_dry_run);
  return secrets;
}

RedactReport run_redact(Context& context, const RedactArguments& arguments) {
  context.importer.catch_up_fully();
  const bool is_dry_run = arguments.dry_run;
  const auto [outdated, faults] = history::check_rules(context.stores.local_history());
  for (const std::string& fault : faults) context.caller.warn(fault);
  RedactReport report{.is_dry_run = is_dry_run, .board_secrets = redact_boards(context, true)};
  if (outdated == 0 && report.board_secrets == 0) return report;
  if (!is_dry_run) {
    context.caller.confirm(fmt::format("Apply the current redaction rules to {}{}, for good?",
                                       counted(outdated, "session"),
                                       report.board_secrets > 0 ? " and the board" : ""));
    report.board_secrets = redact_boards(context, false);
  }
  const File importer = context.importer.lock_for_import();
  report.changes = history::redact_store(context.stores.local_history(), is_dry_run);
  if (!report.changes.is_scrubbed) context.caller.warn(still_being_read);
  return report;
}

Json to_json(const RedactReport& report) {
  return {{"sessions", report.changes.sessions},
          {"events", report.changes.events},
          {"secrets", report.changes.secrets},
          {"board_secrets", report.board_secrets},
          {"dry_run", report.is_dry_run}};
}

TextOutput to_text(const RedactReport& report, const Style& /*style*/) {
  const history::RedactionReport& changes = report.changes;
  if (changes.sessions + report.board_secrets == 0)
    return {"Nothing to do: the current rules have been applied to everything stored.\n"};
  return {fmt::format(
      "{} {} in {}{}; {} checked.\n", report.is_dry_run ? "Would redact" : "Redacted",
      counted(changes.secrets, "secret"), counted(changes.events, "event"),
      report.board_secrets > 0 ? fmt::format(", and {} on the board", report.board_secrets) : "",
      counted(changes.sessions, "session"))};
}

}  // namespace

extern constinit const Operation redact_operation{
    .name = "redact",
    .summary = "Apply newer redaction rules to all that is stored",
    .examples = "redact --dry-run\nredact --yes",
    .handler = handler<run_redact, redact_parameters>,
};

}  // namespace annals::ops
