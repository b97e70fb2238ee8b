#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <filesystem>

#include "base/text.hpp"
#include "guard/log_tail.hpp"
#include "guard/test_commands.hpp"
#include "support/claude_log.hpp"
#include "support/scratch.hpp"

namespace annals::guard {
namespace {

// A word a step. "a" is a call that passes and "a!" one that fails; "a1" has another result, and
// "a_" comes after a minute. "?" only reasons, and "." replies.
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
    const std::string id = std::to_string(time);
    const std::string command =
        word.starts_with('z') ? "sleep 5; check" : std::string(1, word.front());
    watch.add(Event{.kind = EventKind::tool_call,
                    .time = time,
                    .call_id = id,
                    .tool = "Bash",
                    .command = command});
    watch.add(Event{.kind = EventKind::tool_result,
                    .text = is_digit(word.back()) ? std::string(word) : "",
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
    switch (*rc::gen::inRange(0, 8)) {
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
