// `annals salvage`
#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "db/copy.hpp"
#include "db/recovery.hpp"
#include "graph/storage/backend.hpp"
#include "history/salvage.hpp"
#include "ops/context/store_layout.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/json.hpp"
#include "ops/upkeep/new_store.hpp"
#include "ops/upkeep/reports.hpp"

namespace annals::ops {
namespace {

struct Salvage {
  std::string folder;
  std::string store;  // That was read.
  std::int64_t sessions = 0;
  std::vector<history::Loss> lost_sessions;
  std::vector<std::string> other_losses;  // Whatever is not a session.

  static constexpr bool stays_whole = true;
};

void salvage_history(Context& context, const std::string& draft, Salvage& salvage) {
  history::Salvaged salvaged =
      history::salvage_history(salvage.store, draft, context.caller.config());
  salvage.lost_sessions = std::move(salvaged.sessions);
  std::ranges::move(salvaged.other_losses, std::back_inserter(salvage.other_losses));
  history::Store store(draft, context.caller.config());
  // Logs that are still there give back what was lost of them.
  std::ignore =
      history::import_logs(store, context.caller.environment(), {.stop = context.caller.stop()});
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

Salvage run_salvage(Context& context, const NewStoreArguments& arguments) {
  Salvage salvage{.folder = unused_folder(context, arguments),
                  .store = context.caller.store_folder()};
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

Json to_json(const Salvage& salvage) {
  return {{"folder", salvage.folder},
          {"sessions", salvage.sessions},
          {"lost_sessions", json_array(salvage.lost_sessions, loss_json)},
          {"other_losses", salvage.other_losses}};
}

TextOutput to_text(const Salvage& salvage, const Style& style) {
  const std::string store = shell_quoted(salvage.store);
  return {.result = safe(fmt::format("Saved {} to {}\n", counted(salvage.sessions, "session"),
                                     salvage.folder)) +
                    lost_sessions(salvage.lost_sessions, style) +
                    listed("Also lost", salvage.other_losses, style),
          .notes = fmt::format("To use it, close your agents, and then:\n  mv {} {}\n  mv {} {}\n",
                               store, shell_quoted(salvage.store + ".damaged"),
                               shell_quoted(salvage.folder), store)};
}

}  // namespace

extern constinit const Operation salvage_operation{
    .name = "salvage",
    .summary = "Save all that is readable of a damaged store into a new one",
    .examples = "salvage ~/annals-salvaged",
    .is_local = true,
    .handler = handler<run_salvage, new_store_parameters>,
};

}  // namespace annals::ops
