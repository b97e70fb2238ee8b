#include <fmt/core.h>

#include <array>

#include "api/operation_rows.hpp"
#include "base/text.hpp"

namespace annals::api {
namespace {

constexpr std::int64_t default_hits = 10;
constexpr std::int64_t default_hits_for_model = 6;  // They fit the cap on text for a model.

constexpr auto search_parameters = std::to_array<Parameter>({
    {"query", Type::text, "QUERY", "words, a question, or \"an exact phrase\"", Use::one_or_more},
    {"literal", Type::flag, "", "find every event that holds exactly this text"},
    {"regex", Type::flag, "", "find every event that matches this RE2 pattern"},
    {"ignore-case", Type::flag, "", "for --literal and --regex"},
    {"limit", Type::count, "N", "hits a page (default 10)"},
    {"page", Type::text, "TOKEN", "continue from an earlier page"},
    {"per-session", Type::count, "N", "most hits a session (default 2 for words; 0 is all)"},
    {"session", Type::text, "ID", "only in this session"},
    host_parameter,
    {"kind", Type::text, "KIND", "prompt, reply, reasoning, tool_call, tool_result, todo, ...",
     Use::repeatable},
    {"tool", Type::text, "NAME", "only this tool's calls and results"},
    {"file", Type::text, "PATH", "only calls and results that read or edit this file"},
    {"failed", Type::flag, "", "only failures"},
    since_parameter,
    until_parameter,
});

std::vector<EventKind> kinds_in(const Arguments& arguments) {
  std::vector<EventKind> kinds;
  for (const std::string& list : arguments.list("kind")) {
    for (const std::string_view name : split(list, ',')) {
      const std::optional<EventKind> kind = event_kind_named(to_lower(trim(name)));
      if (!kind || kind == EventKind::model_call) {
        throw Error(ErrorCode::usage, fmt::format("there is no kind \"{}\"", name),
                    "the kinds are: prompt, reply, reasoning, tool_call, tool_result, todo, "
                    "compaction, notice");
      }
      kinds.push_back(*kind);
    }
  }
  return kinds;
}

search::EventFilter event_filter(Context& context, const Arguments& arguments) {
  std::string file = context.environment().expand_home(arguments.text("file"));
  while (file.starts_with("./") || file.starts_with("../")) file.erase(0, file.find('/') + 1);
  if (file.size() > 1 && file.ends_with('/')) file.pop_back();
  return {kinds_in(arguments),     arguments.text("tool"),        file,
          arguments.has("failed"), arguments.start_time("since"), arguments.end_time("until")};
}

Result run_search(Context& context, const Arguments& arguments) {
  arguments.require_not_both("literal", "regex");
  const bool is_for_model = context.caller().destination == redact::Destination::model;
  search::SearchRequest request{.query = valid_utf8(join(arguments.list("query"), " ")),
                                .ignore_case = arguments.has("ignore-case"),
                                .events = event_filter(context, arguments),
                                .limit = static_cast<std::size_t>(arguments.count("limit").value_or(
                                    is_for_model ? default_hits_for_model : default_hits)),
                                .per_session = arguments.count("per-session"),
                                .page = arguments.text("page"),
                                .stop = context.stop()};
  if (arguments.has("literal")) request.mode = search::SearchMode::literal;
  if (arguments.has("regex")) request.mode = search::SearchMode::regex;
  if (request.limit == 0) throw Error(ErrorCode::usage, "--limit must be at least 1");

  context.catch_up();
  history::Store& store = context.store();
  const db::Transaction snapshot = store.db().snapshot();
  request.sessions = session_filter(context, arguments);
  if (arguments.has("session")) {
    request.sessions.only =
        history::find_session(store, request.sessions.scope, arguments.text("session")).id;
  }
  SearchAnswer answer{search::search(store, request)};
  for (const search::Hit& hit : answer.result.findings.hits) {
    if (answer.sessions.contains(hit.session)) continue;
    answer.sessions[hit.session] = view_of(store, history::load_session(store, hit.session));
  }
  answer.coverage = coverage_of(context, answer.sessions.empty());
  return answer;
}

}  // namespace

constinit const Operation search_operation{.name = "search",
                                           .summary = "Search everything your agents said and did",
                                           .examples = R"(search connection pool
search why did we drop the retry loop in March
search '"too many clients"' --failed --since 2w
search --literal 'pool.end()' --file src/db/pool.ts
search --regex 'E[0-9]{4}' --all-workspaces)",
                                           .parameters = search_parameters,
                                           .frontends = Frontends::all,
                                           .survives_damage = true,
                                           .run = run_search};

}  // namespace annals::api
