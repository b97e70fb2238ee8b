#include <fmt/core.h>

#include <array>

#include "api/operation_rows.hpp"
#include "api/store_layout.hpp"
#include "db/copy.hpp"
#include "history/health.hpp"

namespace annals::api {
namespace {

constexpr std::array backup_parameters{
    Parameter{"folder", Type::text, "DIR", "a new or empty folder", Use::required}};

void require_unused(const std::string& folder) {
  bool is_used = false;
  list_folder(folder, [&](const FolderEntry& /*entry*/) { is_used = true; });
  if (is_used)
    throw Error(ErrorCode::refused, folder + " is not empty",
                "give each backup a new folder, such as one named by the date");
}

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
    backup.bytes += File::open_to_read(copy).stamp().size;
  }
}

Result run_backup(Context& context, const Arguments& arguments) {
  if (arguments.text("folder").empty()) throw Error(ErrorCode::usage, "DIR is empty");
  Backup backup{real_path(context.caller().environment.expand_home(arguments.text("folder")))};
  require_unused(backup.folder);
  try {
    history::verify_contents(context.local_store());
    context.import({}, context.stop());
  } catch (const Error& error) {
    // A full or failing disk is a reason for a backup.
    if (error.code() != ErrorCode::io) throw;
    context.caller().warn(fmt::format("{}; the newest logs are not in this backup", error.what()));
  }
  if (arguments.has("demo")) std::ignore = context.board_store();
  backup.coverage = coverage_of(context, false);
  backup.files = databases_in(context.store_folder());

  // Its name keeps what a killed backup leaves from being taken for a whole one.
  const std::string draft = backup.folder + "/unfinished";
  make_private_folder(backup.folder);
  make_private_folder(draft);
  try {
    copy_store(context.store_folder(), draft, backup, context.stop());
  } catch (const Error&) {
    remove_tree(draft);
    throw;
  }
  std::vector<std::string> names;
  list_folder(draft, [&](const FolderEntry& entry) { names.emplace_back(entry.name); });
  for (const std::string& name : names)
    rename_path(fmt::format("{}/{}", draft, name), fmt::format("{}/{}", backup.folder, name));
  remove_tree(draft);
  sync_folder(backup.folder);
  return backup;
}

}  // namespace

constinit const Operation backup_operation{
    .name = "backup",
    .summary = "Copy the history, the boards and your graphs, also while others write",
    .examples = "backup ~/backups/annals-2026-03-14",
    .parameters = backup_parameters,
    .is_local = true,
    .run = run_backup};

}  // namespace annals::api
