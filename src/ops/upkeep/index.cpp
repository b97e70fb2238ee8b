// `annals index`
#include <fmt/core.h>

#include "base/text.hpp"
#include "history/index/embedding.hpp"
#include "model/catalogue.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/coverage.hpp"
#include "ops/output/json.hpp"
#include "ops/upkeep/reports.hpp"

namespace annals::ops {
namespace {

struct IndexArguments {
  std::vector<std::string> path;
  bool is_in_background = false;
};

constexpr auto index_parameters = parameters_of<IndexArguments>(
    positional<&IndexArguments::path>(
        "path", "PATH", "logs, or folders of them (default: every agent's own)", Use::any_number),
    flag<&IndexArguments::is_in_background>(
        "background", "make the model's vectors on one core, unless another process is doing so"));

struct IndexReport {
  history::ImportReport imported;
  std::int64_t passages = 0;  // Embedded.

  static constexpr bool is_fenced = false;
};

// If the model fails, this only warns, as the import itself has succeeded.
std::int64_t embed_if_installed(Context& context, bool is_in_background) try {
  const std::string models = model::models_folder(context.caller.store_folder());
  if (model::state_of_models(models) == model::ModelState::missing) return 0;
  const auto& show = context.caller.client().show_embedding;
  const std::int64_t passages = history::embed_what_is_due(
      context.stores.history(),
      {.is_in_background = is_in_background, .stop = context.caller.stop(), .on_progress = show});
  if (show) show(0, 0);
  return passages;
} catch (const Error& error) {
  context.caller.warn(
      fmt::format("{}, so the embedding is not finished; {}", error.what(), error.hint()));
  return 0;
}

IndexReport run_index(Context& context, const IndexArguments& arguments) {
  context.stores.history().db().require_writable();
  std::vector<std::string> paths = arguments.path;
  for (std::string& path : paths) path = context.caller.expand_home(path);
  return {.imported = context.importer.import(std::move(paths), context.caller.stop()),
          .passages = embed_if_installed(context, arguments.is_in_background)};
}

Json to_json(const IndexReport& index) {
  const history::ImportReport& report = index.imported;
  return with_coverage({{"files", report.files},
                        {"sessions", report.sessions},
                        {"events", report.events},
                        {"skipped_lines", report.skipped_lines},
                        {"bytes", report.bytes},
                        {"embedded", index.passages},
                        {"problems", problems_in(report.notes)},
                        {"unreadable", report.failures}},
                       {.logs_left = report.files_left});
}

TextOutput to_text(const IndexReport& index, const Style& style) {
  const history::ImportReport& report = index.imported;
  TextOutput output{.notes = coverage_notes({.logs_left = report.files_left})};
  const std::string embedded =
      index.passages > 0 ? fmt::format("Embedded {}.\n", counted(index.passages, "passage")) : "";
  if (report.files == 0 && report.events == 0) {
    if (!embedded.empty()) return {embedded, output.notes};
    output.result = "Nothing new.\n";
    output.notes += fmt::format("{} doctor shows where logs are looked for.\n", style.program);
    return output;
  }
  output.result = fmt::format(
      "Read {} ({}): {}, {}{}.\n", counted(report.files, "log"), byte_size(report.bytes),
      counted(report.sessions, "new session"), counted(report.events, "new event"),
      report.skipped_lines > 0 ? ", " + counted(report.skipped_lines, "line") + " skipped" : "");
  output.result += embedded;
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
