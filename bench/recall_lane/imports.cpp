// A first import against its peers, and catching up afterwards.
#include <fmt/core.h>

#include <filesystem>
#include <fstream>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "recall_lane/lane.hpp"
#include "recall_lane/plain_fts5.hpp"

namespace annals::bench {
namespace {

// An import's answer: how many events it holds, and where the rare word is.
Rows with_event_count(Rows rows, const std::string& events) {
  rows.push_back(events + " events");
  return rows;
}

Engine annals_import(const Run& run, const Fixture& history) {
  return {"annals", [&] {
            remove_tree(history.store());
            const Trial import = ask_annals(run, history.home, {"index"}, members({"events"}));
            const Trial search = ask_annals(
                run, history.home, {"search", rare_word, "--all-workspaces"}, hits_by_session);
            return Trial{import.sample, with_event_count(search.answer, import.answer.at(0))};
          }};
}

Engine plain_fts5_import(const Fixture& history) {
  const auto run = [&history] {
    PlainFts5 table(history.home + "/plain.db");
    const Sample sample = table.insert(history.decoded_text);
    CountsBySession counts;
    for (const std::string& session : table.best_sessions(rare_word, 100)) ++counts[session];
    return Trial{
        sample,
        with_event_count(rows_of(counts),
                         query_sqlite_file(table.path(), "SELECT max(rowid) FROM events").at(0))};
  };
  return {.name = "plain FTS5", .run = run, .is_whole_process = false};
}

std::string agentsview_database(const Fixture& history) {
  return history.home + "/.agentsview/sessions.db";
}

// It stores messages, not events, so only the rare word's places can be compared.
Engine agentsview_import(const Run& run, const Fixture& history, const std::string& program) {
  const auto import = [&run, &history, program] {
    remove_tree(history.home + "/.agentsview");
    const Sample sample = run.time(history.home, {program, "sync"}).sample;
    return Trial{sample,
                 query_sqlite_file(
                     agentsview_database(history),
                     "SELECT session_id || ' ' || count(*) FROM messages WHERE id IN "
                     "(SELECT rowid FROM messages_fts(?)) GROUP BY session_id ORDER BY session_id",
                     rare_word)};
  };
  return {"agentsview", import, rows_of(history.rare)};
}

void add_agentsview_share(Run& run, const Fixture& history) {
  const std::string bytes =
      query_sqlite_file(
          agentsview_database(history),
          "SELECT (SELECT sum(length(CAST(content AS BLOB))) FROM messages) + "
          "(SELECT sum(length(CAST(input_json || coalesce(result_content, '') AS BLOB))) FROM "
          "tool_calls) + "
          "(SELECT coalesce(sum(length(CAST(content AS BLOB))), 0) FROM tool_result_events)")
          .at(0);
  run.report().figures.push_back(
      {"Text that agentsview stores, over all the text, " + history.label,
       static_cast<double>(parse_integer(bytes).value_or(0)) /
           static_cast<double>(history.text_bytes)});
}

void measure_catching_up(Run& run, const Fixture& history) {
  // The bytes read are part of the answer: reading more fails the run.
  const AnswerOf work = members({"files", "events", "bytes"});
  run.hold_quick({"Catching up after nothing, " + history.label,
                  Rows{"0", "0", "0"},
                  {annals_engine(run, history.home, {"index"}, work)}});
  int lines = 0;
  const auto append_and_index = [&] {
    const std::int64_t bytes = append_prompt(history, fmt::format("one more line, {}", ++lines));
    Trial trial = ask_annals(run, history.home, {"index"}, work);
    if (trial.answer.back() == std::to_string(bytes)) trial.answer.back() = "the line";
    return trial;
  };
  run.hold_quick({"Catching up after one line, " + history.label,
                  Rows{"1", "1", "the line"},
                  {{"annals", append_and_index}}});
}

}  // namespace

double folder_bytes(const std::string& folder) {
  std::int64_t bytes = 0;
  list_folder(folder, [&bytes](const FolderEntry& entry) {
    bytes += entry.stamp().value_or(FileStamp{}).size;
  });
  return static_cast<double>(bytes);
}

void measure_import(Run& run, const Fixture& history, bool is_large) {
  const std::string request = "First import, " + history.label;
  // The large history was just written, so it is warm, and another round would take minutes.
  Contest contest{
      .request = request,
      .expected = with_event_count(rows_of(history.rare), std::to_string(history.events)),
      .engines = {annals_import(run, history), plain_fts5_import(history)},
      .warms_up = !is_large};
  const std::string agentsview = is_large ? "" : run.peer("agentsview");
  if (!agentsview.empty()) contest.engines.push_back(agentsview_import(run, history, agentsview));
  run.hold_slow(contest);
  if (run.report().find(request, "annals") == nullptr)
    throw Error(ErrorCode::bad_input, "nothing more can be measured without an import");

  run.add_peak_memory("Import memory in MB, " + history.label, {request, "annals"}, 200);
  run.report().figures.push_back(
      {"Store over logs, " + history.label,
       folder_bytes(history.store()) / static_cast<double>(history.log_bytes), 0.3});
  run.add_ratio("First import over plain FTS5, " + history.label, {request, "annals"},
                {request, "plain FTS5"}, 1);
  if (!agentsview.empty()) {
    run.add_ratio("First import over agentsview, " + history.label, {request, "annals"},
                  {request, "agentsview"}, 1.0 / 3);
    add_agentsview_share(run, history);
  }
  measure_catching_up(run, history);
}

// Each check for news asks the kernel about every log, as `find` does to read their sizes.
void measure_many_logs(Run& run) {
  const int logs = run.options().is_full_scale ? 50'000 : 200;
  const std::string home = run.folder() + "/many";
  const std::string projects = home + "/.claude/projects";
  for (int log = 0; log < logs; ++log) {
    const std::string folder = fmt::format("{}/project-{}", projects, log % 100);
    std::filesystem::create_directories(folder);
    std::ofstream(fmt::format("{}/{:036}.jsonl", folder, log)) << fmt::format(
        R"({{"type":"user","sessionId":"{0:036}","uuid":"{0:036}","message":{{"content":"hello"}}}})"
        "\n",
        log);
  }
  if (ask_annals(run, home, {"index"}, members({"events"})).answer != Rows{std::to_string(logs)})
    run.report().failures.emplace_back("not all of the many logs were read");

  const auto find_empty = [&] {
    const TimedOutput timed = run.time(home, {"find", projects, "-type", "f", "-size", "0"});
    return Trial{timed.sample, {std::to_string(timed.output.size())}};
  };
  const std::string request = "The check for news among " + counted(logs, "log");
  run.hold_quick({request,
                  Rows{"0"},
                  {annals_engine(run, home, {"index"}, members({"files"})), {"find", find_empty}}});
  run.add_ratio(request + " over find", {request, "annals"}, {request, "find"}, 0.5);
  remove_tree(home);
}

}  // namespace annals::bench
