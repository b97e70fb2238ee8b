// `annals why`
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "answers/why.hpp"
#include "base/error.hpp"
#include "base/git/repository.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/paths.hpp"
#include "ops/answers/sections.hpp"
#include "ops/answers/sources.hpp"
#include "ops/board/rows.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/coverage.hpp"
#include "ops/output/json.hpp"
#include "ops/sessions/session_view.hpp"

namespace annals::ops {
namespace {

constexpr std::int64_t usual_why_sessions = 20;
constexpr std::size_t prompt_characters = 2000;
constexpr std::size_t tests_listed = 15;

struct WhyArguments {
  std::string path;
  std::optional<std::int64_t> limit;
};

constexpr auto why_parameters = parameters_of<WhyArguments>(
    positional<&WhyArguments::path>("path", "PATH", "a file, which need not exist any more",
                                    Use::required),
    option<&WhyArguments::limit>("limit", "N", "at most this many sessions (default 20)"));

struct WhyAnswer {
  answers::Why why;
  std::vector<SessionView> sessions;  // As in `why`.
  Coverage coverage;
  bool is_board_damaged = false;
  bool stays_whole = false;  // The caller chose its size.
};

// From the top of its working tree; a file outside the repository keeps its whole path.
std::string path_from_top(Context& context, const std::string& typed, const std::string& top) {
  const std::string path = context.caller.project_file(typed, top);
  if (trim(typed).empty() || is_folder(path))
    throw Error(ErrorCode::bad_input, fmt::format("\"{}\" is not a file", typed), "name one file");
  // It may be in another worktree.
  const std::optional<Repository> repository = find_repository(std::string(parent_folder(path)));
  const std::string own_top =
      repository && repository->root == context.caller.root() ? repository->checkout : top;
  return is_within(path, own_top) ? impact::joined("", path.substr(own_top.size())) : path;
}

WhyAnswer run_why(Context& context, const WhyArguments& arguments) {
  const verify::Worktree worktree = context.caller.worktree();
  const std::string path = path_from_top(context, arguments.path, worktree.top);
  context.importer.catch_up();
  history::Store& store = context.stores.history();
  const db::Transaction snapshot = store.db().snapshot();
  const auto limit = static_cast<std::size_t>(arguments.limit.value_or(usual_why_sessions));
  WhyAnswer answer{
      .why = answers::explain_file(path, limit, store, context.stores.scope(), worktree),
      .stays_whole = arguments.limit.has_value()};
  for (const answers::EditingSession& one : answer.why.sessions)
    answer.sessions.push_back(view_of(context, one.session));
  answer.coverage = coverage_of(context, answer.sessions.empty());
  answer.is_board_damaged = !read_board(context, [&](board::Store& board) {
    answers::Why with_board = answer.why;
    answers::add_board_part(with_board, board, context.stores.board_scope(), worktree.top);
    answer.why = std::move(with_board);
  });
  return answer;
}

Json editing_session_json(const SessionView& view, const answers::EditingSession& editing) {
  Json json = session_json(view);
  json["prompt"] = stored(editing.turns.back().prompt, prompt_characters);
  for (const answers::EditingTurn& turn : editing.turns)
    json["turns"].push_back({{"seq", turn.seq},
                             {"time", time_json(turn.time)},
                             {"edits", turn.edits},
                             {"prompt", stored(turn.prompt, prompt_characters)}});
  return json;
}

Json to_json(const WhyAnswer& answer) {
  const answers::Why& why = answer.why;
  Json sessions = Json::array();
  for (std::size_t at = 0; at < why.sessions.size(); ++at)
    sessions.push_back(editing_session_json(answer.sessions[at], why.sessions[at]));
  Json commits = Json::array();
  for (const auto& [commit, session] : why.commits)
    commits.push_back(
        {{"id", commit.id}, {"subject", stored(commit.subject)}, {"session", or_null(session)}});
  return {{"path", why.path},
          {"sessions", sessions},
          {"tasks", json_array(why.tasks, task_json)},
          {"decisions", json_array(why.decisions, fact_json)},
          {"commits", commits},
          {"tests", why.tests.tests},
          {"complete",
           !why.has_more_sessions && !answer.is_board_damaged && answer.coverage.logs_left == 0}};
}

TextOutput to_text(const WhyAnswer& answer, const Style& style) {
  const answers::Why& why = answer.why;
  TextOutput output{.result = style.bold(safe_line(why.path)) + "\n",
                    .notes = coverage_notes(answer.coverage)};
  output.result += why.sessions.empty() ? "No session's edit tools changed it.\n"
                                        : "\n" + style.bold("Edited for") + "\n";
  for (std::size_t at = 0; at < why.sessions.size(); ++at) {
    for (const answers::EditingTurn& turn : why.sessions[at].turns)
      output.result += fmt::format(
          "  {}  {}\n    {}\n", place_line(answer.sessions[at], turn.seq, turn.time, style),
          style.dim(counted(turn.edits, "edit")),
          turn.prompt.empty() ? "(no prompt is in its log)" : safe_line(turn.prompt, 300));
  }
  TextLines commits;
  for (const answers::FileCommit& one : why.commits)
    commits.push_back(fmt::format("{} {}", one.commit.id, one.commit.subject));
  TextLines tests = why.tests.tests;
  tests.resize(std::min(tests.size(), tests_listed));
  output.result += titled_lines("Tasks", lines_of(why.tasks), style) +
                   titled_lines("Decisions", lines_of(why.decisions), style) +
                   titled_lines("Commits", commits, style) +
                   titled_lines("Tests that reach it", tests, style,
                                std::ssize(why.tests.tests) - std::ssize(tests));
  if (!why.is_there) output.notes += "There is no such file here now.\n";
  if (why.has_more_sessions) output.notes += "Older sessions edited it too; --limit shows more.\n";
  if (!why.sessions.empty())
    output.notes += fmt::format("Read one: {} show {} --around {}\n", style.program,
                                shell_quoted(answer.sessions.front().short_id),
                                why.sessions.front().turns.back().seq);
  return output;
}

constexpr std::array why_tools{
    McpTool{.name = "why",
            .description = "The prompts, tasks, decisions, commits and tests behind a file.",
            .parameters = "path workspace",
            .position = 40}};

}  // namespace

extern constinit const Operation why_operation{
    .name = "why",
    .summary = "Explain a file: its prompts, tasks, decisions, commits and tests",
    .examples = "why src/db/pool.ts\n--demo why src/orders/checkout.ts",
    .frontends = Frontends::all,
    .survives_damage = true,
    .handler = handler<run_why, why_parameters>,
    .tools = why_tools,
};

}  // namespace annals::ops
