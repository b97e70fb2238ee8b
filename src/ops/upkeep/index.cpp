// `annals index`
#include <fmt/core.h>

#include "base/text.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/coverage.hpp"
#include "ops/output/json.hpp"
#include "ops/upkeep/reports.hpp"

namespace annals::ops {
namespace {

struct IndexArguments {
  std::vector<std::string> path;
};

constexpr auto index_parameters = parameters_of<IndexArguments>(positional<&IndexArguments::path>(
    "path", "PATH", "logs, or folders of them (default: every agent's own)", Use::any_number));

struct IndexReport {
  history::ImportReport imported;

  static constexpr bool is_fenced = false;
};

IndexReport run_index(Context& context, const IndexArguments& arguments) {
  context.stores.history().db().require_writable();
  std::vector<std::string> paths = arguments.path;
  for (std::string& path : paths) path = context.caller.expand_home(path);
  return {.imported = context.importer.import(std::move(paths), context.caller.stop())};
}

Json to_json(const IndexReport& index) {
  const history::ImportReport& report = index.imported;
  return with_coverage({{"files", report.files},
                        {"sessions", report.sessions},
                        {"events", report.events},
                        {"skipped_lines", report.skipped_lines},
                        {"bytes", report.bytes},
                        {"problems", problems_in(report.notes)},
                        {"unreadable", report.failures}},
                       {.logs_left = report.files_left});
}

TextOutput to_text(const IndexReport& index, const Style& style) {
  const history::ImportReport& report = index.imported;
  TextOutput output{.notes = coverage_notes({.logs_left = report.files_left})};
  if (report.files == 0 && report.events == 0) {
    output.result = "Nothing new.\n";
    output.notes += fmt::format("{} doctor shows where logs are looked for.\n", style.program);
    return output;
  }
  output.result = fmt::format(
      "Read {} ({}): {}, {}{}.\n", counted(report.files, "log"), byte_size(report.bytes),
      counted(report.sessions, "new session"), counted(report.events, "new event"),
      report.skipped_lines > 0 ? ", " + counted(report.skipped_lines, "line") + " skipped" : "");
  return output;
}

}  // namespace

extern constinit const Operation index_operation{
    .name = "index",
    .summary = "Import new logs now; other commands also do this first",
    .examples = "index\nindex ~/backups/old-laptop/.claude",
    .is_local = true,
    .handler = handler<run_index, index_parameters>,
};

}  // namespace annals::ops
