#include "ops/context/importer.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/os/process.hpp"
#include "base/text.hpp"
#include "history/import/sources.hpp"
#include "history/index/embedding.hpp"
#include "ops/context/caller.hpp"
#include "ops/core/common_arguments.hpp"
#include "ops/core/parameter.hpp"

namespace annals::ops {
namespace {

// For a caller that shows no progress and gave no timeout.
constexpr std::int64_t default_catch_up_ms = 8000;
// The page must stay usable while another process imports.
constexpr std::int64_t page_wait_ms = 300;
constexpr std::int64_t newest_logs_ms = 500;

void warn_of_problems(const history::ImportReport& report, const Caller& caller) {
  for (const std::string& failure : report.failures) caller.warn(failure);
  for (const history::LogNotes& log : report.notes) {
    for (const hosts::Problem& problem : log.problems) {
      caller.warn(fmt::format("{}: {}{}", log.place_of(problem), problem.reason,
                              problem.skipped ? "; skipped" : ""));
    }
    if (log.skipped_lines > std::ssize(log.problems)) {
      caller.warn(
          fmt::format("{}: {} skipped in all", log.path, counted(log.skipped_lines, "line")));
    }
  }
}

}  // namespace

Stop Importer::catch_up_deadline() {
  Stop stop = caller_->stop();
  if (const std::optional<Duration>& timeout = caller_->options().timeout) {
    stop = stop.within((timeout->ms + 1) / 2);  // The other half is for the answer.
  } else if (!caller_->client().show_progress) {
    stop = stop.within(default_catch_up_ms);
  }
  if (caller_->client().is_page && stores_->local_history().db().is_writable() &&
      !history::Store::is_idle(caller_->store_folder()))
    stop = stop.within(page_wait_ms);
  return stop;
}

history::ImportReport Importer::catch_up() {
  if (stores_->uses_server()) return {};
  const CommonArguments& options = caller_->options();
  // The demo's recordings are in no host's folder, so they must be named once.
  if (options.demo && history::named_paths(stores_->local_history()).empty())
    import({caller_->environment().expand_home("~/recordings")}, caller_->stop());
  const Stop stop = catch_up_deadline();
  history::ImportReport report = import_if_possible(stop);

  const bool ran_out_of_time =
      (logs_left_ > 0 || report.has_upkeep_left) && stop.reason() == StopReason::deadline;
  const bool is_unfinished = (ran_out_of_time || report.has_repairs_left) && !report.was_locked_out;
  const bool wants_no_import = options.timeout && options.timeout->ms == 0;
  const bool is_own_store = !options.demo && !stores_->is_history_salvaged();
  if (is_unfinished && !wants_no_import && is_own_store &&
      stores_->local_history().db().is_writable())
    import_detached();
  return report;
}

void Importer::import_log(const std::string& path, const Stop& stop) {
  logs_left_ = history::import_logs(stores_->local_history(), caller_->environment(),
                                    {.paths = {path},
                                     .stop = stop,
                                     .leaves_long_repairs = true,
                                     .keeps_up_with_paths = false})
                   .files_left;
}

void Importer::import_newest() {
  import({}, caller_->stop().within(newest_logs_ms), Repairs::only_short);
}

void Importer::catch_up_fully() {
  stores_->local_history().db().require_writable();
  import({}, caller_->stop());
  if (logs_left_ > 0 || caller_->stop().requested()) {
    throw Error(ErrorCode::busy, "stopped before all logs were imported; nothing else was changed");
  }
}

history::ImportReport Importer::import(std::vector<std::string> paths, const Stop& stop,
                                       Repairs repairs) {
  history::ImportRequest request{.paths = std::move(paths),
                                 .caller = stores_->workspace(),
                                 .stop = stop,
                                 .leaves_long_repairs = repairs == Repairs::only_short,
                                 .on_progress = caller_->client().show_progress};
  // Only to report a fault in the file to the person who can mend it.
  if (const std::string& root = request.caller.workspace.path; !root.empty()) {
    std::ignore = load_workspace_rules(root);
  }
  history::ImportReport report =
      history::import_logs(stores_->local_history(), caller_->environment(), request);
  if (caller_->client().show_progress) caller_->client().show_progress(0, 0);
  logs_left_ = report.files_left;
  if (report.repository_has_changed) stores_->show_repository_to_board();
  // The logs are those of every project.
  if (!caller_->client().is_confined) warn_of_problems(report, *caller_);
  return report;
}

history::ImportReport Importer::import_if_possible(const Stop& stop) try {
  history::ImportReport report = import({}, stop, Repairs::only_short);
  if (logs_left_ > 0 && !stores_->local_history().db().is_writable())
    caller_->warn("the store cannot be written here, so the newest logs are not in this answer");
  return report;
} catch (const Error& error) {
  if (error.code() != ErrorCode::io) throw;
  if (caller_->client().show_progress) caller_->client().show_progress(0, 0);
  caller_->warn(fmt::format("{}; the newest logs are not in this answer", error.what()));
  logs_left_ = history::count_changed_logs(stores_->local_history(), caller_->environment(),
                                           stores_->workspace());
  return {.files_left = logs_left_};
}

void Importer::import_detached() {
  try {
    if (!history::Store::is_idle(caller_->store_folder())) return;
    const Process importer({.words = {"nice", path_of_this_program(), "index", "--background",
                                      "--store", caller_->store_folder()},
                            .environment = caller_->environment()});
  } catch (const Error& error) {
    caller_->warn(fmt::format("{}; run annals index to import the rest", error.what()));
  }
}

void Importer::embed_detached() {
  const bool can_write =
      !stores_->is_history_salvaged() && stores_->local_history().db().is_writable();
  if (!can_write || caller_->options().demo) return;
  const bool is_idle =
      history::lock_for_embedding(caller_->store_folder(), Stop().within(0)).has_value();
  if (is_idle) import_detached();
}

File Importer::lock_for_import() {
  std::optional<File> lock = stores_->local_history().lock_for_import(caller_->stop());
  if (!lock)
    throw Error(ErrorCode::busy, "an import is still running; nothing was changed", "try again");
  return std::move(*lock);
}

}  // namespace annals::ops
