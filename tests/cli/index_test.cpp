#include <fmt/core.h>
#include <sys/stat.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <map>

#include "base/os/lock.hpp"
#include "base/text.hpp"
#include "cli/sandbox.hpp"

namespace annals::testing {
namespace {

// Returns the number of events.
int save_large_history(Sandbox& box, int sessions) {
  constexpr int turns = 60;
  for (int session = 0; session < sessions; ++session) {
    ClaudeLog log = box.log(fmt::format("s{}", session));
    for (int turn = 0; turn < turns; ++turn) {
      std::string output;
      for (int word = 0; word < 500; ++word)
        output += fmt::format("w{} ", (session + 7) * (turn + 3) * word % 9973);
      log.prompt(fmt::format("walrus {}", turn)).shell("make", output);
    }
    box.save(log);
  }
  return sessions * turns * 3;
}

// Everything stored, in an order that does not depend on the import's.
std::string whole_history(Sandbox& box, const std::string& store) {
  const Output output = box.run({"export", "--store", store});
  const Output found =
      box.ask({"search", "walrus", "--per-session=0", "--limit=100000", "--store", store});
  return fmt::format("{:x} {} {}", hash_text(output.out), output.err,
                     found.each("hits", "seq").size());
}

std::map<std::string, std::string> counts_by_session(json::Value sessions) {
  std::map<std::string, std::string> counts;
  for (const json::Value session : sessions.items()) {
    std::string line;
    for (const char* name : {"host", "prompts", "tool_calls"})
      line += session[name].to_json() + " ";
    for (const char* name : {"input", "output", "cache_read", "cache_write"})
      line += session["tokens"][name].to_json() + " ";
    // Aider gives its runs no ids.
    counts[session["host"].text() == "aider" ? line : std::string(session["id"].text())] = line;
  }
  return counts;
}

void expect_independent_counts(const std::string& home) {
  Sandbox box;
  const Output expected = box.execute(
      {{"python3", source_path("tests/hosts/count_samples.py"), home}, Environment(box.variables)});
  ASSERT_THAT(counts_by_session(expected.json), Not(IsEmpty())) << home << expected.err;
  box.variables[0] = "HOME=" + home;
  // Aider's logs are found from inside their projects.
  for (const auto& project : std::filesystem::directory_iterator(home)) {
    if (!exists(project.path() / ".aider.chat.history.md")) continue;
    box.ask({"index", "--workspace", project.path(), "--store", box.path("by-home")});
  }
  const Output found = box.ask({"sessions", "--all-workspaces", "--store", box.path("by-home")});
  EXPECT_EQ(counts_by_session(found.json["sessions"]), counts_by_session(expected.json)) << home;
  EXPECT_EQ(found.err, "");

  box.variables[0] = "HOME=" + box.path("home");
  box.ask({"index", home});
  EXPECT_EQ(counts_by_session(box.ask({"sessions", "--all-workspaces"}).json["sessions"]),
            counts_by_session(expected.json))
      << "detected by content: " << home;
}

TEST(Index, TheDemoLogsMatchAnIndependentCount) {
  const Scratch home;
  for (const std::string host : {".claude", ".codex", ".dsh"})
    std::filesystem::copy(source_path("examples/demo/home/" + host), home.path(host),
                          std::filesystem::copy_options::recursive);
  expect_independent_counts(home.root());
}

TEST(Index, RealLogsMatchAnIndependentCount) {
  if (sample_path("logs").empty()) GTEST_SKIP() << "the real logs in ../shared/data are absent";
  for (const char* home :
       {"claude/home", "codex/home", "dsh/home", "dsh/home-plain", "gemini/home", "pi/home",
        "copilot/home", "opencode/home", "opencode/home-json", "aider/home"}) {
    expect_independent_counts(sample_path("logs") + "/" + home);
  }
}

TEST(Index, ReadsOnlyWhatIsNewAndKeepsASessionWhoseLogIsGone) {
  Sandbox box;
  ClaudeLog log = box.log("a").prompt("first");
  const std::string path = box.save(log);
  EXPECT_EQ(box.ask({"index"})["sessions"], "1");
  EXPECT_EQ(box.ask({"index"})["files"], "0");

  const std::size_t old_size = log.text().size();
  box.save(log.reply("second"));
  const Output grown = box.ask({"index"});
  EXPECT_EQ(grown["events"] + " " + grown["sessions"], "1 0");
  EXPECT_EQ(grown["bytes"], std::to_string(log.text().size() - old_size));

  std::filesystem::remove(path);
  EXPECT_THAT(box.ask({"show", "a"}).each("events", "text"), ElementsAre("first", "second"));
}

TEST(Index, ALogThatShrankOrWasReplacedDoublesNothing) {
  Sandbox box;
  const ClaudeLog start = box.log("a").prompt("one").reply("two");
  for (const ClaudeLog& version :
       {ClaudeLog(start).prompt("three"), start, ClaudeLog(start).prompt("other").reply("five")}) {
    box.save(version);
    box.ask({"index"});
  }
  EXPECT_THAT(box.ask({"show", "a"}).each("events", "text"),
              ElementsAre("one", "two", "three", "other", "five"));
}

TEST(Index, ALogRewrittenInTheMiddleIsReadAgain) {
  Sandbox box;
  const std::string padding(10'000, '.');
  for (const char* word : {"walrus", "turtle"}) {
    sleep_ms(20);  // Longer than a tick of the file system's clock.
    box.save(box.log("a").prompt(padding).prompt(word).prompt(padding));
    EXPECT_THAT(box.find({word}), SizeIs(1)) << word;
  }
}

TEST(Index, ANamedPathIsKeptUpWith) {
  Sandbox box;
  ClaudeLog log = box.log("a").prompt("first");
  box.ask({"index", box.write("elsewhere/é log.txt", log.text())});
  box.write("elsewhere/é log.txt", log.prompt("walrus").text());
  EXPECT_THAT(box.find({"walrus"}), ElementsAre("a:2"));

  const std::string notes = box.write("notes.txt", "hello\n");
  EXPECT_EQ(box.run({"index", "--json", notes}).error_code(), "bad_input");
  EXPECT_THAT(box.ask({"index", notes, box.path("elsewhere")}).err,
              HasSubstr("notes.txt is not a log"));
  EXPECT_EQ(box.run({"index", "--json", "missing"}).error_code(), "not_found");
}

TEST(Index, AForkIsStoredAndCountedOnceWhicheverIsReadFirst) {
  for (const bool fork_is_first : {false, true}) {
    Sandbox box;
    const ClaudeLog parent = box.log("parent").prompt("walrus").shell("ls", "files");
    const std::string parent_path = box.save(parent);
    const std::string fork_path = box.save(parent.fork("fork").prompt("narwhal"));
    box.ask({"index", fork_is_first ? fork_path : parent_path});

    const Output sessions = box.ask({"sessions"});
    EXPECT_THAT(sessions.each("sessions", "id"), ElementsAre("fork", "parent"));
    EXPECT_THAT(sessions.each("sessions", "prompts"), ElementsAre("1", "1"));
    EXPECT_THAT(sessions.each("sessions", "tokens"),
                ElementsAre(HasSubstr("\"input\":0"), HasSubstr("\"input\":10")));
    EXPECT_THAT(box.find({"walrus"}), ElementsAre("parent:1"));
    EXPECT_THAT(box.ask({"show", "fork"}).each("events", "text"),
                ElementsAre("walrus", "command: ls", "files", "narwhal"));
  }
}

// The logs are copied in one go, so only their ends tell them apart, and each takes several
// batches.
TEST(Index, LongForksOfOneAgeGetTheSameOwnerInAnyOrder) {
  for (const std::string first : {"", "parent", "fork", "later"}) {
    Sandbox box;
    ClaudeLog parent = box.log("parent").prompt("walrus");
    for (int call = 0; call < 300; ++call) parent.shell("ls", std::string(8000, '.'));
    const ClaudeLog fork = parent.fork("fork").at("2026-03-15T09:00:00Z").prompt("narwhal");
    const ClaudeLog later = fork.fork("later").at("2026-03-16T09:00:00Z").prompt("orca");
    std::map<std::string, std::string> paths;
    for (const ClaudeLog& log : {later, fork, parent}) paths[log.id()] = box.save(log);
    if (!first.empty()) box.ask({"index", paths[first]});

    const Output sessions = box.ask({"sessions"});
    EXPECT_THAT(sessions.each("sessions", "id"), ElementsAre("later", "fork", "parent"));
    EXPECT_THAT(sessions.each("sessions", "tool_calls"), ElementsAre("0", "0", "300")) << first;
    EXPECT_THAT(box.find({"walrus"}), ElementsAre("parent:1")) << first;
    EXPECT_THAT(box.find({"narwhal"}), ElementsAre("fork:602")) << first;
    EXPECT_EQ(box.ask({"show", "later"}).each("events", "text").size(), 603U);
  }
}

// While it is partly read, the fork seems to end first and takes events that it must give back.
TEST(Index, WhatAForkGivesBackMeetsTheRulesOfItsOwner) {
  Sandbox box;
  box.write("project/annals.toml", "[[redact.rules]]\npattern = 'zq[0-9]+'\n");
  const auto log_in = [](const std::string& folder) {
    ClaudeLog log("parent", folder);
    for (int call = 0; call < 300; ++call) log.shell("open zq48151623", std::string(8000, '.'));
    return log;
  };
  const auto copied_at = std::filesystem::file_time_type::clock::now() - std::chrono::hours(1);
  for (const ClaudeLog& log :
       {log_in(box.project()), log_in(box.path("other")).fork("fork").prompt("narwhal")}) {
    std::filesystem::last_write_time(box.save(log), copied_at);
    box.ask({"index"});
  }
  EXPECT_THAT(box.ask({"sessions"}).each("sessions", "tool_calls"), ElementsAre("300"));
  EXPECT_THAT(box.find({"--literal", "zq48151623"}), IsEmpty());
  EXPECT_EQ(box.ask({"doctor"})["sessions_under_old_rules"], "0");
}

TEST(Index, AForkThatInheritsTextFromOlderRulesIsDueToBeRedacted) {
  Sandbox box;
  const ClaudeLog parent = box.log("parent").prompt("ticket zq48151623");
  box.save(parent);
  box.ask({"index"});
  box.configure("[[redact.rules]]\nkind = 'ticket'\npattern = 'zq[0-9]+'\n");
  box.save(parent.fork("fork").prompt("own"));
  box.ask({"index"});

  box.ask({"forget", "parent", "--yes"});
  EXPECT_EQ(box.ask({"doctor"})["sessions_under_old_rules"], "1");
  box.ask({"redact", "--yes"});
  EXPECT_THAT(box.ask({"show", "fork"}).each("events", "text"),
              ElementsAre("ticket [redacted:ticket]", "own"));
}

TEST(Index, KillsAtAnyMomentLoseAndDoubleNothing) {
  Sandbox box;
  save_large_history(box, 40);
  const std::string expected = whole_history(box, box.path("calm"));
  int killed = 0;
  // Each round is given longer, until one ends by itself.
  for (std::int64_t ms = 1;; ms += 1 + ms / 3) {
    const Process importer(box.command({"index"}));
    sleep_ms(ms);
    importer.signal(SIGKILL);
    if (importer.wait().status == 0) break;
    ASSERT_LT(++killed, 50);
    if (killed % 3 == 0) box.ask({"index", "--timeout", "10ms"});  // So that some is committed.
  }
  EXPECT_GT(killed, 0);
  EXPECT_EQ(whole_history(box, box.store()), expected);
  EXPECT_EQ(box.ask({"doctor"})["ok"], "true");
}

TEST(Index, EightImportersAtOnceLoseAndDoubleNothing) {
  Sandbox box;
  const int events = save_large_history(box, 16);
  std::vector<Process> importers;
  for (int i = 0; i < 8; ++i) {
    Command command = box.command({"index", "--json"});
    command.output_path = box.path(fmt::format("report{}", i));
    importers.emplace_back(command);
  }
  std::int64_t added = 0;
  json::Parser parser;
  for (int i = 0; const Process& importer : importers) {
    EXPECT_EQ(importer.wait().status, 0);
    added += parser.parse(read_whole(box.path(fmt::format("report{}", i++))))
                 .root["events"]
                 .integer()
                 .value_or(0);
  }
  EXPECT_EQ(added, events);
  EXPECT_EQ(whole_history(box, box.store()), whole_history(box, box.path("calm")));
}

TEST(Index, WhileAnotherImportRunsTheAnswerComesFromWhatIsCommitted) {
  Sandbox box;
  box.save(box.log("a").prompt("walrus"));
  box.ask({"index"});
  box.save(box.log("b").prompt("walrus"));
  const auto importer = take_lock(box.store() + "/import.lock", {});
  const Output found = box.ask({"search", "walrus", "--timeout", "2s"});
  EXPECT_THAT(found.each("hits", "session"), ElementsAre("a"));
  EXPECT_EQ(found["complete"] + " " + found["stopped"], "false backlog");
}

TEST(Index, ABacklogPastTheDeadlineIsFinishedByADetachedImport) {
  Sandbox box;
  save_large_history(box, 100);
  Output first = box.ask({"sessions", "--timeout", "20ms"});
  EXPECT_EQ(first["complete"], "false");
  // A timeout of zero imports nothing itself.
  for (int tries = 0; tries < 600 && first["complete"] == "false"; ++tries) {
    sleep_ms(100);
    first = box.ask({"sessions", "--timeout", "0"});
  }
  EXPECT_EQ(first["total"], "100");
  EXPECT_TRUE(take_lock(box.store() + "/import.lock", Stop().within(60'000)));
}

TEST(Index, CrlfABomALoneSurrogateAndAHugeLineLoseNothing) {
  Sandbox box;
  std::string huge = "start ";
  while (huge.size() < (std::size_t{40} << 20)) huge += "some filler text, ";
  const ClaudeLog log =
      box.log("a").prompt("first").prompt("half SURROGATE pair").shell("cat", huge + "walrus");
  std::string text = "\xEF\xBB\xBF";
  for (const std::string_view line : split(trim(log.text()), '\n'))
    text.append(line).append("\r\n\r\n");
  text.replace(text.find("SURROGATE"), 9, "\\ud83d");
  box.write("home/.claude/projects/p/a.jsonl", trim(text));

  EXPECT_EQ(box.ask({"index"})["skipped_lines"], "0");
  const Words texts = box.ask({"show", "a"}).each("events", "text");
  ASSERT_THAT(texts, SizeIs(4));
  EXPECT_EQ(texts[0] + "|" + texts[1], "first|half \uFFFD pair");
  EXPECT_TRUE(texts[3] == huge + "walrus");
  EXPECT_THAT(box.find({"walrus"}), ElementsAre("a:4"));
}

TEST(Index, ABadLineOrFileCostsOnlyItselfAndIsReportedWithItsPlace) {
  Sandbox box;
  const std::string path = box.save(box.log("a")
                                        .prompt("one")
                                        .raw("{broken")
                                        .prompt("tw\xFFo")
                                        .raw(R"({"type":"novel"})")
                                        .prompt("three"));
  const std::string closed = box.save(box.log("b").prompt("closed"));
  chmod(closed.c_str(), 0);

  const Output report = box.run_unprivileged({"index", "--json"});
  EXPECT_EQ(report.status, 0);
  EXPECT_EQ(report["events"] + " " + report["skipped_lines"], "3 1");
  EXPECT_THAT(report.err, HasSubstr(path + ":2: not valid JSON"));
  EXPECT_THAT(report.err, HasSubstr(path + ":3: invalid UTF-8"));
  EXPECT_THAT(report.err, HasSubstr(closed + ": Permission denied"));

  chmod(closed.c_str(), 0600);
  const Output doctor = box.ask({"doctor"});
  EXPECT_THAT(doctor.each("problems", "line"), ElementsAre("2", "3"));
  EXPECT_EQ(doctor.each("hosts", "unknown_records").at(0), R"({"novel":1})");
  EXPECT_EQ(doctor.each("hosts", "sessions").at(0), "2");
}

}  // namespace
}  // namespace annals::testing
