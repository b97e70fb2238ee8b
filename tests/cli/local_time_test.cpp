// Days and times are the user's, across changes of daylight saving.
#include "cli/sandbox.hpp"

namespace annals::testing {
namespace {

// In New York, 8 March 2026 has 23 hours and 1 November 25.
struct LocalTime : ::testing::Test {
  LocalTime() {
    box.variables.emplace_back("TZ=America/New_York");
    for (const auto& [id, time] : {std::pair("a", "2026-03-08T04:30:00Z"),
                                   {"b", "2026-03-09T03:30:00Z"},
                                   {"c", "2026-03-09T04:30:00Z"},
                                   {"d", "2026-11-02T04:30:00Z"}})
      box.save(ClaudeLog(id, box.project(), time).prompt("ocelot").reply("ok"));
  }

  Sandbox box;
};

TEST_F(LocalTime, UsageIsByLocalDaysWeeksAndMonths) {
  EXPECT_THAT(box.ask({"usage"}).each("rows", "day"),
              ElementsAre("2026-03-07", "2026-03-08", "2026-03-09", "2026-11-01"));
  EXPECT_THAT(box.ask({"usage", "--by=week"}).each("rows", "week"),
              ElementsAre("2026-03-02", "2026-03-09", "2026-10-26"));
  EXPECT_THAT(box.ask({"usage", "--timezone=utc"}).each("rows", "day"),
              ElementsAre("2026-03-08", "2026-03-09", "2026-11-02"));
}

TEST_F(LocalTime, TypedDatesAreLocalUnlessTheyNameAZone) {
  EXPECT_THAT(box.find({"ocelot", "--since=2026-03-08", "--until=2026-03-08"}), ElementsAre("b:1"));
  EXPECT_THAT(box.find({"ocelot", "--since=2026-11-01", "--until=2026-11-01"}), ElementsAre("d:1"));
  EXPECT_THAT(box.find({"ocelot", "--since=2026-03-09T00:00", "--until=2026-03-10"}),
              ElementsAre("c:1"));
  EXPECT_THAT(box.find({"ocelot", "--since=2026-03-09T00:00Z", "--until=2026-03-10"}),
              UnorderedElementsAre("b:1", "c:1"));
  EXPECT_THAT(box.find({"8 March 2026"}), ElementsAre("b:1"));
  box.ask({"forget", "--before=2026-03-09", "--yes"});
  EXPECT_THAT(box.ask({"sessions"}).each("sessions", "id"), ElementsAre("d", "c"));
}

TEST_F(LocalTime, ADateAloneFindsItsPromptsAndThenItsMentions) {
  box.save(ClaudeLog("e", box.project(), "2026-05-01T12:00:00Z")
               .prompt("8 tests broke in March")
               .reply("It shipped on March 8, 2026."));
  EXPECT_THAT(box.find({"8 March 2026"}), ElementsAre("b:1", "e:2", "e:1"));
}

TEST_F(LocalTime, PeopleSeeLocalTimesAndProgramsUtc) {
  EXPECT_THAT(box.run({"sessions"}).out, HasSubstr("2026-03-08 23:30"));
  EXPECT_THAT(box.run({"sessions", "--timezone=Asia/Kathmandu"}).out,
              HasSubstr("2026-03-09 09:15"));
  EXPECT_THAT(box.ask({"sessions"}).each("sessions", "started").front(),
              ::testing::StartsWith("2026-11-02T04:30"));
  for (const char* zone : {"Mars/Olympus", "Europe", "zone.tab", ""})
    EXPECT_EQ(box.run({"sessions", "--timezone", zone}).status, 2) << zone;
}

TEST_F(LocalTime, ADayWithoutAMidnightStartsAtItsFirstMoment) {
  // In Santiago the clocks go from 24:00 on 5 September 2026 to 01:00.
  box.save(ClaudeLog("e", box.project(), "2026-09-06T03:30:00Z").prompt("walrus"));
  box.save(ClaudeLog("f", box.project(), "2026-09-06T04:10:00Z").prompt("walrus"));
  EXPECT_THAT(box.find({"walrus", "--since=2026-09-06", "--timezone=America/Santiago"}),
              ElementsAre("f:1"));
}

}  // namespace
}  // namespace annals::testing
