#include <gmock/gmock.h>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "harness/disposable.hpp"
#include "harness/markdown.hpp"
#include "harness/report_json.hpp"
#include "harness/run.hpp"
#include "support/scratch.hpp"

namespace annals::bench {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::Scratch;

const Rows right{"a 1", "b 2"};

Engine answering(std::string name, const Rows& rows, double ms = 1) {
  return {std::move(name), [=] { return Trial{{ms}, rows}; }};
}

Report outcome_of(const Contest& contest) {
  Report report;
  hold(contest, report);
  return report;
}

TEST(Contest, AWrongValueWithTheRightRowCountFailsAndKeepsNoTimes) {
  const Report report =
      outcome_of({"q", {}, {answering("good", right), answering("bad", {"a 1", "b 3"})}});
  EXPECT_THAT(report.failures, ElementsAre(R"(q: bad: row 2 is "b 3", but should be "b 2")"));
  EXPECT_THAT(report.series, IsEmpty());
}

TEST(Ratio, AnAbsentPeerExcusesOnlyItsOwnSeries) {
  const Scratch scratch;
  Report report;
  bench::Run run({.samples = 1}, scratch.path(""), report);
  report.versions["backlog"] = unavailable;
  run.hold_slow({"q", {}, {answering("annals", right)}});
  run.add_ratio("over the peer", {"q", "annals"}, {"q", "Backlog.md"}, 1);
  EXPECT_THAT(report.failures, IsEmpty());
  run.add_ratio("over a baseline", {"q", "annals"}, {"q", "plain FTS5"}, 1);
  EXPECT_THAT(report.failures, ElementsAre("over a baseline: one of its series did not run"));
}

TEST(Contest, AWrongOrderFails) {
  EXPECT_THAT(
      outcome_of({"q", {}, {answering("good", right), answering("bad", {"b 2", "a 1"})}}).failures,
      ElementsAre(HasSubstr("bad: row 1")));
}

TEST(Contest, EnginesThatAgreeOnAWrongAnswerFail) {
  EXPECT_THAT(
      outcome_of({"q", right, {answering("one", {"a 1"}), answering("two", {"a 1"})}}).failures,
      ElementsAre(HasSubstr("row 2 is nothing")));
}

TEST(Contest, EverySampleIsChecked) {
  int calls = 0;
  const Engine tiring{"tiring", [&] { return Trial{{}, ++calls < 4 ? right : Rows()}; }};
  EXPECT_THAT(outcome_of({"q", right, {tiring}, 3}).failures, ElementsAre(HasSubstr("tiring")));
}

TEST(Contest, AnEngineThatDiesFailsEvenAfterPrintingTheRightAnswer) {
  const Scratch scratch;
  const Engine dying{"dying", [&] {
                       const TimedOutput timed =
                           time_process({{"sh", "-c", "printf ok; kill -KILL $$"}}, scratch.root());
                       return Trial{timed.sample, {timed.output}};
                     }};
  EXPECT_THAT(outcome_of({"q", Rows{"ok"}, {dying}}).failures,
              ElementsAre(HasSubstr("status 137")));
}

TEST(Contest, EnginesTakeTurnsAndTheWarmUpIsNotCounted) {
  std::string order;
  const auto engine = [&order](const std::string& name) {
    return Engine{name, [&order, name] {
                    return Trial{{static_cast<double>((order += name).size())}, right};
                  }};
  };
  const Report report = outcome_of({"q", right, {engine("a"), engine("b")}, 2});
  EXPECT_EQ(order, "abbaab");
  EXPECT_EQ(report.series.at(0).median_ms(), 4.5);
}

TEST(Series, GivesTheMedianTheNearestRankAndTheVariation) {
  Report report{.series = {{}}};
  Series& series = report.series[0];
  for (int ms = 20; ms >= 1; --ms) series.samples.push_back({static_cast<double>(ms)});
  EXPECT_EQ(series.median_ms(), 10.5);
  EXPECT_EQ(series.p95_ms(), 19);
  EXPECT_NEAR(series.variation(), 0.5634, 0.0001);
  EXPECT_THAT(summary_of(report), HasSubstr("56%, noisy"));
}

TEST(Run, EachKeepsItsOwnReceiptAndOnlyOneThatPassedJoinsTheHistory) {
  Scratch scratch;
  const RunOptions options{
      .program = scratch.write("program", "one"), .out = scratch.path("out"), .samples = 2};
  const Lane good{"good",
                  [](bench::Run& run) { run.hold_slow({"q", right, {answering("a", right)}}); }};
  const Lane rebuilding{
      "good", [](bench::Run& run) { write_file_atomically(run.options().program, "two"); }};

  const Receipt first = run_lane(good, options);
  const Receipt second = run_lane(rebuilding, options);
  EXPECT_THAT(load_report(first.path).failures, IsEmpty());
  EXPECT_EQ(load_report(first.path).series.at(0).samples.size(), 2U);
  EXPECT_THAT(load_report(second.path).failures, ElementsAre("the program changed during the run"));
  EXPECT_EQ(testing::read_whole(scratch.path("out/history.jsonl")),
            testing::read_whole(first.path));
}

TEST(Run, AFolderThatIsNotMarkedIsNeverDeleted) {
  Scratch scratch;
  const std::string kept = scratch.write("fixtures/notes.txt", "mine");
  EXPECT_THROW(DisposableFolder(scratch.path("fixtures")), Error);
  EXPECT_TRUE(exists(kept));
  const DisposableFolder used(scratch.path("used"));
  EXPECT_THROW(DisposableFolder(scratch.path("used")), Error);
}

TEST(Compare, GivesRatiosAndRefusesReportsThatDiffer) {
  const Report before = outcome_of({"q", right, {answering("a", right, 10)}});
  const Report after = outcome_of({"q", right, {answering("a", right, 5)}});
  EXPECT_THAT(comparison_of(before, after), HasSubstr("| q | a | 10 | 5 | 0.50 | 0.50 to 0.50 |"));

  std::vector<Report> others(4, after);
  others[0].fixtures["200 MB"] = "other";
  others[1].samples = 9;
  others[2].machine["cores"] = "64";
  others[3].failures = {"wrong"};
  for (const Report& other : others)
    EXPECT_THROW(std::ignore = comparison_of(before, other), Error);
}

}  // namespace
}  // namespace annals::bench
