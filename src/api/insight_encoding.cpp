#include "api/encoding.hpp"

namespace annals::api {
namespace {

constexpr std::size_t prompt_characters = 2000;

template <class Record>
Json briefly(const std::vector<Record>& records) {
  Json list = Json::array();
  for (const Record& record : records) list.push_back(encode_briefly(record));
  return list;
}

Json session_json(const SessionView& view, const answers::EditingSession& editing) {
  Json json = encode(view);
  json["prompt"] = stored(editing.turns.back().prompt, prompt_characters);
  for (const answers::EditingTurn& turn : editing.turns)
    json["turns"].push_back({{"seq", turn.seq},
                             {"time", time_json(turn.time)},
                             {"edits", turn.edits},
                             {"prompt", stored(turn.prompt, prompt_characters)}});
  return json;
}

}  // namespace

Json encode(const WhyAnswer& answer) {
  const answers::Why& why = answer.why;
  Json sessions = Json::array();
  for (std::size_t at = 0; at < why.sessions.size(); ++at)
    sessions.push_back(session_json(answer.sessions[at], why.sessions[at]));
  Json commits = Json::array();
  for (const auto& [commit, session] : why.commits)
    commits.push_back(
        {{"id", commit.id}, {"subject", stored(commit.subject)}, {"session", or_null(session)}});
  return {{"path", why.path},
          {"sessions", sessions},
          {"tasks", briefly(why.tasks)},
          {"decisions", briefly(why.decisions)},
          {"commits", commits},
          {"tests", why.tests.tests},
          {"complete", !why.has_more_sessions && answer.coverage.logs_left == 0}};
}

Json encode(const FixAnswer& answer) {
  Json fixes = Json::array();
  for (const answers::Fix& fix : answer.fixes) {
    fixes.push_back({{"session", fix.session.info.id},
                     {"host", fix.session.info.host},
                     {"time", time_json(fix.time)},
                     {"command", stored(fix.command)},
                     {"failed_seq", fix.failed_seq},
                     {"passed_seq", fix.passed_seq},
                     {"commands", fix.commands},
                     {"files", fix.files}});
  }
  return {{"error_line", answer.error},
          {"fixes", fixes},
          {"complete", !answer.was_stopped && answer.coverage.logs_left == 0}};
}

Json encode(const BriefAnswer& answer) {
  const answers::Brief& brief = answer.brief;
  return {{"session", encode(answer.session)},
          {"goal", stored(brief.goal)},
          {"prompts", brief.latest_prompts},
          {"last_reply", stored(brief.last_reply)},
          {"todo", or_null(brief.todo)},
          {"tasks", briefly(brief.tasks.items)},
          {"blockers", briefly(brief.blockers.items)},
          {"decisions", briefly(brief.decisions.items)},
          {"files", brief.files.items},
          {"failing", brief.failing.items},
          {"not_run", brief.not_run.items},
          {"more",
           {{"tasks", brief.tasks.more},
            {"blockers", brief.blockers.more},
            {"files", brief.files.more},
            {"failing", brief.failing.more},
            {"not_run", brief.not_run.more}}}};
}

Json encode(const StatusReport& answer) {
  Json json{{"workspace", or_null(answer.workspace)},
            {"total_sessions", answer.latest.total},
            {"sessions", Json::array()},
            {"ready", briefly(answer.ready)}};
  for (const SessionView& view : answer.latest.sessions) json["sessions"].push_back(encode(view));
  for (const board::List list :
       {board::List::tasks, board::List::ready, board::List::blockers, board::List::late})
    json["totals"][std::string(view_names.at(static_cast<std::size_t>(list)))] =
        answer.totals.of(list);
  for (const auto& [command, gives] : answer.next)
    json["next"].push_back({{"command", command}, {"gives", gives}});
  return json;
}

}  // namespace annals::api
