// Listing tasks, whole-process, against Backlog.md.
#include <fmt/format.h>

#include <algorithm>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "board_lane/lane.hpp"

namespace annals::bench {
namespace {

// Both print a task a line, with the title last.
Trial titles_in(const TimedOutput& timed) {
  Trial trial{timed.sample};
  for (const std::string_view line : split(timed.output, '\n')) {
    if (const std::size_t title = line.find("Mend "); title != std::string_view::npos)
      trial.answer.emplace_back(trim(line.substr(title)));
  }
  return trial;
}

}  // namespace

void measure_task_list(Run& run) {
  const std::int64_t count = run.options().is_full_scale ? 1000 : 20;
  const std::string home = run.folder() + "/tasks";
  make_private_folder(home + "/backlog/tasks");
  std::ignore = run.time(home, {"git", "init", "-q"});
  // With its look at other branches off, which is its fastest.
  write_file_atomically(
      home + "/backlog/config.yml",
      "project_name: \"bench\"\ndefault_status: \"To Do\"\nstatuses: [\"To Do\", \"In Progress\", "
      "\"Done\"]\n"
      "remote_operations: false\ncheck_active_branches: false\ntask_prefix: \"task\"\n");
  Contest contest{"Listing " + counted(count, "task")};
  Rows& titles = contest.expected.emplace();
  std::string issues;
  for (std::int64_t id = 1; id <= count; ++id) {
    const std::string title = fmt::format("Mend the pool in service {}", id);
    const std::string note = "It leaks a connection when the handshake times out.";
    titles.push_back(title);
    issues +=
        fmt::format(R"({{"id":"t-{}","title":"{}","description":"{}"}})", id, title, note) + "\n";
    File::open_to_write(fmt::format("{}/backlog/tasks/task-{} - Mend.md", home, id))
        .write(fmt::format("---\nid: TASK-{}\ntitle: {}\nstatus: To Do\nassignee: "
                           "[]\ncreated_date: '2026-03-14 09:00'\nlabels: []\n"
                           "dependencies: []\n---\n\n## Description\n\n{}\n",
                           id, title, note));
  }
  write_file_atomically(home + "/issues.jsonl", issues);
  std::ignore = run.annals(home, {"board", "import", "issues.jsonl"});
  contest.engines.push_back(
      {"annals",
       [&] { return titles_in(run.time(home, {run.options().program, "task", "list"})); }});
  const std::string backlog = run.peer("backlog");
  if (!backlog.empty()) {
    contest.engines.push_back(
        {"Backlog.md",
         [&] { return titles_in(run.time(home, {backlog, "task", "list", "--plain"})); }});
  }
  run.hold_quick(contest);
  run.add_ratio(contest.request + " over Backlog.md", {contest.request, "annals"},
                {contest.request, "Backlog.md"}, 0.01);
  run.add_peak_memory(contest.request + ": memory in MB", {contest.request, "annals"}, 30);
}

}  // namespace annals::bench
