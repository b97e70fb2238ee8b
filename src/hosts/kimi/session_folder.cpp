#include "hosts/kimi/session_folder.hpp"

#include <fmt/core.h>

#include "hosts/common/document.hpp"

namespace annals::hosts::kimi {

SessionFolder::SessionFolder(std::string_view log) {
  const std::string_view agents = parent_folder(parent_folder(log));
  if (file_name(agents) != "agents") return;
  agent_ = file_name(parent_folder(log));
  id_ = file_name(parent_folder(agents));
  workspace_folder_ = parent_folder(parent_folder(agents));
}

std::string SessionFolder::state_path(std::string_view session) const {
  return session.empty() ? "" : fmt::format("{}/{}/state.json", workspace_folder_, session);
}

// This session, or the ancestor that it was still part of at that time.
std::string SessionFolder::session_at(Time time) const {
  json::Parser parser;
  std::string id = id_;
  for (int left = max_generations; left > 0; --left) {
    const json::Value state = parse_side_file(state_path(id), parser);
    if (state["forkedFrom"].text().empty() || time >= time_of(state["createdAt"])) break;
    id = state["forkedFrom"].text();
  }
  return id;
}

std::string SessionFolder::subagent_id(std::string_view agent, Time started) const {
  const std::string session = session_at(started);
  return fmt::format("{}-{}", agent, session.substr(session.find('_') + 1));
}

void SessionFolder::describe(SessionInfo& session, Time began) const {
  json::Parser parser;
  const json::Value state = parse_side_file(state_path(id_), parser);
  session.cwd = state["cwd"].or_else(state["workDir"]).text();
  session.created = began;
  if (agent_ == "main") {
    session.id = id_.empty() ? fmt::format("wire-{}", began) : id_;
    session.parent = state["forkedFrom"].text();
    if (const Time created = time_of(state["createdAt"]); created != 0) session.created = created;
    return;
  }
  const json::Value own = state["agents"][agent_];
  const std::string_view parent = own["parentAgentId"].text();
  session.id = subagent_id(agent_, began);
  session.parent =
      parent.empty() || parent == "main" ? session_at(began) : subagent_id(parent, began);
  session.is_subagent = true;
  session.agent_type = own["labels"]["profileName"].text();
}

std::string SessionFolder::title() const {
  if (agent_ != "main") return {};
  json::Parser parser;
  const std::string_view title = parse_side_file(state_path(id_), parser)["title"].text();
  const bool is_placeholder = title == "New Session" || title.starts_with("Fork: session_");
  return is_placeholder ? "" : std::string(title);
}

}  // namespace annals::hosts::kimi
