// `annals search`
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "answers/board_search.hpp"
#include "base/error.hpp"
#include "base/local_time.hpp"
#include "base/text.hpp"
#include "history/index/vectors.hpp"
#include "model/catalogue.hpp"
#include "ops/answers/sources.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/coverage.hpp"
#include "ops/output/json.hpp"
#include "ops/output/layout.hpp"
#include "ops/search/snippets.hpp"
#include "ops/sessions/event.hpp"
#include "ops/sessions/filter.hpp"
#include "ops/sessions/session_view.hpp"
#include "redact/output.hpp"
#include "search/outline.hpp"
#include "search/search.hpp"
#include "search/spelling.hpp"

namespace annals::ops {
namespace {

constexpr std::int64_t default_hits = 10;
constexpr std::int64_t default_hits_for_model = 6;  // They fit the cap on text for a model.
constexpr std::size_t title_characters = 80;
constexpr std::size_t board_hits_shown = 3;
constexpr std::array ranking_names{"words", "reranked", "meaning"};

struct SearchArguments : SessionFilterArguments {
  std::vector<std::string> query;
  bool only_words = false;
  bool literal = false;
  bool regex = false;
  bool ignore_case = false;
  std::optional<std::int64_t> limit;
  std::string page;
  std::optional<std::int64_t> per_session;
  std::optional<std::string> session;
  std::vector<std::string> kind;
  std::string tool;
  std::string file;
  bool failed = false;
};

constexpr auto search_parameters = parameters_of<SearchArguments>(
    positional<&SearchArguments::query>("query", "QUERY",
                                        "words, a question, \"an exact phrase\", or a session's id",
                                        Use::any_number),
    flag<&SearchArguments::only_words>("words", "rank by words alone, without the model"),
    flag<&SearchArguments::literal>("literal", "find every event that holds exactly this text"),
    flag<&SearchArguments::regex>("regex", "find every event that matches this RE2 pattern"),
    flag<&SearchArguments::ignore_case>("ignore-case",
                                        "let --literal and --regex match in any case"),
    option<&SearchArguments::limit>("limit", "N", "hits on each page (default 10)"),
    option<&SearchArguments::page>("page", "TOKEN", "continue from an earlier page"),
    option<&SearchArguments::per_session>(
        "per-session", "N",
        "at most this many hits from one session (default 2 for words; 0 is all)"),
    option<&SearchArguments::session>("session", "ID", "only in this session"), host_parameter,
    option<&SearchArguments::kind>("kind", "KIND",
                                   "prompt, reply, reasoning, tool_call, tool_result, todo, ..."),
    option<&SearchArguments::tool>("tool", "NAME", "only this tool's calls and results"),
    option<&SearchArguments::file>("file", "PATH",
                                   "only calls and results that read or edit this file"),
    flag<&SearchArguments::failed>("failed", "only failures"), since_parameter, until_parameter);

struct SearchAnswer {
  search::SearchResult result;
  std::map<history::SessionId, SessionView> sessions;  // Of the hits.
  std::vector<answers::BoardHit> board;
  Coverage coverage;
  history::VectorCoverage vectors;  // Only where it ranked with the model, and can have any.
  bool stays_whole = false;         // The caller chose its size.

  [[nodiscard]] bool is_complete() const {
    return result.findings.stopped == StopReason::none && coverage.is_complete();
  }
};

search::EventFilter event_filter(Context& context, const SearchArguments& arguments) {
  std::string file = context.caller.environment().expand_home(arguments.file);
  // The filter matches a path's last components, so a relative start adds nothing.
  while (file.starts_with("./") || file.starts_with("../")) file.erase(0, file.find('/') + 1);
  if (file.size() > 1 && file.ends_with('/')) file.pop_back();
  return {.kinds = kinds_named(arguments.kind),
          .tool = arguments.tool,
          .file = file,
          .failed_only = arguments.failed,
          .since = arguments.since.start,
          .until = arguments.until.end};
}

bool has_filter(const SearchArguments& arguments) {
  return arguments.session || !arguments.host.empty() || !arguments.kind.empty() ||
         !arguments.tool.empty() || !arguments.file.empty() || arguments.failed ||
         arguments.since.start != 0 || arguments.until.end != 0;
}

// Empty if no model is installed. A damaged one is tried, so that the search can say what is wrong.
std::string models_to_use(Context& context) {
  const std::string folder = model::models_folder(context.caller.store_folder());
  return model::state_of_models(folder) == model::ModelState::missing ? "" : folder;
}

void add_model_part(Context& context, SearchAnswer& answer) {
  if (const std::optional<Error>& fault = answer.result.model_fault)
    context.caller.warn(
        fmt::format("{}, so this search went by words alone; {}", fault->what(), fault->hint()));
  if (answer.result.ranking == search::Ranking::words) return;
  const bool is_on_server = context.stores.uses_server();
  if (is_on_server && answer.result.ranking == search::Ranking::reranked) return;
  answer.vectors = history::vector_coverage(context.stores.history(), context.stores.scope());
  if (!is_on_server && !answer.vectors.is_complete()) context.importer.embed_detached();
}

std::vector<answers::BoardHit> on_the_board(Context& context, const std::string& query) {
  std::vector<answers::BoardHit> hits;
  read_board(context, [&](board::Store& board) {
    hits = answers::search_board(board, context.stores.board_scope(), query, board_hits_shown);
  });
  return hits;
}

SearchAnswer run_search(Context& context, const SearchArguments& arguments) {
  if (arguments.literal && arguments.regex) throw conflicting_flags("literal", "regex");
  const bool is_for_model = context.caller.client().destination == redact::Destination::model;
  search::SearchRequest request{.query = valid_utf8(join(arguments.query, " ")),
                                .ignore_case = arguments.ignore_case,
                                .events = event_filter(context, arguments),
                                .limit = static_cast<std::size_t>(arguments.limit.value_or(
                                    is_for_model ? default_hits_for_model : default_hits)),
                                .per_session = arguments.per_session,
                                .page = arguments.page,
                                .stop = context.caller.stop()};
  if (arguments.literal) request.mode = search::SearchMode::literal;
  if (arguments.regex) request.mode = search::SearchMode::regex;
  if (request.query.empty() && request.mode == search::SearchMode::words && has_filter(arguments))
    request.mode = search::SearchMode::list;
  if (!arguments.only_words && request.mode == search::SearchMode::words)
    request.models_folder = models_to_use(context);
  // The filters are about events, which the board does not have.
  const bool searches_board = request.mode == search::SearchMode::words && !has_filter(arguments);
  if (searches_board)
    request.is_known_elsewhere = [&](const std::string& word) {
      return !on_the_board(context, word).empty();
    };
  if (request.limit == 0) throw Error(ErrorCode::usage, "--limit must be at least 1");

  context.importer.catch_up();
  history::Store& store = context.stores.history();
  const db::Transaction snapshot = store.db().snapshot();
  request.sessions = session_filter(context, arguments);
  if (arguments.session) {
    request.sessions.only = session_named(context, *arguments.session).id;
  }
  SearchAnswer answer{.result = search::search(store, request),
                      .stays_whole = arguments.limit.has_value()};
  for (const search::Hit& hit : answer.result.findings.hits) {
    if (answer.sessions.contains(hit.session)) continue;
    answer.sessions[hit.session] = view_of(context, history::load_session(store, hit.session));
  }
  add_model_part(context, answer);
  if (searches_board && request.page.empty())
    answer.board =
        on_the_board(context, search::with_corrections(request.query, answer.result.corrections));
  answer.coverage = coverage_of(context, answer.sessions.empty(), [&](const Stop& stop) {
    if (arguments.session || !request.page.empty()) return false;
    request.sessions.scope = history::Scope::everything();
    request.limit = 1;
    request.models_folder.clear();
    request.stop = stop;
    return !search::search(store, request).findings.hits.empty();
  });
  return answer;
}

std::string_view search_mode_name(search::SearchMode mode) {
  constexpr std::array names{"words", "literal", "regex", "list"};
  return names.at(static_cast<std::size_t>(mode));
}

Json hit_json(const search::Hit& hit, const history::Session& session) {
  Json highlights = Json::array();
  for (const TextRange span : hit.snippet.highlights) highlights.push_back({span.begin, span.end});
  return {{"session", session.info.id},          {"seq", hit.seq},
          {"kind", name_of(hit.kind)},           {"time", time_json(hit.time)},
          {"snippet", stored(hit.snippet.text)}, {"highlights", highlights},
          {"tool", or_null(hit.tool)},           {"failed", hit.failed},
          {"host", session.info.host},           {"workspace", session.workspace_path},
          {"title", stored(session.title())}};
}

// In the order of their best hits.
std::vector<history::SessionId> sessions_in_order(const SearchAnswer& answer) {
  std::vector<history::SessionId> sessions;
  std::set<history::SessionId> listed;
  for (const search::Hit& hit : answer.result.findings.hits) {
    if (listed.insert(hit.session).second) sessions.push_back(hit.session);
  }
  return sessions;
}

Json board_hit_json(const answers::BoardHit& hit) {
  return {{"task", id_or_null(hit.task)},
          {"fact", id_or_null(hit.fact)},
          {"label", hit.label},
          {"time", time_json(hit.time)},
          {"snippet", stored(hit.snippet.text)}};
}

Json correction_json(const search::Correction& correction) {
  return {{"typed", correction.typed}, {"meant", stored(correction.meant)}};
}

std::string_view why_stopped(const SearchAnswer& answer) {
  const search::SearchResult& result = answer.result;
  if (result.findings.stopped == StopReason::cancelled) return "cancelled";
  if (result.findings.stopped == StopReason::deadline) return "deadline";
  if (answer.coverage.logs_left > 0) return "backlog";
  return result.next_page.empty() ? "done" : "limit";
}

Json to_json(const SearchAnswer& answer) {
  const search::SearchResult& result = answer.result;
  Json hits = Json::array();
  for (const search::Hit& hit : result.findings.hits) {
    hits.push_back(hit_json(hit, answer.sessions.at(hit.session).session));
  }
  Json sessions = Json::array();
  for (const history::SessionId id : sessions_in_order(answer))
    sessions.push_back(session_json(answer.sessions.at(id)));
  return with_coverage(
      {{"hits", hits},
       {"sessions", sessions},
       {"board", json_array(answer.board, board_hit_json)},
       {"corrections", json_array(result.corrections, correction_json)},
       {"ranking", ranking_names.at(static_cast<std::size_t>(result.ranking))},
       {"embedded_percent", answer.vectors.in_all > 0 ? Json(answer.vectors.percent()) : Json()},
       {"mode", search_mode_name(result.mode)},
       {"complete", answer.is_complete()},
       {"inconclusive", hits.empty() && !answer.is_complete()},
       {"stopped", why_stopped(answer)},
       {"sessions_checked", result.findings.sessions_checked},
       {"sessions_total", result.sessions_in_all},
       {"blocks_read", result.findings.blocks_read},
       {"next_page", or_null(result.next_page)}},
      answer.coverage);
}

std::string session_heading(const history::Session& session, Time time, const Style& style) {
  std::string about = fmt::format("{} · {}", safe_line(session.info.host), short_time(time));
  if (style.shows_workspaces) about += " · " + safe_line(file_name(session.workspace_path));
  constexpr std::size_t shortest_title = 20;
  const std::size_t room = style.columns == 0
                               ? title_characters
                               : style.columns - std::min(style.columns, display_width(about) + 2);
  const std::string title =
      cut_to_width(safe_line(session.title()), std::clamp(room, shortest_title, title_characters));
  return fmt::format("{}  {}\n", style.bold(title), style.dim(about));
}

std::string session_hits(const SearchAnswer& answer, history::SessionId id, const Style& style) {
  const SessionView& view = answer.sessions.at(id);
  std::string text;
  for (const search::Hit& hit : answer.result.findings.hits) {
    if (hit.session != id) continue;
    if (text.empty()) text = session_heading(view.session, hit.time, style);
    std::string label =
        safe_line(label_of({.event = {.kind = hit.kind, .tool = hit.tool, .failed = hit.failed}}));
    if (answer.result.ranking == search::Ranking::meaning && hit.snippet.highlights.empty())
      label += ", by meaning only";
    text += fmt::format(
        "  {}  {}\n{}", style.name(fmt::format("{} #{}", safe_line(view.short_id), hit.seq)),
        hit.failed ? style.bad(label) : style.dim(label), snippet_lines(hit.snippet, style));
  }
  return text + "\n";
}

std::string board_hits(const SearchAnswer& answer, const Style& style) {
  if (answer.board.empty()) return {};
  std::string text = style.bold("On the board") + "\n";
  for (const answers::BoardHit& hit : answer.board)
    text += fmt::format("  {}\n{}", style.name(hit.label), snippet_lines(hit.snippet, style));
  return text + "\n";
}

std::string model_note(const SearchAnswer& answer) {
  if (answer.result.ranking == search::Ranking::words) return {};
  if (answer.vectors.in_all == 0)
    return answer.result.ranking == search::Ranking::reranked && answer.result.sessions_in_all > 0
               ? "The server lacks pgvector, so the model only reranked the hits by words.\n"
               : "";
  if (answer.vectors.is_complete()) return {};
  return fmt::format("{}% of the history is searched by meaning so far, and all of it by words.\n",
                     answer.vectors.percent());
}

std::string search_summary(const SearchAnswer& answer) {
  const search::SearchResult& result = answer.result;
  const search::Findings& findings = result.findings;
  const char* const no_hits = answer.board.empty() ? "No hits" : "No hits in the history";
  constexpr std::array ways{"by words", "by exact text", "by pattern", "by filters"};
  const char* const how = result.ranking == search::Ranking::meaning
                              ? "by words and meaning"
                              : ways.at(static_cast<std::size_t>(result.mode));
  const std::string sessions = counted(result.sessions_in_all, "session");
  // A scan starts at the latest session, and ends when it has enough.
  const bool found_enough = findings.stopped == StopReason::none && !findings.hits.empty() &&
                            findings.sessions_checked < result.sessions_in_all;
  std::string summary = fmt::format(
      "{}{} ({}, {}", findings.hits.empty() ? no_hits : counted(std::ssize(findings.hits), "hit"),
      findings.hits.empty() && !answer.is_complete() ? ", but this is inconclusive" : "", how,
      found_enough
          ? "from the latest of " + sessions
          : fmt::format("{} of {} checked", with_commas(findings.sessions_checked), sessions));
  if (findings.stopped == StopReason::deadline) summary += "; stopped at the deadline";
  if (findings.stopped == StopReason::cancelled) summary += "; cancelled";
  return summary + ").\n";
}

TextOutput to_text(const SearchAnswer& answer, const Style& style) {
  TextOutput output{.notes = search_summary(answer) + model_note(answer) +
                             coverage_notes(answer.coverage)};
  for (const auto& [typed, meant] : answer.result.corrections)
    output.result +=
        fmt::format("No session that was searched has \"{}\", so this is for \"{}\".\n\n",
                    safe_line(typed), safe_line(meant));
  const std::vector<search::Hit>& hits = answer.result.findings.hits;
  for (const history::SessionId id : sessions_in_order(answer))
    output.result += session_hits(answer, id, style);
  output.result += board_hits(answer, style);
  if (!hits.empty()) {
    output.notes += read_one_note(answer.sessions.at(hits[0].session), hits[0].seq, style);
  } else if (answer.result.sessions_in_all == 0 && answer.coverage.other_workspaces == 0 &&
             answer.is_complete()) {
    output.notes += fmt::format("{} doctor shows where logs are looked for.\n", style.program);
  }
  if (!answer.result.next_page.empty())
    output.notes += fmt::format("More: add --page {}\n", answer.result.next_page);
  return output;
}

constexpr std::array search_tools{McpTool{
    .name = "search",
    .description = "Search what coding agents said and did in this project before: prompts, "
                   "replies, commands and their output. Use it before you redo work or debug a "
                   "familiar error. Each hit starts with SESSION #SEQ, for expand.",
    .parameters = "query literal regex kind file failed session since limit page workspace",
    .max_limit = 30,
    .position = 10}};

}  // namespace

extern constinit const Operation search_operation{
    .name = "search",
    .summary = "Search everything your agents said and did",
    .examples = R"(search connection pool
search why did we drop the retry loop in March
search '"too many clients"' --failed --since 2w
search --kind prompt --since monday
search --literal 'pool.end()' --file src/db/pool.ts
search --regex 'E[0-9]{4}' --all-workspaces)",
    .frontends = Frontends::all,
    .survives_damage = true,
    .handler = handler<run_search, search_parameters>,
    .tools = search_tools,
};

}  // namespace annals::ops
