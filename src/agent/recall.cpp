#include "agent/recall.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "agent/hook_history.hpp"
#include "answers/conclusion.hpp"
#include "base/local_time.hpp"
#include "base/text.hpp"
#include "events/requests.hpp"
#include "search/related_sessions.hpp"

namespace annals::agent {
namespace {

constexpr std::size_t recalled_title_characters = 100;
constexpr std::size_t conclusion_characters = 360;
constexpr std::size_t passage_characters = 240;
constexpr std::size_t shortest_named_id = 8;

std::string files_line(const std::vector<answers::TouchedFile>& files) {
  constexpr std::array states{"unchanged since", "its edit is still there", "changed since",
                              "gone"};
  std::vector<std::string> parts;
  parts.reserve(files.size());
  for (const auto& [path, state] : files)
    parts.push_back(
        fmt::format("{} ({})", one_line(path, 120), states.at(static_cast<std::size_t>(state))));
  return parts.empty() ? "" : "It edited: " + join(parts, ", ") + "\n";
}

// Empty if the session neither answered nor changed anything.
std::string lines_about(history::Store& store, const history::Session& session,
                        const search::RelatedSession& related, const std::string& top) {
  const answers::Conclusion conclusion =
      answers::conclusion_of(store, session, related.position, top);
  if (conclusion.reply.text.empty() && conclusion.files.empty()) return {};
  const std::string id = one_line(history::short_id(store, session), 60);
  const std::string title = one_line(session.title(), recalled_title_characters);
  const std::string reply = one_line(conclusion.reply.text, conclusion_characters);
  std::string lines = fmt::format("Session {}, {}: {}\n", id, local_day(session.ended), title);
  const std::string passage = one_line(related.passage, passage_characters);
  // The passage may be the reply or the title, cut at other places, so only its middle is compared.
  const std::string_view middle =
      std::string_view(passage).substr(passage.size() / 4, passage.size() / 2);
  if (!contains(reply, middle) && !contains(title, middle))
    lines += fmt::format("It says: {}\n", passage);
  lines += reply.empty() ? "It was cut short.\n" : fmt::format("It concluded: {}\n", reply);
  return lines + fmt::format("{}More: annals show {} --around {}\n", files_line(conclusion.files),
                             shell_quoted(id), reply.empty() ? related.seq : conclusion.reply.seq);
}

// A fork has its parent's text in view, and a prompt that names a session says where to read it.
bool is_in_view(const history::Session& session, const std::optional<history::Session>& own,
                std::string_view prompt) {
  const std::string& id = session.info.id;
  return (own && own->info.parent == id) ||
         (id.size() >= shortest_named_id &&
          contains(prompt, id.substr(0, std::max(shortest_named_id, id.size() / 2))));
}

std::vector<Recalled> recall_from(history::Store& store, const history::Scope& scope,
                                  const RecallRequest& request, const std::string& top) {
  const std::optional<history::Session> own =
      history::find_session_by_key(store, request.own_session);
  // A subagent's words are a tool's output to the agent that started it.
  const search::SearchPlan plan{
      .sessions = history::select_sessions(store, {.scope = scope, .leaves_out_subagents = true}),
      .stop = request.stop};
  std::vector<Recalled> recalled;
  for (const search::RelatedSession& related :
       search::related_sessions(store, plan, gist_of(request.prompt), own ? own->id : 0)) {
    const history::Session session = history::load_session(store, related.id);
    if (std::ranges::count(request.told, session.key) > 0 ||
        is_in_view(session, own, request.prompt) || history::is_from_elsewhere(store, session))
      continue;
    if (std::string lines = lines_about(store, session, related, top); !lines.empty())
      recalled.push_back({.session = session.key, .lines = std::move(lines)});
  }
  return recalled;
}

}  // namespace

bool is_worth_recalling_for(std::string_view prompt) {
  const std::string gist = gist_of(prompt);
  return !gist.empty() && !is_chore(gist) && !is_bare_command(prompt);
}

std::vector<Recalled> recall(const RecallRequest& request, const verify::Worktree& worktree) {
  std::vector<Recalled> recalled;
  read_history(worktree, [&](history::Store& store, const history::Scope& scope) {
    recalled = recall_from(store, scope, request, worktree.top);
  });
  return recalled;
}

}  // namespace annals::agent
