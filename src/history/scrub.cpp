#include "history/scrub.hpp"

#include "history/index/word_index.hpp"

namespace annals::history {
namespace {

// The values of the setting "scrub".
constexpr std::uint64_t scrub_done = 0;
constexpr std::uint64_t needs_rewriting = 1;
constexpr std::uint64_t needs_checkpoint = 2;

void set_scrub_stage(Store& store, std::uint64_t stage) {
  db::Transaction transaction = store.db().write();
  store.set("scrub", stage);
  transaction.commit();
}

// The folders stay, because running hooks are writing into them.
void remove_files_below(const std::string& folder) {
  list_folder(folder, [&](const FolderEntry& entry) {
    const std::string path = folder + "/" + std::string(entry.name);
    if (entry.is_folder && !entry.is_link) {
      remove_files_below(path);
    } else {
      remove_tree(path);
    }
  });
}

}  // namespace

void mark_for_scrub(Store& store) {
  rebuild_word_index(store);
  store.set("scrub", needs_rewriting);
}

bool scrub_is_due(Store& store) { return store.setting("scrub") != scrub_done; }

bool finish_scrub(Store& store, std::int64_t patience_ms) {
  if (!scrub_is_due(store)) return true;
  if (store.setting("scrub") == needs_rewriting) {
    remove_files_below(store.folder() + "/cache");
    store.db().vacuum();
    set_scrub_stage(store, needs_checkpoint);
  }
  if (!store.db().empty_wal(patience_ms)) return false;
  set_scrub_stage(store, scrub_done);
  return true;
}

}  // namespace annals::history
