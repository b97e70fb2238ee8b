#include "history/scrub.hpp"

#include "history/word_index.hpp"

namespace annals::history {

void mark_for_scrub(Store& store) {
  rebuild_word_index(store);
  store.set("scrub", 1);
}

bool upkeep_is_due(Store& store) {
  return store.setting("scrub") != 0 || !word_index_is_current(store);
}

void finish_upkeep(Store& store) {
  if (!word_index_is_current(store)) {
    db::Transaction transaction = store.db().write();
    rebuild_word_index(store);
    transaction.commit();
  }
  if (store.setting("scrub") == 0) return;
  remove_tree(store.folder() + "/cache");
  store.db().scrub();
  db::Transaction transaction = store.db().write();
  store.set("scrub", 0);
  transaction.commit();
}

}  // namespace annals::history
