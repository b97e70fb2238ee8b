#include "api/results.hpp"

#include <array>
#include <cmath>

#include "api/encoding.hpp"
#include "base/text.hpp"
#include "redact/output.hpp"

namespace annals::api {

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json or_null(const std::optional<std::int64_t>& number) { return number ? Json(*number) : Json(); }
Json time_json(Time time) { return time == 0 ? Json() : Json(format_time(time)); }

std::string stored(std::string_view text, std::size_t max_characters) {
  return redact::escape_for(text, redact::Destination::program, max_characters);
}

Json with_lines(Json json, const WrittenLines& lines) {
  if (!lines.file.empty()) {
    json["out"] = lines.file;
    return json;
  }
  Json& records = json["records"] = Json::array();
  for (const std::string& record : lines.records) records.push_back(Json::parse(record));
  return json;
}

Json encode(const Tokens& tokens) {
  return {{"input", tokens.input},
          {"output", tokens.output},
          {"cache_read", tokens.cache_read},
          {"cache_write", tokens.cache_write}};
}

Json encode(const SessionView& view) {
  const history::Session& session = view.session;
  return {{"id", session.info.id},
          {"host", session.info.host},
          {"workspace", session.workspace_path},
          {"cwd", session.info.cwd},
          {"branch", or_null(session.info.branch)},
          {"title", stored(session.title())},
          {"parent", or_null(session.info.parent)},
          {"subagent", session.info.is_subagent},
          {"started", time_json(session.started)},
          {"ended", time_json(session.ended)},
          {"events", session.events},
          {"prompts", session.prompts},
          {"tool_calls", session.tool_calls},
          {"tokens", encode(view.tokens)},
          {"resume", or_null(view.resume)}};
}

namespace {

using api::encode;

Json encode(const history::Loss& loss) {
  return {{"id", loss.id},
          {"title", stored(loss.title)},
          {"events_lost", loss.events_lost},
          {"whole", loss.is_whole}};
}

Json encode(const search::ShownEvent& shown) {
  const Event& event = shown.event;
  Json json{{"seq", shown.seq},
            {"kind", name_of(event.kind)},
            {"time", time_json(event.time)},
            {"text", stored(event.text, shown.max_characters)}};
  const bool is_call = event.kind == EventKind::tool_call;
  if (!is_call && event.kind != EventKind::tool_result) return json;
  json.update(
      {{"tool", or_null(event.tool)},
       {"call_id", event.call_id},
       {is_call ? "result_seq" : "call_seq", shown.partner != 0 ? Json(shown.partner) : Json()},
       {"files_read", event.files_read},
       {"files_edited", event.files_edited},
       {"subagent", or_null(event.subagent)}});
  if (is_call) {
    json["command"] = or_null(stored(event.command, shown.max_characters));
  } else {
    json.update({{"failed", event.failed},
                 {"exit_code", or_null(event.exit_code)},
                 {"duration_ms", or_null(event.duration_ms)}});
  }
  return json;
}

Json encode(const HostHealth& host) {
  Json folders = Json::array();
  for (const HostHealth::Folder& folder : host.folders) {
    folders.push_back({{"path", folder.path}, {"exists", folder.exists}, {"logs", folder.logs}});
  }
  return {{"host", host.name},
          {"folders", folders},
          {"sessions", host.sessions},
          {"skipped_lines", host.skipped_lines},
          {"unknown_records", host.unknown_records}};
}

template <class Item>
Json encode_each(const std::vector<Item>& items) {
  Json array = Json::array();
  for (const Item& item : items) array.push_back(encode(item));
  return array;
}

Json problems_in(const std::vector<history::LogNotes>& logs) {
  Json problems = Json::array();
  for (const history::LogNotes& log : logs) {
    for (const hosts::Problem& problem : log.problems) {
      problems.push_back({{"file", log.path},
                          {"line", problem.line},
                          {"reason", problem.reason},
                          {"skipped", problem.skipped}});
    }
  }
  return problems;
}

Json with_coverage(Json json, const Coverage& coverage) {
  json.emplace("complete", coverage.is_complete());
  json["damaged_sessions"] = encode_each(coverage.damaged);
  json["logs_left"] = coverage.logs_left;
  if (coverage.other_workspaces) json["other_workspaces"] = *coverage.other_workspaces;
  return json;
}

Json encode_hit(const search::Hit& hit, const history::Session& session) {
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

Json encode(const SearchAnswer& answer) {
  const search::SearchResult& result = answer.result;
  Json hits = Json::array();
  for (const search::Hit& hit : result.findings.hits) {
    hits.push_back(encode_hit(hit, answer.sessions.at(hit.session).session));
  }
  return with_coverage({{"hits", hits},
                        {"mode", name_of(result.mode)},
                        {"complete", answer.is_complete()},
                        {"inconclusive", hits.empty() && !answer.is_complete()},
                        {"stopped", why_stopped(answer)},
                        {"sessions_checked", result.findings.sessions_checked},
                        {"sessions_total", result.sessions_in_all},
                        {"blocks_read", result.findings.blocks_read},
                        {"next_page", or_null(result.next_page)}},
                       answer.coverage);
}

Json encode(const ShowAnswer& answer) {
  constexpr std::array folds{"every_line", "prompts_with_tools", "prompts", "every_nth_prompt"};
  Json json{{"session", encode(answer.session)}};
  if (const auto* outline = std::get_if<search::Outline>(&answer.content)) {
    json.update({{"outline", stored(outline->text)},
                 {"fold", folds.at(static_cast<std::size_t>(outline->fold))},
                 {"every", outline->every}});
  } else {
    const auto& excerpt = std::get<search::Excerpt>(answer.content);
    json["events"] = encode_each(excerpt.events);
    json["omitted"] = excerpt.omitted;
  }
  if (!answer.written_to.empty()) json["out"] = answer.written_to;
  return with_coverage(std::move(json), answer.coverage);
}

Json encode(const SessionList& list) {
  return with_coverage({{"sessions", encode_each(list.sessions)}, {"total", list.total}},
                       list.coverage);
}

Json encode(const history::Spending& spending) {
  const auto rounded = [](const std::optional<double>& number, double steps) {
    return number ? Json(std::round(*number * steps) / steps) : Json();
  };
  return {{"tokens", encode(spending.tokens)},
          {"total_tokens", spending.tokens.total()},
          {"cache_hit_rate", rounded(spending.cache_hit_rate(), 1e6)},
          {"cost_usd", rounded(spending.cost_usd, 1e9)},
          {"unpriced_tokens", spending.unpriced_tokens}};
}

Json encode(const UsageReport& report) {
  std::vector<std::string> keys;
  keys.reserve(report.usage.keys.size());
  for (const history::UsageKey key : report.usage.keys) keys.emplace_back(name_of(key));
  Json rows = Json::array();
  for (const history::UsageRow& row : report.usage.rows) {
    Json& json = rows.emplace_back();
    for (std::size_t at = 0; at < keys.size(); ++at) json[keys[at]] = or_null(row.labels[at]);
    json.update(encode(row.spending));
  }
  return with_coverage({{"by", keys},
                        {"rows", rows},
                        {"totals", encode(report.usage.total)},
                        {"hook_tokens", report.hook_tokens}},
                       report.coverage);
}

Json encode(const history::ImportReport& report) {
  return with_coverage({{"files", report.files},
                        {"sessions", report.sessions},
                        {"events", report.events},
                        {"skipped_lines", report.skipped_lines},
                        {"bytes", report.bytes},
                        {"problems", problems_in(report.notes)},
                        {"unreadable", report.failures}},
                       {report.files_left});
}

Json encode(const ExportReport& report) {
  return with_coverage(
      with_lines({{"sessions", report.sessions}, {"events", report.events}}, report.lines),
      report.coverage);
}

Json encode(const ForgetReport& report) {
  return {{"sessions", encode_each(report.sessions)},
          {"dry_run", report.is_dry_run},
          {"left", report.left}};
}

Json encode(const RedactReport& report) {
  return {{"sessions", report.changes.sessions},
          {"events", report.changes.events},
          {"secrets", report.changes.secrets},
          {"board_secrets", report.board_secrets},
          {"dry_run", report.is_dry_run}};
}

Json encode(const WorkspaceList& list) {
  Json workspaces = Json::array();
  for (const auto& [workspace, sessions, last_active] : list.workspaces) {
    workspaces.push_back({{"path", workspace.path},
                          {"remote", or_null(workspace.remote)},
                          {"sessions", sessions},
                          {"last_active", time_json(last_active)},
                          {"current", workspace.id == list.current}});
  }
  return {{"workspaces", workspaces}};
}

Json encode(const Backup& backup) {
  return {{"folder", backup.folder},
          {"files", backup.files},
          {"bytes", backup.bytes},
          {"logs_left", backup.coverage.logs_left}};
}

Json encode(const Salvage& salvage) {
  return {{"folder", salvage.folder},
          {"sessions", salvage.sessions},
          {"lost_sessions", encode_each(salvage.lost_sessions)},
          {"other_losses", salvage.other_losses}};
}

Json encode(const MergeReport& report) {
  return {{"from", report.from},
          {"into", report.into},
          {"sessions", report.sessions},
          {"board", report.moved_board}};
}

Json encode(const DoctorReport& checkup) {
  Json hooks = Json::array();
  for (const auto& [host, command, fault] : checkup.hooks)
    hooks.push_back(
        {{"host", host}, {"command", command}, {"ok", fault.empty()}, {"fault", or_null(fault)}});
  return with_coverage({{"ok", checkup.damage.empty()},
                        {"store",
                         {{"path", checkup.store},
                          {"format_version", checkup.format_version},
                          {"bytes", checkup.store_bytes},
                          {"writable", checkup.is_writable},
                          {"damage", checkup.damage},
                          {"lost_sessions", encode_each(checkup.lost_sessions)}}},
                        {"config", or_null(checkup.config)},
                        {"sessions_under_old_rules", checkup.sessions_under_old_rules},
                        {"hosts", encode_each(checkup.hosts)},
                        {"hooks", hooks},
                        {"hook_problems", checkup.hook_problems},
                        {"named_paths", checkup.named_paths},
                        {"problems", problems_in(checkup.troubled_logs)},
                        {"unreadable", checkup.failures}},
                       checkup.coverage);
}

template <class... Kinds>
bool holds_one_of(const Result& result) {
  return (std::holds_alternative<Kinds>(result) || ...);
}

// Paths and arguments need not be UTF-8.
std::string serialise(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

std::string_view name_of(search::SearchMode mode) {
  constexpr std::array names{"words", "literal", "regex"};
  return names.at(static_cast<std::size_t>(mode));
}

bool is_of_board(const Result& result) {
  return holds_one_of<TaskAnswer, TaskList, board::Fact, board::View>(result);
}

bool holds_stored_text(const Result& result) {
  return holds_one_of<SearchAnswer, ShowAnswer, SessionList, GuardReport, ProfileAnswer,
                      PrefixAnswer, ComparisonAnswer, QueryAnswer, WhyAnswer, FixAnswer,
                      BriefAnswer, StatusReport>(result) ||
         is_of_board(result);
}

int exit_status_of(const Result& result) {
  if (const auto* affected = std::get_if<AffectedAnswer>(&result))
    return affected->run ? affected->run->status : 0;
  if (const auto* gate = std::get_if<profile::Gate>(&result)) return gate->has_passed() ? 0 : 1;
  if (const auto* shown = std::get_if<ShowAnswer>(&result))
    return std::ranges::count(shown->coverage.damaged, shown->session.session.key,
                              &history::Loss::key) > 0
               ? 1
               : 0;
  const auto* checkup = std::get_if<DoctorReport>(&result);
  const auto* task = std::get_if<TaskAnswer>(&result);
  return (checkup != nullptr && !checkup->damage.empty()) || (task != nullptr && task->has_failed)
             ? 1
             : 0;
}

std::string to_json(const Result& result) {
  return serialise(std::visit([](const auto& typed) { return encode(typed); }, result));
}

std::string to_json(const Error& error) {
  return serialise(
      {{"error",
        {{"code", name_of(error.code())}, {"message", error.what()}, {"hint", error.hint()}}}});
}

}  // namespace annals::api
