// `annals show`, and the MCP tools expand and outline.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/local_time.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "history/salvage.hpp"
#include "ops/context/caller.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/coverage.hpp"
#include "ops/output/json.hpp"
#include "ops/output/layout.hpp"
#include "ops/page/share.hpp"
#include "ops/sessions/conversation.hpp"
#include "ops/sessions/event.hpp"
#include "ops/sessions/filter.hpp"
#include "ops/sessions/markdown.hpp"
#include "ops/sessions/session_view.hpp"
#include "redact/output.hpp"
#include "search/outline.hpp"

namespace annals::ops {
namespace {

constexpr std::size_t event_characters_on_screen = 1500;

// Of the cap on text for a model, what the session's heading may take.
constexpr std::size_t session_heading_characters = 400;

struct ShowArguments {
  std::string session;
  std::optional<std::int64_t> around;
  std::optional<std::int64_t> context;
  std::vector<std::string> kind;
  bool outline = false;
  bool compacted = false;
  std::optional<std::int64_t> budget;
  bool full = false;
  std::optional<std::string> out;
  bool html = false;
};

constexpr auto show_parameters = parameters_of<ShowArguments>(
    positional<&ShowArguments::session>("session", "SESSION",
                                        "its id, any unique prefix, or \"last\"", Use::required),
    option<&ShowArguments::around>("around", "SEQ", "only this event and its neighbours"),
    option<&ShowArguments::context>("context", "N", "neighbours on each side (default 5)"),
    option<&ShowArguments::kind>("kind", "KIND",
                                 "prompt, reply, reasoning, tool_call, tool_result, todo, ..."),
    flag<&ShowArguments::outline>("outline", "one line an event, folded to fit --budget"),
    flag<&ShowArguments::compacted>("compacted",
                                    "only what compaction pushed out of the model's view"),
    option<&ShowArguments::budget>("budget", "N", "at most this many characters"),
    flag<&ShowArguments::full>("full", "on a terminal, list every event whole, as in a pipe"),
    option<&ShowArguments::out>("out", "FILE",
                                "write Markdown, or with --html the page, to this file"),
    html_parameter<&ShowArguments::html>);

struct ShowAnswer {
  SessionView session;
  std::optional<std::int64_t> target;
  std::vector<EventKind> kinds;
  bool is_conversation = false;
  SessionContent content;
  std::string written_to;
  Coverage coverage;
  bool stays_whole = false;  // The caller chose its size.

  // Events are missing from the very session that was asked for.
  [[nodiscard]] int exit_status() const {
    return std::ranges::count(coverage.damaged, session.session.key, &history::Loss::key) > 0 ? 1
                                                                                              : 0;
  }
};

// Zero is no limit. A file or a page is never cut to fit a model.
std::size_t budget_for(const Client& client, const ShowArguments& arguments) {
  const bool is_capped = client.destination == redact::Destination::model &&
                         !arguments.out.has_value() && !arguments.html;
  const std::size_t usual =
      is_capped ? redact::default_model_characters - session_heading_characters : 0;
  return static_cast<std::size_t>(arguments.budget.value_or(usual));
}

Json to_json(const ShowAnswer& answer) {
  constexpr std::array folds{"every_line", "prompts_with_tools", "prompts", "every_nth_prompt"};
  Json json{{"session", session_json(answer.session)}};
  if (const auto* outline = std::get_if<search::Outline>(&answer.content)) {
    json.update({{"outline", stored(outline->text)},
                 {"fold", folds.at(static_cast<std::size_t>(outline->fold))},
                 {"every", outline->every}});
  } else {
    const auto& excerpt = std::get<search::Excerpt>(answer.content);
    json["events"] = json_array(excerpt.events, event_json);
    json["omitted"] = excerpt.omitted;
  }
  if (!answer.written_to.empty()) json["out"] = answer.written_to;
  return with_coverage(std::move(json), answer.coverage);
}

SharedPage share_session(Context& context, const ShowArguments& arguments,
                         const ShowAnswer& answer) {
  Json answers;
  answers["show"] = Json::parse(serialise(to_json(answer)));
  // What the page does not show, nobody checks before they share it.
  Json& session = answers["show"]["session"];
  for (const char* hidden : {"cwd", "workspace", "parent"}) session.erase(hidden);
  if (arguments.around) session.erase("title");
  return share_page(context, arguments.out, std::move(answers));
}

std::string session_heading(const SessionView& view, const Style& style) {
  const history::Session& session = view.session;
  const std::string id = style.name(safe_line(session.info.id));
  const std::string about = style.dim(
      fmt::format("{} · {} to {} · {}", safe_line(session.info.host), short_time(session.started),
                  short_time(session.ended), counted(session.events, "event")));
  const bool is_narrow = style.wraps && display_width(id + "  " + about) > style.columns;
  std::string place = safe_line(session.workspace_path);
  if (style.wraps && !session.info.branch.empty()) place += " · " + safe_line(session.info.branch);
  std::string text = wrapped("", style.bold(safe_line(session.title(), 80)), style) + id +
                     (is_narrow ? "\n" : "  ") + wrapped("", about, style) +
                     wrapped("", style.dim(place), style);
  if (!session.info.parent.empty()) {
    text += fmt::format("{} of {}\n", session.info.is_subagent ? "Subagent" : "Fork",
                        safe_line(session.info.parent));
  }
  if (!view.resume.empty()) text += fmt::format("Resume: {}\n", safe_line(view.resume));
  return text;
}

std::string event_lines(const search::ShownEvent& shown, bool is_target, const Style& style) {
  const std::string label = safe_line(label_of(shown));
  const std::string number = fmt::format("#{}", shown.seq);
  std::string text =
      fmt::format("\n{}  {}  {}{}\n", is_target ? style.match(number) : style.name(number),
                  shown.event.failed ? style.bad(label) : style.bold(label),
                  style.dim(short_time(shown.event.time)), is_target ? style.match("  ◀") : "");
  // Indented, so that an event's text cannot pass for the heading of another.
  std::string body = safe(shown.event.text, shown.max_characters);
  body.erase(body.find_last_not_of('\n') + 1);
  for (const std::string_view line : split(body, '\n')) {
    text.append(line.empty() ? "" : "  ").append(line).append("\n");
  }
  return text;
}

TextOutput to_text(const ShowAnswer& answer, const Style& style) {
  TextOutput output{.notes = coverage_notes(answer.coverage)};
  if (!answer.written_to.empty()) {
    output.notes += fmt::format("Wrote {}\n", answer.written_to);
    return output;
  }
  if (const auto* outline = std::get_if<search::Outline>(&answer.content)) {
    output.result = safe(outline->text);
    if (outline->text.empty()) output.notes += "Nothing in this session was compacted.\n";
    if (!answer.session.resume.empty())
      output.notes += fmt::format("Resume: {}\n", answer.session.resume);
    return output;
  }
  const auto& excerpt = std::get<search::Excerpt>(answer.content);
  output.result = session_heading(answer.session, style);
  if (excerpt.events.empty() && !answer.kinds.empty())
    output.notes += "It has no event of that kind.\n";
  if (answer.is_conversation) {
    output.result += conversation_text(answer.session.session, excerpt.events,
                                       {.target = answer.target, .kinds = answer.kinds}, style);
    output.notes += "--around SEQ shows one event whole, and --full all of them.\n";
    return output;
  }
  for (const search::ShownEvent& shown : excerpt.events) {
    output.result += event_lines(shown, shown.seq == answer.target, style);
  }
  if (excerpt.omitted > 0) {
    output.result += fmt::format("\n[{} left out; --budget, --around or --outline shows more]\n",
                                 counted(excerpt.omitted, "event"));
  }
  return output;
}

Result run_show(Context& context, const ShowArguments& arguments) {
  if (arguments.around && arguments.outline) throw conflicting_flags("around", "outline");
  if (arguments.html && arguments.outline) throw conflicting_flags("html", "outline");
  if (!arguments.kind.empty() && arguments.outline) throw conflicting_flags("kind", "outline");
  const std::vector<EventKind> kinds = kinds_named(arguments.kind);
  context.importer.catch_up();
  history::Store& store = context.stores.history();
  const db::Transaction snapshot = store.db().snapshot();
  const history::Session session = session_named(context, arguments.session);
  ShowAnswer answer{.session = view_of(context, session),
                    .target = arguments.around,
                    .kinds = kinds,
                    .coverage = coverage_of(context, false),
                    .stays_whole = arguments.budget.has_value()};

  const std::size_t budget = budget_for(context.caller.client(), arguments);
  const bool shortens = context.caller.client().is_person && !arguments.full &&
                        !arguments.out.has_value() && !arguments.html;
  // A budget is shared out among all events, also those that a conversation leaves out.
  answer.is_conversation = shortens && !arguments.budget;
  if (arguments.outline) {
    answer.content = search::outline(store, session, budget, arguments.compacted);
  } else {
    answer.content =
        search::show(store, session,
                     {.around = answer.target,
                      .context = arguments.context.value_or(search::ShowRequest().context),
                      .compacted_only = arguments.compacted,
                      .kinds = kinds,
                      .budget = budget,
                      .max_event_characters = shortens ? event_characters_on_screen : 0});
  }
  if (arguments.html) return share_session(context, arguments, answer);
  if (arguments.out) {
    answer.written_to = context.caller.output_path(*arguments.out);
    write_file_atomically(answer.written_to, to_markdown(answer.session, answer.content));
  }
  return answer;
}

constexpr std::array show_tools{
    McpTool{.name = "expand",
            .description = "Read the events around one in a past session.",
            .parameters = "session around context budget workspace",
            .position = 20},
    McpTool{
        .name = "outline",
        .description =
            "Outline a session, one line an event. With compacted, what you lost to compaction.",
        .parameters = "session compacted budget workspace",
        .fixed_flag = "outline",
        .position = 30}};

}  // namespace

extern constinit const Operation show_operation{
    .name = "show",
    .summary = "Read a session, the events around one, or its outline",
    .examples =
        "show last\nshow last --kind prompt,reply\nshow 89a489d2 --around 37\nshow 89a489d2 "
        "--outline --budget 2000\n"
        "show 89a489d2 --out session.md",
    .frontends = Frontends::all,
    .survives_damage = true,
    .handler = handler<run_show, show_parameters>,
    .tools = show_tools,
};

}  // namespace annals::ops
