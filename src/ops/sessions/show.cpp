// `annals show`, and the MCP tools expand and outline.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <variant>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "history/salvage.hpp"
#include "ops/context/caller.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/coverage.hpp"
#include "ops/output/json.hpp"
#include "ops/page/share.hpp"
#include "ops/sessions/conversation.hpp"
#include "ops/sessions/event.hpp"
#include "ops/sessions/filter.hpp"
#include "ops/sessions/listing.hpp"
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
  std::string find;
  std::string subagent;
  std::optional<std::int64_t> clip;
  bool numbers = false;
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
    option<&ShowArguments::find>("find", "TEXT", "only events that hold this text, in any case"),
    option<&ShowArguments::subagent>("subagent", "ID",
                                     "only the events that started this subagent"),
    option<&ShowArguments::clip>("clip", "N", "at most this many characters of each event"),
    flag<&ShowArguments::numbers>("numbers", "only the events' numbers"),
    flag<&ShowArguments::outline>(
        "outline", "one line for each event, or only for prompts if --budget is short"),
    flag<&ShowArguments::compacted>("compacted",
                                    "only events that the agent has since replaced with a summary"),
    option<&ShowArguments::budget>("budget", "N", "at most this many characters in all"),
    flag<&ShowArguments::full>("full", "on a terminal, list every event whole, as in a pipe"),
    option<&ShowArguments::out>("out", "FILE",
                                "write Markdown, or with --html the page, to this file"),
    html_parameter<&ShowArguments::html>);

struct ShowAnswer {
  SessionView session;
  std::optional<std::int64_t> target;
  std::vector<EventKind> kinds;
  bool is_filtered = false;
  bool is_conversation = false;
  std::variant<search::Excerpt, search::Outline> content;
  std::string written_to;
  Coverage coverage;
  bool stays_whole = false;  // The caller chose its size.

  // Events are missing from the very session that was asked for.
  [[nodiscard]] int exit_status() const {
    const bool has_lost_events =
        std::ranges::count(coverage.damaged, session.session.key, &history::Loss::key) > 0;
    return has_lost_events ? 1 : 0;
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

std::string none_note(const ShowAnswer& answer) {
  if (answer.is_filtered) return "No event matches.\n";
  return answer.kinds.empty() ? "" : "It has no event of that kind.\n";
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
  if (excerpt.events.empty()) output.notes += none_note(answer);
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

// Goes through the chosen events, as often as it is called.
using EachEvent = std::function<void(const search::ShownVisitor& visit)>;

struct EventNumbers {
  std::vector<std::int64_t> numbers;

  static constexpr bool is_fenced = false;
};

Json to_json(const EventNumbers& answer) { return {{"numbers", answer.numbers}}; }

TextOutput to_text(const EventNumbers& answer, const Style& /*style*/) {
  TextOutput output;
  for (const std::int64_t seq : answer.numbers) output.result += fmt::format("{}\n", seq);
  return output;
}

// What is left to say once the events have gone to the client's stream.
struct StreamedSession {
  ShowAnswer answer;
  bool is_empty = true;

  [[nodiscard]] int exit_status() const { return answer.exit_status(); }
};

RestOfObject to_json(const StreamedSession& streamed) {
  return {"]," + serialise(with_coverage({{"omitted", 0}}, streamed.answer.coverage)).substr(1)};
}

TextOutput to_text(const StreamedSession& streamed, const Style& /*style*/) {
  return {.notes = coverage_notes(streamed.answer.coverage) +
                   (streamed.is_empty ? none_note(streamed.answer) : "")};
}

StreamedSession stream_session(const Caller& caller, ShowAnswer answer, const EachEvent& each) {
  constexpr std::size_t bytes_a_write = std::size_t{64} << 10;
  const bool is_json = caller.options().json;
  std::string unsent =
      is_json ? fmt::format(R"({{"session":{},"events":[)", serialise(session_json(answer.session)))
              : session_heading(answer.session, Style());
  bool is_empty = true;
  each([&](const search::ShownEvent& shown) {
    if (!std::exchange(is_empty, false) && is_json) unsent += ',';
    unsent += is_json ? serialise(event_json(shown))
                      : event_lines(shown, shown.seq == answer.target, Style());
    if (unsent.size() >= bytes_a_write) caller.client().stream(std::exchange(unsent, {}));
  });
  caller.client().stream(unsent);
  return {.answer = std::move(answer), .is_empty = is_empty};
}

SharedPage share_session(Context& context, const ShowArguments& arguments, const SessionView& view,
                         const EachEvent& each) {
  Json session = session_json(view);
  // What the page does not show, nobody checks before they share it.
  for (const char* hidden : {"cwd", "workspace", "parent", "resume"}) session.erase(hidden);
  if (arguments.around) session.erase("title");
  return share_page(context, arguments.out,
                    {.answers = {{"show", {{"session", std::move(session)}}}},
                     .folder = view.session.info.cwd,
                     .each_event = [&](const std::function<void(Json)>& visit) {
                       each([&](const search::ShownEvent& shown) { visit(event_json(shown)); });
                     }});
}

void write_markdown(const ShowAnswer& answer, const EachEvent& each) {
  AtomicFile file(answer.written_to);
  file.write(markdown_heading(answer.session));
  if (const auto* outline = std::get_if<search::Outline>(&answer.content)) {
    file.write(markdown_of(*outline));
  } else {
    each([&](const search::ShownEvent& shown) { file.write(markdown_of(shown)); });
    if (const std::int64_t omitted = std::get<search::Excerpt>(answer.content).omitted; omitted > 0)
      file.write(fmt::format("\n{} left out.\n", counted(omitted, "event")));
  }
  file.commit();
}

// Without the output of calls that passed: a conversation does not show it, and it is most of a
// log.
search::Excerpt conversation_in(const ShowAnswer& answer, const EachEvent& each) {
  search::Excerpt excerpt;
  each([&](search::ShownEvent& shown) {
    if (shown.event.kind != EventKind::tool_result || shown.event.failed ||
        shown.seq == answer.target || !answer.kinds.empty())
      excerpt.events.push_back(std::move(shown));
  });
  return excerpt;
}

void require_compatible(const ShowArguments& arguments) {
  for (const auto& [name, is_given] : {std::pair("around", arguments.around.has_value()),
                                       {"html", arguments.html},
                                       {"kind", !arguments.kind.empty()},
                                       {"find", !arguments.find.empty()},
                                       {"subagent", !arguments.subagent.empty()},
                                       {"clip", arguments.clip.has_value()},
                                       {"numbers", arguments.numbers}}) {
    if (is_given && arguments.outline) throw conflicting_flags(name, "outline");
  }
  if (arguments.numbers && arguments.html) throw conflicting_flags("numbers", "html");
  if (arguments.numbers && arguments.out) throw conflicting_flags("numbers", "out");
}

bool shortens(const Client& client, const ShowArguments& arguments) {
  return client.is_person && !arguments.full && !arguments.out.has_value() && !arguments.html;
}

search::ShowRequest request_in(const Client& client, const ShowArguments& arguments) {
  // What was looked for may lie anywhere in an event.
  const bool is_cut = shortens(client, arguments) && arguments.find.empty();
  return {.around = arguments.around,
          .context = arguments.context.value_or(search::ShowRequest().context),
          .compacted_only = arguments.compacted,
          .kinds = kinds_named(arguments.kind),
          .holding = arguments.find,
          .subagent = arguments.subagent,
          .budget = budget_for(client, arguments),
          .max_event_characters = static_cast<std::size_t>(
              arguments.clip.value_or(is_cut ? event_characters_on_screen : 0))};
}

Result run_show(Context& context, const ShowArguments& arguments) {
  require_compatible(arguments);
  const Client& client = context.caller.client();
  const search::ShowRequest request = request_in(client, arguments);
  context.importer.catch_up();
  history::Store& store = context.stores.history();
  const db::Transaction snapshot = store.db().snapshot();
  const history::Session session = session_named(context, arguments.session);
  if (arguments.numbers) return EventNumbers{search::numbers_shown(store, session, request)};
  ShowAnswer answer{.session = view_of(context, session),
                    .target = arguments.around,
                    .kinds = request.kinds,
                    .is_filtered = !request.holding.empty() || !request.subagent.empty(),
                    .coverage = coverage_of(context, false),
                    .stays_whole = arguments.budget.has_value()};
  // A budget is shared out among all events, also those that a conversation leaves out.
  answer.is_conversation = shortens(client, arguments) && !arguments.budget && !answer.is_filtered;

  // A session may be larger than memory, so its events are held only where they must be.
  const bool streams = client.stream && !client.is_person && !arguments.out &&
                       client.destination != redact::Destination::model;
  const bool is_converted =
      arguments.html || answer.is_conversation || (arguments.out && !context.caller.options().json);
  const bool is_held = request.budget != 0 || !(streams || is_converted);
  std::optional<search::Selection> selection;
  if (arguments.outline) {
    answer.content = search::outline(store, session, request.budget, arguments.compacted);
  } else if (is_held) {
    answer.content = search::show(store, session, request);
  } else {
    selection.emplace(store, session, request);
  }
  const EachEvent each = [&](const search::ShownVisitor& visit) {
    if (selection) {
      selection->for_each(visit);
    } else {
      std::ranges::for_each(std::get<search::Excerpt>(answer.content).events, visit);
    }
  };

  if (arguments.html) return share_session(context, arguments, answer.session, each);
  if (arguments.out) {
    answer.written_to = context.caller.output_path(*arguments.out);
    write_markdown(answer, each);
  } else if (selection) {
    if (streams) return stream_session(context.caller, std::move(answer), each);
    answer.content = conversation_in(answer, each);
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
