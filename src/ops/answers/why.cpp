// `annals why`
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/local_time.hpp"
#include "base/text.hpp"
#include "ops/answers/sections.hpp"
#include "ops/answers/sources.hpp"
#include "ops/answers/subjects.hpp"
#include "ops/answers/turns.hpp"
#include "ops/board/rows.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/coverage.hpp"
#include "ops/output/layout.hpp"

namespace annals::ops {
namespace {

using answers::EditingTurn;
using SubjectKind = answers::Subject::Kind;

constexpr std::int64_t usual_why_sessions = 20;
constexpr std::size_t tests_listed = 15;
constexpr std::size_t files_listed = 4;
constexpr auto subject_kinds = std::to_array({"file", "lines", "folder", "commit"});

struct WhyArguments {
  std::string path;
  std::optional<std::int64_t> limit;
  bool is_markdown = false;
};

constexpr auto why_parameters = parameters_of<WhyArguments>(
    positional<&WhyArguments::path>(
        "path", "PATH", "FILE, FILE:LINE, FILE:A-B, a folder or a commit", Use::required),
    option<&WhyArguments::limit>("limit", "N", "at most this many sessions (default 20)"),
    flag<&WhyArguments::is_markdown>("markdown", "as Markdown, for a pull request"));

struct WhyAnswer {
  answers::Why why;
  TurnSessions sessions;
  Coverage coverage;
  bool is_board_damaged = false;
  bool is_markdown = false;
  bool stays_whole = false;  // The caller chose its size.
};

WhyAnswer run_why(Context& context, const WhyArguments& arguments) {
  const verify::Worktree worktree = context.caller.worktree();
  context.importer.catch_up();
  const db::Transaction snapshot = context.stores.history().db().snapshot();
  answers::EditLog log = edit_log_of(context);
  const auto limit = static_cast<std::size_t>(arguments.limit.value_or(usual_why_sessions));
  WhyAnswer answer{.why = answers::explain(subject_named(context, log, arguments.path), limit, log,
                                           worktree, context.caller.stop()),
                   .is_markdown = arguments.is_markdown,
                   .stays_whole = arguments.limit.has_value()};
  answer.sessions = sessions_of(context, log, answer.why.turns);
  answer.coverage = coverage_of(context, answer.sessions.empty());
  answer.is_board_damaged = !read_board(context, [&](board::Store& board) {
    answers::Why with_board{.subject = answer.why.subject, .sessions = answer.why.sessions};
    answers::add_board_part(with_board, board, context.stores.board_scope(), worktree.top);
    answer.why.tasks = std::move(with_board.tasks);
    answer.why.decisions = std::move(with_board.decisions);
  });
  return answer;
}

// What a turn's edits come to.
struct TurnTotals {
  std::int64_t calls = 0;
  std::int64_t lines = 0;
  std::set<std::string> files;
  std::vector<std::string> commits;
};

TurnTotals totals_of(const EditingTurn& turn, const answers::Why& why) {
  TurnTotals totals;
  std::set<std::int64_t> calls;
  for (const std::size_t edit : turn.edits) {
    calls.insert(why.edits[edit].seq);
    totals.lines += why.lines_of_edit[edit];
    if (!why.edits[edit].change.path.empty()) totals.files.insert(why.edits[edit].change.path);
  }
  totals.calls = std::ssize(calls);
  for (const answers::TiedCommit& commit : why.commits) {
    if (std::ranges::find_first_of(commit.edits, turn.edits) != commit.edits.end())
      totals.commits.push_back(commit.id);
  }
  return totals;
}

std::vector<EditingTurn> turns_in(const history::Session& session, const answers::Why& why) {
  std::vector<EditingTurn> turns;
  std::ranges::copy_if(why.turns, std::back_inserter(turns),
                       [&](const EditingTurn& turn) { return turn.session == session.id; });
  return turns;
}

Json editing_session_json(const history::Session& session, const WhyAnswer& answer) {
  Json json = session_json(answer.sessions.at(session.id).view);
  for (const EditingTurn& turn : turns_in(session, answer.why)) {
    const TurnTotals totals = totals_of(turn, answer.why);
    Json one = turn_json(turn);
    one.update({{"edits", totals.calls},
                {"lines", totals.lines},
                {"files", totals.files},
                {"commits", totals.commits}});
    json["prompt"] = one["prompt"];
    json["turns"].push_back(std::move(one));
  }
  return json;
}

Json tied_commit_json(const answers::TiedCommit& commit, const WhyAnswer& answer) {
  Json edits = Json::array();
  for (const std::size_t index : commit.edits) {
    const answers::LoggedEdit& edit = answer.why.edits[index];
    const Json one{{"session", answer.sessions.at(edit.place.session).view.session.info.id},
                   {"seq", edit.seq}};
    if (edits.empty() || edits.back() != one) edits.push_back(one);
  }
  return {{"id", commit.id},
          {"subject", stored(commit.subject)},
          {"session", edits.empty() ? Json() : edits.back()["session"]},
          {"in_git", commit.is_in_git},
          {"edits", edits}};
}

Json to_json(const WhyAnswer& answer) {
  const answers::Why& why = answer.why;
  Json sessions = Json::array();
  for (const history::Session& session : why.sessions)
    sessions.push_back(editing_session_json(session, answer));
  Json commits = Json::array();
  for (const answers::TiedCommit& commit : why.commits)
    commits.push_back(tied_commit_json(commit, answer));
  const Json lines =
      why.share ? Json{{"total", why.share->in_all}, {"by_agents", why.share->by_agents}} : Json();
  return {{"path", why.subject.path},
          {"kind", subject_kinds.at(static_cast<std::size_t>(why.subject.kind))},
          {"lines", lines},
          {"sessions", sessions},
          {"tasks", json_array(why.tasks, task_json)},
          {"decisions", json_array(why.decisions, fact_json)},
          {"commits", commits},
          {"tests", why.tests.tests},
          {"complete", !why.has_more_sessions && !why.was_stopped && !answer.is_board_damaged &&
                           answer.coverage.is_complete()}};
}

// Empty where it would say nothing.
std::string share_sentence(const answers::Why& why) {
  if (!why.share || why.share->in_all == 0 || why.sessions.empty()) return {};
  const auto [in_all, by_agents] = *why.share;
  if (why.subject.kind == SubjectKind::lines && by_agents == in_all) return {};
  return fmt::format(
      "Agents wrote {} of its {} ({}%), as far as the logs show.\n", with_commas(by_agents),
      counted(in_all, why.subject.kind == SubjectKind::commit ? "added line" : "line"),
      100 * by_agents / in_all);
}

// "2 edits, 14 lines, in 4e1c9a7"
std::string turn_detail(const EditingTurn& turn, const answers::Why& why) {
  const TurnTotals totals = totals_of(turn, why);
  std::string detail = counted(totals.calls, "edit");
  if (totals.lines > 0) detail += ", " + counted(totals.lines, "line");
  if (!totals.commits.empty() && why.subject.kind != SubjectKind::commit)
    detail += ", in " + join(totals.commits, " ");
  return detail;
}

// Empty if they are just the file that was asked about.
std::string turn_files(const EditingTurn& turn, const answers::Why& why, const Style& style) {
  const std::set<std::string> files = totals_of(turn, why).files;
  if (files.empty() || files == std::set{why.subject.path}) return {};
  std::vector<std::string> listed(files.begin(), files.end());
  listed.resize(std::min(listed.size(), files_listed));
  for (std::string& file : listed) file = style.link(safe_line(file, 200), file);
  const std::size_t more = files.size() - listed.size();
  return join(listed, ", ") + (more > 0 ? fmt::format(" and {} more", more) : "");
}

// So that stored text cannot format, link or notify in a pull request.
std::string as_markdown_text(std::string_view text) {
  std::string escaped = with_backslashes(safe_line(text, 400), "\\`*_[]<>#|~&!$");
  replace_all(escaped, "@", "@&#8203;");  // A space of no width, which breaks a mention.
  return escaped;
}

std::string why_markdown(const WhyAnswer& answer) {
  const answers::Why& why = answer.why;
  std::string text = "## Behind this change\n\n";
  if (why.sessions.empty()) return text + "No agent's log shows these changes.\n";
  if (const std::string share = share_sentence(why); !share.empty()) text += share + "\n";
  for (const EditingTurn& turn : why.turns) {
    const SessionView& view = answer.sessions.at(turn.session).view;
    const answers::Reasons& reasons = turn.reasons;
    text += fmt::format(
        "- **{}**\n",
        as_markdown_text(reasons.request.empty() ? "No prompt is in its log" : reasons.request));
    if (!reasons.proposal.empty())
      text += "  - Agreed: " + as_markdown_text(reasons.proposal) + "\n";
    if (!reasons.explanation.empty())
      text += "  - Agent: " + as_markdown_text(reasons.explanation) + "\n";
    text += fmt::format("  - {}\n", as_markdown_text(fmt::format(
                                        "{} session {}, {}{}, {}", view.session.info.host,
                                        view.short_id, turn.model.empty() ? "" : turn.model + ", ",
                                        short_time(turn.time), turn_detail(turn, why))));
  }
  if (!why.decisions.empty()) text += "\n### Decisions\n\n";
  for (const std::string& line : lines_of(why.decisions))
    text += "- " + as_markdown_text(line) + "\n";
  return text;
}

std::string why_text(const WhyAnswer& answer, const Style& style) {
  const answers::Why& why = answer.why;
  std::string text =
      wrapped("", style.link(style.bold(safe_line(label_of(why.subject))), why.subject.path),
              style) +
      share_sentence(why);
  text += why.sessions.empty() ? "No session's log shows an edit of it.\n"
                               : "\n" + style.bold("Edited for") + "\n";
  for (const history::Session& session : why.sessions) {
    for (const EditingTurn& turn : turns_in(session, why)) {
      text += turn_text(turn, answer.sessions, turn_detail(turn, why), style);
      if (const std::string files = turn_files(turn, why, style); !files.empty())
        text += wrapped(fmt::format("    {}  ", style.dim("files ")), files, style);
    }
  }
  TextLines commits;
  TextLines other_commits;
  for (const answers::TiedCommit& commit : why.commits) {
    const bool is_tied = !commit.edits.empty() || why.subject.kind == SubjectKind::commit ||
                         why.subject.kind == SubjectKind::lines;
    (is_tied ? commits : other_commits)
        .push_back(fmt::format("{} {}{}", commit.id, commit.subject,
                               commit.is_in_git ? "" : " (only in the log)"));
  }
  TextLines tests = why.tests.tests;
  tests.resize(std::min(tests.size(), tests_listed));
  return text + titled_lines("Tasks", lines_of(why.tasks), style) +
         titled_lines("Decisions", lines_of(why.decisions), style) +
         titled_lines("Commits", commits, style) +
         titled_lines("Other commits since", other_commits, style) +
         titled_lines("Tests that reach it", tests, style,
                      std::ssize(why.tests.tests) - std::ssize(tests));
}

TextOutput to_text(const WhyAnswer& answer, const Style& style) {
  const answers::Why& why = answer.why;
  TextOutput output{.result = answer.is_markdown ? why_markdown(answer) : why_text(answer, style),
                    .notes = coverage_notes(answer.coverage)};
  if (!why.is_there && why.subject.kind == SubjectKind::file)
    output.notes += "There is no such file here now.\n";
  if (why.was_stopped) output.notes += undated_lines_note;
  if (why.has_more_sessions) output.notes += "Older sessions edited it too; --limit shows more.\n";
  if (!why.turns.empty() && !answer.is_markdown)
    output.notes += read_one_note(why.turns.back(), answer.sessions, style);
  return output;
}

constexpr std::array why_tools{
    McpTool{.name = "why",
            .description = "The requests, decisions, commits and tests behind code.",
            .parameters = "path workspace",
            .position = 40}};

}  // namespace

extern constinit const Operation why_operation{
    .name = "why",
    .summary = "Explain a file, a line, a folder or a commit",
    .examples =
        "why src/db/pool.ts:12\nwhy main..HEAD --markdown\n--demo why src/orders/checkout.ts",
    .frontends = Frontends::all,
    .survives_damage = true,
    .handler = handler<run_why, why_parameters>,
    .tools = why_tools,
};

}  // namespace annals::ops
