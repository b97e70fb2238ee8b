#include "api/confinement.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace annals::api {
namespace {

constexpr std::size_t shortest_prefix = 8;

// A prefix that had to grow would tell how the id of a session elsewhere begins.
std::string id_within(history::Store& store, const std::string& in_scope, const std::string& id) {
  const std::size_t group_end = std::min(id.find('-', shortest_prefix), id.size());
  const std::string prefix(
      first_characters(id, group_end <= shortest_prefix + 4 ? group_end : shortest_prefix));
  const std::int64_t sharing = store.db().integer(
      fmt::format("SELECT count(*) FROM sessions WHERE {} AND name >= ? AND name < ?", in_scope),
      prefix, prefix + "\U0010FFFF");
  return sharing > 1 ? id : prefix;
}

void confine_session(SessionView& view, Context& context) {
  history::Store& store = context.store();
  const std::string in_scope = context.scope().condition();
  SessionInfo& info = view.session.info;
  view.short_id = id_within(store, in_scope, info.id);
  if (info.parent.empty() ||
      store.db().integer(
          fmt::format("SELECT count(*) FROM sessions WHERE {} AND name = ?", in_scope),
          info.parent) > 0)
    return;
  info.parent.clear();
  if (info.is_subagent) view.resume.clear();  // It names the parent.
}

}  // namespace

void confine(Result& result, Context& context) {
  const auto confine_all = [&](auto& answer) {
    answer.coverage.other_workspaces.reset();
    for (SessionView& view : answer.sessions) confine_session(view, context);
  };
  if (auto* why = std::get_if<WhyAnswer>(&result)) confine_all(*why);
  if (auto* fix = std::get_if<FixAnswer>(&result)) confine_all(*fix);
  if (auto* show = std::get_if<ShowAnswer>(&result)) confine_session(show->session, context);
  if (auto* search = std::get_if<SearchAnswer>(&result)) {
    search->coverage.other_workspaces.reset();
    for (auto& [id, view] : search->sessions) confine_session(view, context);
  }
}

}  // namespace annals::api
