#include <fmt/core.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <filesystem>

#include "base/text.hpp"
#include "guard/fingerprint.hpp"
#include "guard/log_tail.hpp"
#include "guard/test_commands.hpp"
#include "support/claude_log.hpp"
#include "support/scratch.hpp"

namespace annals::guard {
namespace {

// A word a step. "a" is a call that passes and "a!" one that fails; "a1" has another result, "a_"
// comes after a minute, and "a~" takes one. "z" sleeps, "?" only reasons, and "." replies. ">" is a
// prompt, and ">>" one that asks for repeats.
std::string finding_after(std::string_view script,
                          Sensitivity sensitivity = Sensitivity::balanced) {
  LoopDetector watch;
  Time time = 1;
  for (const std::string_view word : split(script, ' ')) {
    time += word.ends_with('_') ? minute_ms : second_ms;
    watch.add(Event{.kind = EventKind::model_call});
    if (word == "?" || word == ".") {
      watch.add(Event{.kind = word == "?" ? EventKind::reasoning : EventKind::reply, .text = "hm"});
      continue;
    }
    if (word.starts_with('>')) {
      watch.add(Event{.kind = EventKind::prompt, .text = word == ">" ? "again" : "Run it 9 times"});
      continue;
    }
    const std::string id = std::to_string(time);
    const std::string command =
        word.starts_with('z') ? "sleep 5; check" : std::string(1, word.front());
    watch.add(Event{.kind = EventKind::tool_call,
                    .time = time,
                    .call_id = id,
                    .tool = "Bash",
                    .command = command});
    if (word.ends_with('~')) time += minute_ms;
    watch.add(Event{.kind = EventKind::tool_result,
                    .time = time,
                    .text = word.size() > 1 && is_digit(word[1]) ? std::string(word) : "",
                    .call_id = id,
                    .failed = word.ends_with('!')});
  }
  watch.end_step();
  const std::optional<Finding> finding = watch.newest(limits_for(sensitivity));
  return finding ? std::string(name_of(finding->loop)) : "none";
}

TEST(Guard, FindsLoopsAndNothingElse) {
  for (const auto& [script, expected] :
       std::vector<std::pair<const char*, const char*>>{{"a! a!", "none"},
                                                        {"a! a! a!", "echo"},
                                                        {"a! . a! . a!", "echo"},
                                                        {"a! a! b a!", "none"},
                                                        {"a1! a2! a3! a4!", "none"},
                                                        {"a1! a2! a2! a2!", "echo"},
                                                        {"z! z! z! z!", "none"},
                                                        {"a! > a! > a!", "none"},
                                                        {"a a > a a a", "none"},
                                                        {">> a! a! a! a! a!", "none"},
                                                        {">> a > a! a! a!", "echo"},
                                                        {"a~ a~ a~ a~ a~", "cycle"},
                                                        {"a! a a! a!", "none"},
                                                        {"a a a a", "none"},
                                                        {"a a a a a", "cycle"},
                                                        {"a a a1 a a", "none"},
                                                        {"a a_ a a a", "none"},
                                                        {"z z z z z z", "none"},
                                                        {"a b a b a", "none"},
                                                        {"a b a b a b", "cycle"},
                                                        {"a b a b a b1", "none"},
                                                        {"a z a z a z", "none"},
                                                        {"a b c d a b c d a b c d", "cycle"},
                                                        {"a b c d e a b c d e a b c d e", "none"},
                                                        {"? ? ? ? ?", "none"},
                                                        {"? ? ? ? ? ?", "stall"},
                                                        {"? ? ? . ? ? ?", "none"}}) {
    EXPECT_EQ(finding_after(script), expected) << script;
  }
  EXPECT_EQ(finding_after("a! a!", Sensitivity::aggressive), "echo");
  EXPECT_EQ(finding_after("a! a! a! a!", Sensitivity::conservative), "none");
}

TEST(Guard, TimesDoNotMakeResultsDifferButOtherNumbersDo) {
  using Pairs = std::vector<std::pair<const char*, const char*>>;
  for (const auto& [one, other] :
       Pairs{{"FAIL\tshop\t0.31s", "FAIL\tshop\t12.004s"},
             {"sum [0.2ms]", "sum [91µs]"},
             {"timed out after 2m 0s", "timed out after 1h10m3s"},
             {"no\n<shellId: 1 completed with exit code 2>",
              "no\n<shellId: 2 completed with exit code 2>"},
             {"in 1 second", "in 20 seconds"},
             {"2026-03-14T09:00:01.250Z refused", "2026-03-14T10:41:17.003Z refused"},
             {R"({"duration_ms": 4.5})", R"({"duration_ms": 71})"}})
    EXPECT_EQ(digest_of_result(one), digest_of_result(other)) << one;
  for (const auto& [one, other] : Pairs{{"9 failed in 2s", "8 failed in 2s"},
                                        {"3 steps", "4 steps"},
                                        {"40%", "50%"},
                                        {"a.c:10:20: no", "a.c:11:20: no"},
                                        {"ab12s", "ab13s"}})
    EXPECT_NE(digest_of_result(one), digest_of_result(other)) << one;
}

std::string output_for(std::string_view word, const std::string& id) {
  if (word == "ok") return "ok  \tshop/cart\t0.1s";
  if (word == "build") return "cart.go:4:2: undefined: sum";
  std::string output;
  for (const char test : word) {
    if (!is_upper(test)) continue;
    output += fmt::format(
        "--- FAIL: Test{0} (0.{1}s)\n    cart_test.go:{1}: /tmp/Test90{1}17/{0}: got {2}, want 9\n",
        test, id, is_digit(word.back()) ? word.back() : '0');
  }
  return output;
}

// A word a step: "e" is an edit, "e!" one that fails, "s" one by sed, and ">" a prompt. Others run
// tests, through tail. Each capital is a test that fails, and a digit is the value that they got;
// "ok" passes, "build" does not compile, "grep" shows nothing, and "1:" in front runs only test A.
std::vector<std::int64_t> stuck_findings_in(std::string_view script) {
  LoopDetector watch;
  std::vector<std::int64_t> found;
  int step = 0;
  for (std::string_view word : split(script, ' ')) {
    const std::string id = std::to_string(++step);
    if (word == ">") {
      watch.add(Event{.kind = EventKind::prompt, .text = "go on"});
      continue;
    }
    Event call{.kind = EventKind::tool_call, .call_id = id, .tool = "Bash"};
    Event result{.kind = EventKind::tool_result, .call_id = id, .failed = word == "e!"};
    call.command = word.starts_with("1:") ? "go test ./cart -run TestA" : "go test ./...";
    call.command += word == "grep" ? " | grep DEBUG" : " 2>&1 | tail -" + id;
    if (word.starts_with("1:")) word.remove_prefix(2);
    if (word == "s") call.command = "sed -i s/a/b" + id + "/ cart.go";
    if (word.starts_with('e'))
      call = {.kind = call.kind,
              .text = id,
              .call_id = id,
              .tool = "Edit",
              .files_edited = {"cart.go"}};
    result.text = output_for(word, id);
    watch.add(call);
    if (const auto finding = watch.loop_at(watch.add(result).value_or(0), {})) {
      EXPECT_EQ(finding->loop, Loop::stuck) << script;
      found.push_back(finding->times);
    }
  }
  return found;
}

TEST(Guard, ACheckIsStuckOnlyWhileEditsLeaveItsErrorAsItWas) {
  for (const char* script :
       {"A e A e A e A", "A s A s A s A", "AB e 1:A e 1:A e AB", "A e A e build e A grep e A",
        "A e A e A e A A e A", "build e build e build e build"})
    EXPECT_THAT(stuck_findings_in(script), ::testing::ElementsAre(4)) << script;
  EXPECT_THAT(stuck_findings_in("A e A e A e A e A e A e A e A"), ::testing::ElementsAre(4, 8));
  for (const char* script : {"A e A e A", "A A A e A", "A e! A e! A e! A", "A1 e A2 e A3 e A4",
                             "ABCD e ABC e AB e A", "A e A e ok e A e A", "A e A > e A e A"})
    EXPECT_THAT(stuck_findings_in(script), ::testing::IsEmpty()) << script;
}

TEST(Guard, OnlyARunnerOfKnownTestsCountsAsRunningThem) {
  using Filters = std::vector<std::string>;
  for (const char* command :
       {"npm t", "make test", "npx vitest run --pool forks", "pytest -p xdist -n 4",
        "node --test --test-reporter tap", "annals task done 3"})
    EXPECT_EQ(test_filters_in(command), Filters()) << command;
  for (const char* command :
       {"go test ./...", "pytest --collect-only", "npm run lint", "node a.js"})
    EXPECT_FALSE(test_filters_in(command)) << command;
  EXPECT_EQ(test_filters_in("node ./a.test.js"), Filters{"a.test.js"});
}

TEST(Guard, AWildcardAtTheStartOfATestFilterDoesNotSelectEveryTest) {
  using Filters = std::vector<std::string>;
  EXPECT_EQ(test_filters_in("jest '*.cart.test.js'"), Filters{".cart.test.js"});
  EXPECT_EQ(test_filters_in("pytest tests/cart/*.py::one"), Filters{"tests/cart/"});
}

TEST(Guard, OneLongStepOfReasoningIsAStallUnlessItActs) {
  for (const std::size_t characters : {17'999, 18'000}) {
    LoopDetector watch;
    watch.add(Event{.kind = EventKind::reasoning, .text = std::string(characters, 'x')});
    LoopDetector acting = watch;
    acting.add(Event{.kind = EventKind::reply, .text = "so"});
    watch.end_step();
    acting.end_step();
    EXPECT_EQ(watch.stall({}).has_value(), characters == 18'000);
    EXPECT_FALSE(acting.stall({}));
  }
}

struct Followed {
  testing::Scratch scratch;
  std::string log = scratch.path("s.jsonl");
  redact::Redactor redactor;

  [[nodiscard]] LogTail read(const std::string& cursor, bool checks_all = false,
                             const Stop& stop = {}) const {
    return follow({hosts::host_named("claude"), log, scratch.path(cursor), checks_all, stop},
                  redactor);
  }
  [[nodiscard]] Fold afresh() const {
    remove_tree(scratch.path("fresh"));
    return read("fresh").fold;
  }
};

TEST(Guard, CallsAreOrderedByWhenTheyWereMadeWithKeysInAnyOrder) {
  Followed test;
  testing::ClaudeLog log("s", "/work");
  log.call("1", "Edit", R"({"a":"x\ny","b":2})")
      .call("2", "Edit", R"({"b":2,"a":"x\ny"})")
      .call("3", "Edit", R"({"a":"x\ny","b":2})")
      .call("4", "Read", "{}");
  log.result("3", "no", true).result("4", "text").result("1", "no", true).result("2", "no", true);
  test.scratch.write("s.jsonl", log.text());
  const LoopDetector watch = test.afresh().watch;
  EXPECT_EQ(watch.loop_at(1, {}).value_or(Finding()).times, 3);
  EXPECT_FALSE(watch.loop_at(3, {}));
}

// Long enough that its middle is not among the ends that the reader checks.
std::string some_steps(testing::ClaudeLog& log, int count) {
  const std::size_t start = log.text().size();
  for (; count > 0; --count) {
    const std::string word = "word" + std::to_string(*rc::gen::inRange(0, 3));
    switch (*rc::gen::inRange(0, 9)) {
      case 0:
        log.prompt(word);
        break;
      case 1:
        log.compaction(word);
        break;
      case 2:
        log.call(word, "TodoWrite",
                 R"({"todos":[{"status":"in_progress","content":")" + word + "\"}]}");
        break;
      case 3:
        log.call(word, "Agent", R"({"description":")" + word + "\"}");
        break;
      case 4:
        log.result(word, "done");
        break;
      case 5:
        log.shell("sed -i s/a/b/ a.c && make " + word, "a.c:1:2: error: no " + word, true);
        break;
      default:
        log.shell(word, std::string(900, '.'), *rc::gen::arbitrary<bool>());
    }
  }
  return log.text().substr(start);
}

RC_GTEST_PROP(Cursor, EqualsAFullReplayAfterAnyChange, ()) {
  Followed test;
  testing::ClaudeLog log("s", "/work");
  std::string text = some_steps(log, 14);
  for (int round = 0; round < 8; ++round) {
    const std::size_t at = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, text.size() + 1));
    const int change = *rc::gen::resize(100, rc::gen::inRange(0, 8));
    if (change == 0) text.resize(at);
    if (const std::size_t word = text.find("word", at); change == 1 && word != std::string::npos)
      text[word] = 'W';
    if (const std::size_t line = text.find('\n', at); change == 2 && line != std::string::npos)
      text = text.substr(line + 1) + text.substr(0, line + 1);
    if (change == 3) std::filesystem::remove(test.log);
    if (change == 4)
      test.redactor = redact::Redactor({.rules = {{"custom", "word" + std::to_string(round % 3)}}});
    if (change == 5) test.scratch.write("cursor", "damaged, and long enough to have a checksum");
    if (*rc::gen::arbitrary<bool>()) text += some_steps(log, 2);
    // A line may be read when it is half written.
    test.scratch.write(
        "s.jsonl",
        text.substr(0, text.size() - std::min<std::size_t>(text.size(), change == 6 ? 40 : 0)));
    RC_ASSERT(test.read("cursor").fold == test.afresh());
  }
}

TEST(Cursor, KeepsWhatAHookReadOfACheckButCountsOnlyWhatTheLogHas) {
  for (const char* logged : {"a.c:1:2: error: no sum", "a.c:1:2: error: another"}) {
    Followed test;
    testing::ClaudeLog log("s", "/work");
    test.scratch.write("s.jsonl", log.call("1", "Bash", R"({"command":"make"})").text());
    LogTail tail = test.read("cursor");
    const hosts::HookPayload payload{.moment = hosts::Moment::after_tool,
                                     .call = {.call_id = "1"},
                                     .result = {.text = "a.c:1:2: error: no sum", .failed = true}};
    EXPECT_EQ(add_hooked_call(tail, payload), 0);
    EXPECT_NE(test.read("cursor").fold.watch.failures().last_output(), 0);
    EXPECT_EQ(test.read("cursor").fold, test.afresh());
    test.scratch.write("s.jsonl", log.result("1", logged, true).text());
    EXPECT_EQ(test.read("cursor").fold, test.afresh());
  }
}

TEST(Cursor, ReadsOnlyTheTailOfALargeLogAndChecksAllOfItAtAPrompt) {
  Followed test;
  testing::ClaudeLog log("s", "/work");
  for (int step = 0; step < 90; ++step)
    log.prompt("step " + std::to_string(step)).shell("make", std::string(100'000, '.'));
  std::string text = log.text();
  test.scratch.write("s.jsonl", text);
  int readings = 1;
  while (!test.read("cursor", false, Stop().within(0)).is_at_end) ++readings;
  EXPECT_GT(readings, 5);
  EXPECT_EQ(test.read("cursor").fold, test.afresh());

  const std::string line = log.prompt("more").text().substr(text.size());
  text.replace(text.find("step 80"), 4, "STEP");
  test.scratch.write("s.jsonl", text + line);
  EXPECT_EQ(test.read("cursor").bytes_folded, line.size());
  EXPECT_EQ(test.read("cursor", true).fold, test.afresh());

  text.replace(text.find("step 81"), 4, "STEP");
  test.scratch.write("s.jsonl", text + line);
  std::filesystem::last_write_time(
      test.log, std::filesystem::last_write_time(test.log) + std::chrono::seconds(1));
  EXPECT_EQ(test.read("cursor").fold, test.afresh());
}

}  // namespace
}  // namespace annals::guard
