#include "history/import/conclusions.hpp"

#include <fmt/core.h>

#include "history/import/open_calls.hpp"
#include "history/redaction.hpp"
#include "history/store/entry_writer.hpp"
#include "history/store/titles.hpp"

namespace annals::history {
namespace {

constexpr std::int64_t ms_a_conclusion_step = 1000;

// The setting that holds the last session that is done, while others are not.
std::string progress_setting() { return fmt::format("concluded_{}", conclusions_version); }

void conclude_for(Store& store, EntryWriter& writer, SessionId session) {
  OpenCalls calls;
  for (const BlockHeader& block : blocks_of(store, session)) {
    Place place{session, block.first_position};
    std::vector<Entry> entries = load_entries(store, block.id);
    save_summaries(store, block.id, entries);
    for (Entry& entry : entries) {
      const bool was_own = entry.is_own;
      if (!entry.is_replay) calls.pair(entry);
      if (entry.is_own != was_own) writer.replace(place, std::move(entry));
      ++place.position;
    }
  }
}

void retitle(Store& store, EntryWriter& writer, WorkspaceRules& rules, SessionId id) {
  const Session session = load_session(store, id);
  std::string title = derive_title(store, session, rules.of(session.workspace));
  if (title != session.derived_title) writer.session(id).derived_title = std::move(title);
}

}  // namespace

bool conclusions_are_outdated(Store& store) {
  return store.setting("conclusions") < conclusions_version;
}

void conclude_again(Store& store, const Stop& stop) {
  while (conclusions_are_outdated(store) && !stop.requested()) {
    db::Transaction transaction = store.db().write();
    const Stop step = stop.within(ms_a_conclusion_step);
    EntryWriter writer(store);
    WorkspaceRules rules(store);
    const std::vector<SessionId> due = store.db().integers(
        "SELECT id FROM sessions WHERE id > ? ORDER BY id", store.setting(progress_setting()));
    auto next = due.begin();
    for (; next != due.end() && !step.requested(); ++next) {
      retitle(store, writer, rules, *next);
      conclude_for(store, writer, *next);
      store.set(progress_setting(), static_cast<std::uint64_t>(*next));
    }
    writer.flush();
    if (next == due.end()) {
      store.set("conclusions", conclusions_version);
      store.db().execute("DELETE FROM settings WHERE name = ?", progress_setting());
    }
    transaction.commit();
  }
}

}  // namespace annals::history
