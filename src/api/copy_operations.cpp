// Copies of the whole store.
#include <fmt/core.h>

#include <array>

#include "api/operation_rows.hpp"
#include "api/store_layout.hpp"
#include "base/text.hpp"
#include "db/copy.hpp"
#include "db/recovery.hpp"
#include "graph/storage/backend.hpp"
#include "history/store/health.hpp"

namespace annals::api {
namespace {

constexpr std::array backup_parameters{
    Parameter{"folder", Type::text, "DIR", "a new or empty folder", Use::required}};

std::string unused_folder(Context& context, const Arguments& arguments) {
  if (arguments.text("folder").empty()) throw Error(ErrorCode::usage, "DIR is empty");
  std::string folder =
      real_path(context.caller().environment.expand_home(arguments.text("folder")));
  bool is_used = false;
  list_folder(folder, [&](const FolderEntry& /*entry*/) { is_used = true; });
  if (is_used)
    throw Error(ErrorCode::refused, folder + " is not empty",
                "give each copy a new folder, such as one named by the date");
  return folder;
}

// Its name keeps what a killed command leaves from being taken for a whole store.
void fill_through_draft(const std::string& folder,
                        const std::function<void(const std::string& draft)>& fill) {
  const std::string draft = folder + "/unfinished";
  make_private_folder(folder);
  make_private_folder(draft);
  try {
    fill(draft);
  } catch (const Error&) {
    remove_tree(draft);
    throw;
  }
  std::vector<std::string> names;
  list_folder(draft, [&](const FolderEntry& entry) { names.emplace_back(entry.name); });
  for (const std::string& name : names)
    rename_path(fmt::format("{}/{}", draft, name), fmt::format("{}/{}", folder, name));
  remove_tree(draft);
  sync_folder(folder);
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
  Backup backup{unused_folder(context, arguments)};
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
  fill_through_draft(backup.folder, [&](const std::string& draft) {
    copy_store(context.store_folder(), draft, backup, context.stop());
  });
  return backup;
}

void salvage_history(Context& context, const std::string& draft, Salvage& salvage) {
  history::Salvaged salvaged = history::salvage_history(salvage.store, draft, context.config());
  salvage.lost_sessions = std::move(salvaged.sessions);
  std::ranges::move(salvaged.other_losses, std::back_inserter(salvage.other_losses));
  history::Store store(draft, context.config());
  // Logs that are still there give back what was lost of them.
  std::ignore = history::import_logs(store, context.environment(), {.stop = context.stop()});
  history::drop_restored(store, salvage.lost_sessions);
  salvage.sessions = std::ssize(history::select_sessions(store, {history::Scope::everything()}));
  std::ignore = store.db().empty_wal(db::usual_patience_ms);
}

// The board, or a graph.
void salvage_database(const std::string& name, const std::string& draft, Salvage& salvage) {
  const std::string from = fmt::format("{}/{}", salvage.store, name);
  const std::string to = fmt::format("{}/{}", draft, name);
  make_private_folder(std::string(parent_folder(to)));
  const bool is_board = from == board::Store::path_in(salvage.store);
  try {
    const db::Schema schema = is_board ? board::Store::schema() : graph::file_schema();
    const std::string loss = db::copy_or_recover_database(from, to, schema).describe();
    if (!loss.empty()) salvage.other_losses.push_back(fmt::format("{}: {}", name, loss));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::damaged) throw;
    remove_tree(to);
    salvage.other_losses.push_back(fmt::format("all of {}: {}", name, error.what()));
  }
}

Result run_salvage(Context& context, const Arguments& arguments) {
  Salvage salvage{.folder = unused_folder(context, arguments), .store = context.store_folder()};
  const std::vector<std::string> names = databases_in(salvage.store);
  if (names.empty()) throw Error(ErrorCode::not_found, salvage.store + " holds no store");
  if (is_within(salvage.folder, salvage.store))
    throw Error(ErrorCode::refused, salvage.folder + " is inside the store",
                "choose a folder beside it");
  fill_through_draft(salvage.folder, [&](const std::string& draft) {
    for (const std::string& name : names) {
      if (fmt::format("{}/{}", salvage.store, name) == history::Store::path_in(salvage.store)) {
        salvage_history(context, draft, salvage);
      } else {
        salvage_database(name, draft, salvage);
      }
    }
  });
  return salvage;
}

}  // namespace

constinit const Operation backup_operation{
    .name = "backup",
    .summary = "Copy the history, the boards and your graphs, also while others write",
    .examples = "backup ~/backups/annals-2026-03-14",
    .parameters = backup_parameters,
    .is_local = true,
    .run = run_backup};

constinit const Operation salvage_operation{
    .name = "salvage",
    .summary = "Save all that is readable of a damaged store into a new one",
    .examples = "salvage ~/annals-salvaged",
    .parameters = backup_parameters,
    .is_local = true,
    .run = run_salvage};

}  // namespace annals::api
