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
#include "ops/output/layout.hpp"
#include "ops/output/text.hpp"
#include "ops/usage/cost.hpp"

namespace annals::ops {
namespace {

constexpr std::size_t readable_title_width = 40;

void confine_session(SessionView& view, Context& context) {
  history::Store& store = context.stores.history();
  const history::Scope scope = context.stores.scope();
  SessionInfo& info = view.session.info;
  view.short_id = history::short_id_within(store, scope, info.id);
  if (info.parent.empty() || !history::sessions_named(store, scope, info.parent).empty()) return;
  info.parent.clear();
  if (info.is_subagent) view.resume.clear();  // It names the parent.
}

struct SessionRows {
  std::vector<std::vector<std::string>> cells;  // The headings first.
  std::string alignment;
};

void drop_column(SessionRows& rows, std::string_view heading) {
  const std::vector<std::string>& headings = rows.cells.front();
  const auto column = std::ranges::find(headings, heading) - headings.begin();
  if (column == std::ssize(headings)) return;
  for (std::vector<std::string>& cells : rows.cells) cells.erase(cells.begin() + column);
  rows.alignment.erase(rows.alignment.begin() + column);
}

std::size_t width_before_title(const SessionRows& rows) {
  std::size_t width = 0;
  for (std::size_t column = 0; column + 1 < rows.alignment.size(); ++column) {
    std::size_t widest = 0;
    for (const std::vector<std::string>& cells : rows.cells)
      widest = std::max(widest, display_width(safe_line(cells[column])));
    width += widest + 2;
  }
  return width;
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
  if (sessions.empty()) return {};
  SessionRows rows{.cells = {{"SESSION", "HOST", "LAST ACTIVE", "PROMPTS", "TOOLS", "TOKENS",
                              "COST", "WORKSPACE", "BRANCH", "TITLE"}},
                   .alignment = "lllrrrrlll"};
  const auto name_cell = [&](std::string_view name) {
    return cut_to_width(safe_line(name), style.columns != 0 ? style.columns / 5 : SIZE_MAX);
  };
  for (const auto& [session, short_id, spending, resume] : sessions) {
    rows.cells.push_back(
        {short_id, session.info.host, short_time(session.ended), with_commas(session.prompts),
         with_commas(session.tool_calls), rounded(spending.tokens.total()), cost_text(spending),
         name_cell(file_name(session.workspace_path)), name_cell(session.info.branch),
         (session.info.is_subagent ? "↳ " : "") + session.title()});
  }
  if (!style.shows_workspaces) drop_column(rows, "WORKSPACE");
  if (std::ranges::all_of(sessions,
                          [](const SessionView& view) { return view.session.info.branch.empty(); }))
    drop_column(rows, "BRANCH");
  if (std::ranges::none_of(
          sessions, [](const SessionView& view) { return view.spending.cost_usd.has_value(); }))
    drop_column(rows, "COST");
  const bool has_one_host = std::ranges::all_of(sessions, [&](const SessionView& view) {
    return view.session.info.host == sessions.front().session.info.host;
  });
  const auto is_crowded = [&](std::size_t title_width) {
    return style.columns != 0 && width_before_title(rows) + title_width > style.columns;
  };
  for (const std::string_view heading :
       {"TOOLS", has_one_host ? "HOST" : "", "TOKENS", "PROMPTS"}) {
    if (is_crowded(readable_title_width)) drop_column(rows, heading);
  }
  for (const std::string_view heading : {"HOST", "BRANCH", "COST"}) {
    if (is_crowded(min_last_column)) drop_column(rows, heading);
  }
  return table(std::move(rows.cells), rows.alignment, style);
}

std::string read_one_note(const SessionView& view, std::int64_t seq, const Style& style,
                          std::string_view flags) {
  return fmt::format("Read one: {} show {} --around {}{}\n", style.program,
                     shell_quoted(view.short_id), seq, flags);
}

}  // namespace annals::ops
