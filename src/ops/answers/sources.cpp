#include "ops/answers/sources.hpp"

#include <fmt/core.h>

#include <functional>

#include "base/error.hpp"
#include "ops/context/context.hpp"
#include "ops/output/coverage.hpp"
#include "ops/sessions/session_view.hpp"

namespace annals::ops {

LatestSessions latest_sessions(Context& context, std::size_t count) {
  history::Store& store = context.stores.history();
  const std::vector<history::SessionSize> found =
      history::select_sessions(store, {.scope = context.stores.scope()});
  LatestSessions list{.total = std::ssize(found), .coverage = coverage_of(context, found.empty())};
  for (auto next = found.begin(); next != found.end() && list.sessions.size() < count; ++next) {
    if (history::Session session = history::load_session(store, next->id);
        !session.info.is_subagent)
      list.sessions.push_back(view_of(context, std::move(session)));
  }
  return list;
}

void read_board(Context& context, const std::function<void(board::Store&)>& read) {
  Stores& stores = context.stores;
  if (!stores.has_board_store()) return;
  const auto read_in_snapshot = [&] {
    const db::Transaction snapshot = stores.board_store().db().snapshot();
    read(stores.board_store());
  };
  try {
    read_in_snapshot();
    return;
  } catch (const Error& error) {
    if (!stores.can_salvage(error)) throw;
    stores.warn_of_damage(error);
  }
  try {
    stores.use_salvaged_board();
    read_in_snapshot();
  } catch (const Error& error) {
    // The salvaged tables need not agree with each other, and a full disk has no room for them.
    context.caller.warn(fmt::format("{}, so this answer leaves out the board", error.what()));
  }
}

}  // namespace annals::ops
