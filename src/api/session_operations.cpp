// Listing sessions, and showing one.
#include <array>

#include "api/markdown.hpp"
#include "api/operation_rows.hpp"
#include "api/web.hpp"

namespace annals::api {
namespace {

constexpr std::int64_t sessions_a_screen = 20;
constexpr std::size_t event_characters_on_screen = 1500;
// Of the cap on text for a model, what the session's heading may take.
constexpr std::size_t session_heading_characters = 400;

constexpr auto sessions_parameters = std::to_array<Parameter>({
    {"limit", Type::count, "N", "at most this many (default 20; with --json, all)"},
    host_parameter,
    since_parameter,
    until_parameter,
});

Result run_sessions(Context& context, const Arguments& arguments) {
  context.catch_up();
  history::Store& store = context.store();
  const db::Transaction snapshot = store.db().snapshot();
  const std::vector<history::SessionSize> found =
      history::select_sessions(store, session_filter(context, arguments));
  SessionList list{.total = std::ssize(found), .coverage = coverage_of(context, found.empty())};
  const bool is_for_program = context.caller().destination == redact::Destination::program;
  const std::int64_t limit =
      arguments.count("limit").value_or(is_for_program ? list.total : sessions_a_screen);
  for (const history::SessionSize& session : found) {
    if (std::ssize(list.sessions) == limit) break;
    list.sessions.push_back(view_of(store, history::load_session(store, session.id)));
  }
  return list;
}

constexpr auto show_parameters = std::to_array<Parameter>({
    {"session", Type::text, "SESSION", "its id, or any unique prefix", Use::required},
    {"around", Type::count, "SEQ", "only this event and its neighbours"},
    {"context", Type::count, "N", "neighbours on each side (default 5)"},
    {"outline", Type::flag, "", "one line an event, folded to fit --budget"},
    {"compacted", Type::flag, "", "only what compaction pushed out of the model's view"},
    {"budget", Type::count, "N", "at most this many characters"},
    {"full", Type::flag, "", "on a terminal, do not shorten long events"},
    {"out", Type::text, "FILE", "write Markdown, or with --html the page, to this file"},
    html_parameter,
});

std::size_t budget_for(const Caller& caller, const Arguments& arguments) {
  const bool is_capped = caller.destination == redact::Destination::model &&
                         !arguments.has("out") && !arguments.has("html");
  const std::size_t usual =
      is_capped ? redact::default_model_characters - session_heading_characters : 0;
  return static_cast<std::size_t>(arguments.count("budget").value_or(usual));
}

Result run_show(Context& context, const Arguments& arguments) {
  arguments.require_not_both("around", "outline");
  arguments.require_not_both("html", "outline");
  context.catch_up();
  history::Store& store = context.store();
  const db::Transaction snapshot = store.db().snapshot();
  ShowAnswer answer{.session = view_of(store, history::find_session(store, context.scope(),
                                                                    arguments.text("session"))),
                    .target = arguments.count("around"),
                    .coverage = coverage_of(context, false)};

  const std::size_t budget = budget_for(context.caller(), arguments);
  const bool shortens = context.caller().is_person && !arguments.has("full") &&
                        !arguments.has("out") && !arguments.has("html");
  if (arguments.has("outline")) {
    answer.content =
        search::outline(store, answer.session.session, budget, arguments.has("compacted"));
  } else {
    answer.content =
        search::show(store, answer.session.session,
                     {.around = answer.target,
                      .context = arguments.count("context").value_or(search::ShowRequest().context),
                      .compacted_only = arguments.has("compacted"),
                      .budget = budget,
                      .max_event_characters = shortens ? event_characters_on_screen : 0});
  }
  if (arguments.has("html")) return share(context, arguments, {{"show", std::move(answer)}});
  if (arguments.has("out")) {
    answer.written_to = context.output_path(arguments.text("out"));
    write_file_atomically(answer.written_to, to_markdown(answer));
  }
  return answer;
}

}  // namespace

constinit const Operation sessions_operation{
    .name = "sessions",
    .summary = "List sessions, the most recently active first",
    .examples = "sessions\nsessions --host codex --since 1w --all-workspaces",
    .parameters = sessions_parameters,
    .frontends = Frontends::all,
    .survives_damage = true,
    .run = run_sessions};

constinit const Operation show_operation{
    .name = "show",
    .summary = "Read a session, the events around one, or its outline",
    .examples =
        "show 89a489d2\nshow 89a489d2 --around 37\nshow 89a489d2 --outline --budget 2000\n"
        "show 89a489d2 --out session.md",
    .parameters = show_parameters,
    .frontends = Frontends::all,
    .survives_damage = true,
    .run = run_show};

}  // namespace annals::api
