// `annals resume`
#include <fmt/core.h>
#include <unistd.h>

#include <set>
#include <utility>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "hosts/hosts.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/json.hpp"
#include "ops/sessions/filter.hpp"
#include "ops/sessions/session_view.hpp"

namespace annals::ops {
namespace {

constexpr std::size_t sessions_to_pick_from = 15;
constexpr std::size_t choice_number_width = 4;

struct ResumeArguments : SessionFilterArguments {
  std::optional<std::string> session;
  bool dry_run = false;
};

constexpr auto resume_parameters = parameters_of<ResumeArguments>(
    positional<&ResumeArguments::session>(
        "session", "SESSION", "its id, any unique prefix, or \"last\" (default: pick from a list)",
        Use::optional),
    host_parameter, branch_parameter,
    flag<&ResumeArguments::dry_run>("dry-run", "print the command, and start nothing"));

struct ResumeAnswer {
  SessionView session;
  std::vector<std::string> command;
  std::string folder;
  bool is_starting = false;
};

// The agent's own command. Empty if it has none, or the id would be read as a flag.
std::vector<std::string> words_to_resume(const SessionInfo& info) {
  const hosts::Host* host = hosts::host_named(info.host);
  if (host == nullptr || host->resume_command.empty() || info.id.starts_with('-')) return {};
  std::vector<std::string> words;
  for (const std::string_view word : split(host->resume_command, ' ')) words.emplace_back(word);
  words.push_back(info.id);
  return words;
}

std::vector<SessionView> resumable_sessions(Context& context, const ResumeArguments& arguments) {
  history::Store& store = context.stores.history();
  const db::Transaction snapshot = store.db().snapshot();
  std::vector<SessionView> sessions;
  for (const history::SessionSize& found :
       history::select_sessions(store, session_filter(context, arguments))) {
    history::Session session = history::load_session(store, found.id);
    if (session.info.is_subagent || words_to_resume(session.info).empty()) continue;
    sessions.push_back(view_of(context, std::move(session)));
    if (sessions.size() == sessions_to_pick_from) break;
  }
  return sessions;
}

std::string numbered_sessions(const std::vector<SessionView>& sessions, const Style& style) {
  Style narrower = style;
  narrower.columns -= std::min(narrower.columns, choice_number_width);
  const std::string rows = session_table(sessions, narrower);
  std::string text;
  std::size_t number = 0;
  for (const std::string_view row : split(trim(rows), '\n')) {
    const std::string label = fmt::format("{:>2}  ", number == 0 ? "" : std::to_string(number));
    text += fmt::format("{}{}\n", style.name(label), row);
    ++number;
  }
  return text;
}

history::Session picked_session(Context& context, const ResumeArguments& arguments) {
  const Client& client = context.caller.client();
  if (!client.read_line) {
    throw Error(ErrorCode::usage, "there is no terminal to pick a session on",
                "name one: annals resume last");
  }
  std::vector<SessionView> sessions = resumable_sessions(context, arguments);
  if (sessions.empty()) {
    throw Error(ErrorCode::not_found, "there is no session to resume",
                "annals sessions lists them; --all-workspaces looks everywhere");
  }
  std::string prompt = numbered_sessions(sessions, client.prompt_style);
  for (;;) {
    prompt += fmt::format("Resume which? [1-{}, or Enter for none] ", sessions.size());
    const std::string typed = client.read_line(std::exchange(prompt, ""));
    if (typed.empty() || typed == "q") throw Error(ErrorCode::refused, "no session was picked");
    const std::int64_t number = parse_integer(typed).value_or(0);
    if (number >= 1 && number <= std::ssize(sessions))
      return std::move(sessions[static_cast<std::size_t>(number - 1)].session);
  }
}

// A subagent is continued through the session that started it.
history::Session session_to_resume(Context& context, const std::string& name) {
  history::Store& store = context.stores.history();
  const db::Transaction snapshot = store.db().snapshot();
  history::Session session = session_named(context, name);
  for (std::set<Hash> seen; session.info.is_subagent;) {
    std::optional<history::Session> parent =
        history::find_session_by_key(store, history::parent_key_of(session.info));
    if (!parent || !seen.insert(parent->key).second) {
      throw Error(ErrorCode::not_found, "that is a subagent, whose parent session is not stored",
                  fmt::format("annals handoff {} writes a brief of it", shell_quoted(name)));
    }
    session = std::move(*parent);
  }
  return session;
}

// Empty if there is none. A relative entry is passed over, as it would mean a project's own files.
std::string program_on_path(std::string_view name, const Environment& environment) {
  for (const std::string_view folder : split(environment.get("PATH"), ':')) {
    std::string path = fmt::format("{}/{}", folder, name);
    if (folder.starts_with('/') && access(path.c_str(), X_OK) == 0 && !is_folder(path)) return path;
  }
  return {};
}

std::string handoff_hint(const SessionView& view) {
  return fmt::format("annals handoff {} briefs another agent", shell_quoted(view.short_id));
}

void start_agent(Context& context, const ResumeAnswer& answer) {
  if (!is_folder(answer.folder)) {
    throw Error(ErrorCode::not_found,
                fmt::format("the session's folder is gone: {}", answer.folder),
                handoff_hint(answer.session));
  }
  const Client& client = context.caller.client();
  std::string program = program_on_path(answer.command.front(), client.environment);
  if (program.empty()) {
    throw Error(ErrorCode::not_found, fmt::format("{} is not on your PATH", answer.command.front()),
                "install it, or else " + handoff_hint(answer.session));
  }
  // Whoever wrote such a log chose the folder, and an agent runs the hooks that it finds there.
  if (history::is_from_elsewhere(context.stores.history(), answer.session.session)) {
    context.caller.confirm(fmt::format("This session came from an export. Start {} in {}?",
                                       answer.command.front(), safe_line(answer.folder)));
  }
  client.hand_over({.program = std::move(program),
                    .arguments = {answer.command.begin() + 1, answer.command.end()},
                    .folder = answer.folder});
}

ResumeAnswer run_resume(Context& context, const ResumeArguments& arguments) {
  if (arguments.session && (!arguments.host.empty() || !arguments.branch.empty())) {
    throw Error(ErrorCode::usage, "--host and --branch narrow the list to pick from",
                "leave out the session, or those flags");
  }
  context.importer.catch_up();
  const history::Session session = arguments.session
                                       ? session_to_resume(context, *arguments.session)
                                       : picked_session(context, arguments);
  // Some logs name their folder only by a hash, for which the workspace stands.
  ResumeAnswer answer{.session = view_of(context, session),
                      .command = words_to_resume(session.info),
                      .folder = session.info.cwd.starts_with('/') ? session.info.cwd : session.root,
                      .is_starting = context.caller.client().hand_over && !arguments.dry_run &&
                                     !context.caller.options().demo};
  if (answer.command.empty()) {
    throw Error(ErrorCode::bad_input,
                fmt::format("{} has no command that resumes this session", session.info.host),
                handoff_hint(answer.session));
  }
  if (!answer.folder.starts_with('/')) {
    throw Error(ErrorCode::not_found, "the session's log does not name its folder",
                "go to that folder, and run: " + answer.session.resume);
  }
  if (answer.is_starting) start_agent(context, answer);
  return answer;
}

Json to_json(const ResumeAnswer& answer) {
  return {{"session", session_json(answer.session)},
          {"command", answer.command},
          {"folder", answer.folder}};
}

TextOutput to_text(const ResumeAnswer& answer, const Style& /*style*/) {
  const std::string line =
      safe(fmt::format("cd {} && {}\n", shell_quoted(answer.folder), answer.session.resume));
  return answer.is_starting ? TextOutput{.notes = line} : TextOutput{.result = line};
}

}  // namespace

extern constinit const Operation resume_operation{
    .name = "resume",
    .summary = "Start a session's agent again, in its folder",
    .examples = "resume\nresume last\nresume --branch main\nresume 89a489d2 --dry-run",
    .is_local = true,
    .handler = handler<run_resume, resume_parameters>,
};

}  // namespace annals::ops
