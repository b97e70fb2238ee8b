// `annals backup`
#include <fmt/core.h>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "db/copy.hpp"
#include "history/store/health.hpp"
#include "ops/context/store_layout.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/coverage.hpp"
#include "ops/output/json.hpp"
#include "ops/upkeep/new_store.hpp"

namespace annals::ops {
namespace {

struct Backup {
  std::string folder;
  std::vector<std::string> files;  // Below it.
  std::int64_t bytes = 0;
  Coverage coverage;

  static constexpr bool is_fenced = false;
};

void copy_store(const std::string& store, const std::string& draft, Backup& backup,
                const Stop& stop) {
  for (const std::string& name : backup.files) {
    if (stop.requested())
      throw Error(ErrorCode::busy, "the backup was stopped before its end, and nothing was kept");
    const std::string copy = fmt::format("{}/{}", draft, name);
    const std::string parent(parent_folder(copy));
    make_private_folder(parent);
    db::copy_database(fmt::format("{}/{}", store, name), copy);
    // Copied back, it replaces the store's own log, which SQLite would replay on the wrong pages.
    File::open_to_write(copy + "-wal").sync();
    sync_folder(parent);
    backup.bytes += size_of_file(copy);
  }
}

Backup run_backup(Context& context, const NewStoreArguments& arguments) {
  Backup backup{.folder = unused_folder(context, arguments)};
  try {
    history::verify_contents(context.stores.local_history());
    context.importer.import({}, context.caller.stop());
  } catch (const Error& error) {
    // A full or failing disk is a reason for a backup.
    if (error.code() != ErrorCode::io) throw;
    context.caller.warn(fmt::format("{}; the newest logs are not in this backup", error.what()));
  }
  // The demo's board is made when it is first opened.
  if (context.caller.options().demo) std::ignore = context.stores.board_store();
  backup.coverage = coverage_of(context, false);
  backup.files = databases_in(context.caller.store_folder());
  fill_through_draft(backup.folder, [&](const std::string& draft) {
    copy_store(context.caller.store_folder(), draft, backup, context.caller.stop());
  });
  return backup;
}

Json to_json(const Backup& backup) {
  return {{"folder", backup.folder},
          {"files", backup.files},
          {"bytes", backup.bytes},
          {"logs_left", backup.coverage.logs_left}};
}

TextOutput to_text(const Backup& backup, const Style& /*style*/) {
  return {.result = safe(fmt::format("Copied {} ({}) to {}\n", join(backup.files, ", "),
                                     byte_size(backup.bytes), backup.folder)),
          .notes = coverage_notes(backup.coverage) +
                   "To restore it, put a copy of that folder in the store's place.\n"};
}

}  // namespace

extern constinit const Operation backup_operation{
    .name = "backup",
    .summary = "Copy the history, the boards and your graphs, also while others write",
    .examples = "backup ~/backups/annals-2026-03-14",
    .is_local = true,
    .handler = handler<run_backup, new_store_parameters>,
};

}  // namespace annals::ops
