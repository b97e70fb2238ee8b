#include "ops/sessions/session_view.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/local_time.hpp"
#include "base/text.hpp"
#include "history/cost/usage.hpp"
#include "history/salvage.hpp"
#include "hosts/hosts.hpp"
#include "ops/context/context.hpp"
#include "ops/output/json.hpp"
#include "ops/output/text.hpp"
#include "ops/usage/cost.hpp"

namespace annals::ops {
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
  history::Store& store = context.stores.history();
  const std::string in_scope = context.stores.scope().condition();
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

history::Session session_named(Context& context, const std::string& prefix) try {
  return history::find_session(context.stores.history(), context.stores.scope(), prefix);
} catch (const Error& error) {
  const auto is_named = [&](const history::Loss& loss) { return loss.id.starts_with(prefix); };
  if (error.code() != ErrorCode::not_found ||
      std::ranges::none_of(context.stores.losses(), is_named))
    throw;
  throw Error(ErrorCode::damaged, "all events of that session are damaged", db::salvage_hint);
}

SessionView view_of(Context& context, history::Session session) {
  SessionView view = unconfined_view_of(context.stores.history(), std::move(session));
  if (context.caller.client().is_confined) confine_session(view, context);
  return view;
}

SessionView unconfined_view_of(history::Store& store, history::Session session) {
  SessionView view{.short_id = history::short_id(store, session),
                   .spending = history::spending_of(store, session.id)};
  const SessionInfo& info = session.info;
  // A subagent is continued through the session that started it.
  const std::string& resumable = info.is_subagent ? info.parent : info.id;
  const hosts::Host* host = hosts::host_named(info.host);
  // An id comes from a log, and one that starts with "-" would be read as a flag.
  if (host != nullptr && !host->resume_command.empty() && !resumable.empty() &&
      !resumable.starts_with('-')) {
    view.resume = fmt::format("{} {}", host->resume_command, shell_quoted(resumable));
  }
  view.session = std::move(session);
  return view;
}

Json tokens_json(const Tokens& tokens) {
  return {{"input", tokens.input},
          {"output", tokens.output},
          {"cache_read", tokens.cache_read},
          {"cache_write", tokens.cache_write}};
}

Json session_json(const SessionView& view) {
  const history::Session& session = view.session;
  return {{"id", session.info.id},
          {"host", session.info.host},
          {"workspace", session.workspace_path},
          {"cwd", session.info.cwd},
          {"branch", or_null(session.info.branch)},
          {"title", stored(session.title())},
          {"parent", or_null(session.info.parent)},
          {"subagent", session.info.is_subagent},
          {"started", time_json(session.started)},
          {"ended", time_json(session.ended)},
          {"events", session.events},
          {"prompts", session.prompts},
          {"tool_calls", session.tool_calls},
          {"tokens", tokens_json(view.spending.tokens)},
          {"cost_usd", cost_json(view.spending.cost_usd)},
          {"unpriced_tokens", view.spending.unpriced_tokens},
          {"resume", or_null(view.resume)}};
}

std::string session_table(const std::vector<SessionView>& sessions, const Style& style) {
  std::vector<std::vector<std::string>> rows{{"SESSION", "HOST", "LAST ACTIVE", "PROMPTS", "TOOLS",
                                              "TOKENS", "COST", "WORKSPACE", "TITLE"}};
  for (const auto& [session, short_id, spending, resume] : sessions) {
    rows.push_back({short_id, session.info.host, short_time(session.ended),
                    with_commas(session.prompts), with_commas(session.tool_calls),
                    rounded(spending.tokens.total()), cost_text(spending),
                    std::string(file_name(session.workspace_path)),
                    (session.info.is_subagent ? "↳ " : "") + session.title()});
  }
  if (!style.shows_workspaces) {
    for (std::vector<std::string>& cells : rows) cells.erase(cells.end() - 2);
  }
  return sessions.empty() ? "" : table(rows, "lllrrrrll", style);
}

}  // namespace annals::ops
