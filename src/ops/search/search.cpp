// `annals search`
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/coverage.hpp"
#include "ops/output/json.hpp"
#include "ops/sessions/event.hpp"
#include "ops/sessions/filter.hpp"
#include "ops/sessions/session_view.hpp"
#include "redact/output.hpp"
#include "search/outline.hpp"
#include "search/search.hpp"

namespace annals::ops {
namespace {

constexpr std::int64_t default_hits = 10;
constexpr std::int64_t default_hits_for_model = 6;  // They fit the cap on text for a model.
constexpr std::size_t title_characters = 60;
constexpr std::size_t max_snippet_columns = 110;

struct SearchArguments : SessionFilterArguments {
  std::vector<std::string> query;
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
    positional<&SearchArguments::query>(
        "query", "QUERY", "words, a question, or \"an exact phrase\"", Use::one_or_more),
    flag<&SearchArguments::literal>("literal", "find every event that holds exactly this text"),
    flag<&SearchArguments::regex>("regex", "find every event that matches this RE2 pattern"),
    flag<&SearchArguments::ignore_case>("ignore-case", "for --literal and --regex"),
    option<&SearchArguments::limit>("limit", "N", "hits a page (default 10)"),
    option<&SearchArguments::page>("page", "TOKEN", "continue from an earlier page"),
    option<&SearchArguments::per_session>("per-session", "N",
                                          "most hits a session (default 2 for words; 0 is all)"),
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
  Coverage coverage;
  bool stays_whole = false;  // The caller chose its size.

  [[nodiscard]] bool is_complete() const {
    return result.findings.stopped == StopReason::none && coverage.is_complete();
  }
};

std::vector<EventKind> kinds_in(const SearchArguments& arguments) {
  std::vector<EventKind> kinds;
  for (const std::string& list : arguments.kind) {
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

search::EventFilter event_filter(Context& context, const SearchArguments& arguments) {
  std::string file = context.caller.environment().expand_home(arguments.file);
  // The filter matches a path's last components, so a relative start adds nothing.
  while (file.starts_with("./") || file.starts_with("../")) file.erase(0, file.find('/') + 1);
  if (file.size() > 1 && file.ends_with('/')) file.pop_back();
  return {.kinds = kinds_in(arguments),
          .tool = arguments.tool,
          .file = file,
          .failed_only = arguments.failed,
          .since = arguments.since.start,
          .until = arguments.until.end};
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
  answer.coverage = coverage_of(context, answer.sessions.empty());
  return answer;
}

std::string_view search_mode_name(search::SearchMode mode) {
  constexpr std::array names{"words", "literal", "regex"};
  return names.at(static_cast<std::size_t>(mode));
}

Json hit_json(const search::Hit& hit, const history::Session& session) {
  Json highlights = Json::array();
  for (const Span span : hit.snippet.highlights) highlights.push_back({span.begin, span.end});
  return {{"session", session.info.id},          {"seq", hit.seq},
          {"kind", name_of(hit.kind)},           {"time", time_json(hit.time)},
          {"snippet", stored(hit.snippet.text)}, {"highlights", highlights},
          {"tool", or_null(hit.tool)},           {"failed", hit.failed},
          {"host", session.info.host},           {"workspace", session.workspace_path},
          {"title", stored(session.title())}};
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
  return with_coverage({{"hits", hits},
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

// Lays a snippet's pieces out as indented lines, with each run of white space as one space.
class SnippetLines {
 public:
  explicit SnippetLines(const Style& style) : style_(&style) {}

  void add(std::string_view piece, bool is_match) {
    std::string text = safe(piece);
    std::ranges::replace_if(text, is_space, ' ');
    const std::vector<std::string_view> words = split(text, ' ');
    for (const std::string_view& word : words) {
      if (&word != words.data()) end_word();
      word_ += is_match ? style_->match(word) : std::string(word);
      word_width_ += count_characters(word);
    }
  }

  [[nodiscard]] std::string finish() {
    end_word();
    return text_ + "\n";
  }

 private:
  void end_word() {
    if (word_.empty()) return;
    const bool wraps = style_->columns != 0 && width_ > 1 &&
                       width_ + 1 + word_width_ > std::min(style_->columns, max_snippet_columns);
    text_ += (wraps ? "\n  " : " ") + word_;
    width_ = (wraps ? 1 : width_) + 1 + word_width_;
    word_.clear();
    word_width_ = 0;
  }

  const Style* style_;
  std::string text_ = " ";
  std::size_t width_ = 1;
  std::string word_;
  std::size_t word_width_ = 0;
};

std::string snippet_lines(const search::Snippet& snippet, const Style& style) {
  SnippetLines lines(style);
  std::size_t done = 0;
  for (const Span highlight : snippet.highlights) {
    lines.add(Span{done, highlight.begin}.in(snippet.text), false);
    lines.add(highlight.in(snippet.text), true);
    done = highlight.end;
  }
  lines.add(std::string_view(snippet.text).substr(done), false);
  return lines.finish();
}

std::string hit_heading(const search::Hit& hit, const SessionView& view, const Style& style) {
  const history::Session& session = view.session;
  const std::string place = fmt::format("{} #{}", safe_line(view.short_id), hit.seq);
  const std::string label =
      safe_line(label_of({.event = {.kind = hit.kind, .tool = hit.tool, .failed = hit.failed}}));
  std::string about =
      fmt::format("{} · {}", safe_line(session.info.host), search::short_time(hit.time));
  if (style.shows_workspaces) about += " · " + safe_line(file_name(session.workspace_path));

  // The title gets what is left of the line, after 7 columns of separators.
  const std::size_t used = count_characters(place + label + about) + 7;
  const std::size_t room =
      style.columns == 0 ? title_characters : style.columns - std::min(style.columns, used);
  if (room > 10 && !session.title().empty()) {
    about += " · " + safe_line(session.title(), std::min(room, title_characters));
  }
  return fmt::format("{}  {}  {}\n", style.name(place),
                     hit.failed ? style.bad(label) : style.bold(label), style.dim(about));
}

std::string search_summary(const SearchAnswer& answer) {
  const search::SearchResult& result = answer.result;
  const search::Findings& findings = result.findings;
  std::string summary = fmt::format(
      "{}{} ({} search, {} of {} checked",
      findings.hits.empty() ? "No hits" : counted(std::ssize(findings.hits), "hit"),
      findings.hits.empty() && !answer.is_complete() ? ", but this is inconclusive" : "",
      search_mode_name(result.mode), with_commas(findings.sessions_checked),
      counted(result.sessions_in_all, "session"));
  if (findings.stopped == StopReason::deadline) summary += "; stopped at the deadline";
  if (findings.stopped == StopReason::cancelled) summary += "; cancelled";
  return summary + ").\n";
}

TextOutput to_text(const SearchAnswer& answer, const Style& style) {
  TextOutput output{.notes = search_summary(answer) + coverage_notes(answer.coverage)};
  const std::vector<search::Hit>& hits = answer.result.findings.hits;
  for (const search::Hit& hit : hits) {
    output.result += hit_heading(hit, answer.sessions.at(hit.session), style) +
                     snippet_lines(hit.snippet, style) + "\n";
  }
  if (!hits.empty()) {
    output.notes +=
        fmt::format("Read one: {} show {} --around {}\n", style.program,
                    shell_quoted(answer.sessions.at(hits[0].session).short_id), hits[0].seq);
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
search --literal 'pool.end()' --file src/db/pool.ts
search --regex 'E[0-9]{4}' --all-workspaces)",
    .frontends = Frontends::all,
    .survives_damage = true,
    .handler = handler<run_search, search_parameters>,
    .tools = search_tools,
};

}  // namespace annals::ops
