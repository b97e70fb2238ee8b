#include "hosts/grok/session_folder.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/document.hpp"

namespace annals::hosts::grok {
namespace {

void add_model_usage(json::Value counts, Usage& sum) {
  constexpr double ticks_a_dollar = 1e10;
  sum.tokens += without_cached_input({.input = token_count(counts["inputTokens"]),
                                      .output = token_count(counts["outputTokens"]),
                                      .cache_read = token_count(counts["cachedReadTokens"]),
                                      .cache_write = token_count(counts["cacheCreationTokens"])});
  sum.cost_usd += counts["costUsdTicks"].number().value_or(0) / ticks_a_dollar;
}

// The path of the first folder in `parent` that has the file `below` it. Empty if none has.
std::string folder_with(std::string_view parent, std::string_view below) {
  std::string found;
  try {
    list_folder(std::string(parent), [&](const FolderEntry& entry) {
      if (!found.empty() || !entry.is_folder) return;
      if (stamp_of_file(fmt::format("{}/{}/{}", parent, entry.name, below)))
        found = fmt::format("{}/{}", parent, entry.name);
    });
  } catch (const Error&) {
    return {};
  }
  return found;
}

}  // namespace

void add_usage(json::Value usage, std::string_view model, UsageByModel& sums) {
  bool names_models = false;
  for (const auto [name, counts] : usage["modelUsage"].members()) {
    add_model_usage(counts, sums[std::string(name)]);
    names_models = true;
  }
  if (!names_models) add_model_usage(usage, sums[std::string(model)]);
}

SessionFolder::SessionFolder(std::string_view log) : folder_(parent_folder(log)) {}

// A subagent with a worktree of its own is filed under another project than its parent.
std::string SessionFolder::find_in_projects(std::string_view below) const {
  const std::string_view project = parent_folder(folder_);
  std::string path = fmt::format("{}/{}", project, below);
  if (stamp_of_file(path)) return path;
  const std::string other = folder_with(parent_folder(project), below);
  return other.empty() ? "" : fmt::format("{}/{}", other, below);
}

// Only the parent's folder has the link.
std::string SessionFolder::parent_of_subagent(std::string_view id) const {
  const std::string link = fmt::format("subagents/{}/meta.json", id);
  const std::string_view project = parent_folder(folder_);
  std::string parent = folder_with(project, link);
  if (!parent.empty()) return std::string(file_name(parent));
  const std::string_view sessions = parent_folder(project);
  if (file_name(sessions) != "sessions") return {};
  list_folder(std::string(sessions), [&](const FolderEntry& other) {
    if (parent.empty() && other.is_folder)
      parent = folder_with(fmt::format("{}/{}", sessions, other.name), link);
  });
  return std::string(file_name(parent));
}

void SessionFolder::describe(SessionInfo& session) const {
  json::Parser parser;
  const json::Value summary = parse_side_file(folder_ + "/summary.json", parser);
  if (summary["info"]["id"].is_text()) session.id = summary["info"]["id"].text();
  session.cwd = summary["info"]["cwd"].text();
  session.created = time_of(summary["created_at"]);
  session.branch = summary["head_branch"].text();
  session.parent = summary["parent_session_id"].text();
  session.is_subagent = summary["session_kind"].text().starts_with("subagent");
  if (!session.is_subagent) return;
  session.agent_type = summary["agent_name"].text();
  if (std::string parent = parent_of_subagent(session.id); !parent.empty())
    session.parent = std::move(parent);
}

std::string SessionFolder::title() const {
  json::Parser parser;
  return text_of(parse_side_file(folder_ + "/summary.json", parser)["generated_title"]);
}

void SessionFolder::add_usage_of(std::string_view session, UsageByModel& sums) const {
  const std::string log =
      read_side_file(find_in_projects(fmt::format("{}/updates.jsonl", file_name(session))));
  json::Parser parser;
  for (const std::string_view line : split(log, '\n')) {
    if (!contains(line, "\"turn_completed\"")) continue;
    const json::Value params = parser.parse(line).root["params"];
    // Turns that it copied from another session keep that one's event ids.
    if (params["_meta"]["eventId"].text().starts_with(session))
      add_usage(params["update"]["usage"], {}, sums);
  }
}

std::string SessionFolder::compaction_summary(std::string_view file) const {
  json::Parser parser;
  const json::Value checkpoint = parse_side_file(
      fmt::format("{}/compaction_checkpoints/{}", folder_, file_name(file)), parser);
  for (const json::Value message : checkpoint["compacted_history"].items()) {
    std::string text = text_of(message["content"]);
    if (message["synthetic_reason"].text() == "compaction_meta" && !text.starts_with("<user_info>"))
      return text;
  }
  return {};
}

}  // namespace annals::hosts::grok
