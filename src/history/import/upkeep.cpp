#include "history/import/upkeep.hpp"

#include "history/forget.hpp"
#include "history/import/conclusions.hpp"
#include "history/import/exclusions.hpp"
#include "history/index/word_index.hpp"
#include "history/redaction.hpp"
#include "history/scrub.hpp"
#include "history/store/transcript.hpp"

namespace annals::history {
namespace {

// Clocks that are only a little apart are believed.
constexpr std::int64_t clock_slack_ms = 10 * minute_ms;

// An older release that opens the store must not lower it again.
bool has_older_builtin_rules(Store& store) {
  return store.setting("builtin_rules") < redact::builtin_rules_version;
}

bool clock_has_caught_up(Store& store) {
  return store.db().integer("SELECT 1 FROM future_times WHERE earliest <= ?",
                            now() + clock_slack_ms) != 0;
}

// A session ends with its last event that is not from the future. It is looked at again when the
// clock reaches the first of the others.
void discount_future_times(Store& store) {
  db::Database& db = store.db();
  const Time latest = now() + clock_slack_ms;
  for (const SessionId id : db.integers("SELECT id FROM sessions WHERE ended > ?1 UNION "
                                        "SELECT session FROM future_times WHERE earliest <= ?1",
                                        latest)) {
    Session session = load_session(store, id);
    session.ended = 0;
    std::optional<Time> first_future;
    for_each_entry(store, session, [&](std::int64_t /*seq*/, const Entry& entry) {
      const Time time = entry.event.time;
      if (time <= latest) session.ended = std::max(session.ended, time);
      if (time > latest) first_future = std::min(first_future.value_or(time), time);
      return true;
    });
    save_session(store, session);
    db.execute("DELETE FROM future_times WHERE session = ?", id);
    if (first_future) db.execute("INSERT INTO future_times VALUES (?, ?)", id, *first_future);
  }
}

}  // namespace

bool upkeep_is_due(Store& store) {
  return scrub_is_due(store) || !word_index_is_current(store) || exclusions_have_changed(store) ||
         has_older_builtin_rules(store) || redaction_is_queued(store) ||
         clock_has_caught_up(store) || conclusions_are_outdated(store);
}

void begin_upkeep(Store& store) {
  const bool is_upgrade = has_older_builtin_rules(store);
  if (word_index_is_current(store) && !exclusions_have_changed(store) && !is_upgrade) return;
  db::Transaction transaction = store.db().write();
  if (!word_index_is_current(store)) rebuild_word_index(store);
  reconsider_exclusions(store);
  // In a new store there is nothing to conclude again.
  if (store.db().integer("SELECT 1 FROM sessions LIMIT 1") == 0)
    store.set("conclusions", conclusions_version);
  if (is_upgrade) {
    identify_workspaces(store);
    store.db().execute("INSERT OR IGNORE INTO redaction_queue SELECT id, FALSE FROM sessions");
    store.set("builtin_rules", redact::builtin_rules_version);
  }
  transaction.commit();
}

void finish_upkeep(Store& store, const Stop& stop) {
  db::Transaction transaction = store.db().write();
  remove_sessions_excluded_late(store);
  discount_future_times(store);
  transaction.commit();
  redact_queued(store, stop);
  conclude_again(store, stop);
  if (!stop.requested()) finish_scrub(store, 0);
}

}  // namespace annals::history
