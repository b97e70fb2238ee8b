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

bool read_board(Context& context, const std::function<void(board::Store&)>& read) try {
  if (!context.stores.has_board_store()) return true;
  board::Store& board = context.stores.board_store();
  const db::Transaction snapshot = board.db().snapshot();
  read(board);
  return true;
} catch (const Error& error) {
  // A replica may have the history while the primary is down. Damage, if thrown on, would be taken
  // for the history's, whose salvage cannot help.
  const bool is_out_of_reach = context.stores.uses_server() && error.code() == ErrorCode::io;
  if (!is_out_of_reach && !context.stores.can_salvage(error)) throw;
  const char* usual_hint = is_out_of_reach ? "try again when the server is up" : db::salvage_hint;
  context.caller.warn(
      fmt::format("the board could not be read, so this answer leaves it out: {}; {}", error.what(),
                  error.hint().empty() ? usual_hint : error.hint()));
  return false;
}

}  // namespace annals::ops
