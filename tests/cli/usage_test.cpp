#include <fmt/format.h>

#include "cli/sandbox.hpp"

namespace annals::testing {
namespace {

void feed_usage(Sandbox& box, std::string_view first_model = "big-1") {
  const std::string log =
      fmt::format(R"({{"annals":1,"kind":"session","host":"bot","id":"a","cwd":{0}}}
{{"kind":"model_call","time":"2026-03-14T23:59:00Z","model":{1},"input_tokens":1000000,"output_tokens":100000,"cache_read_tokens":3000000}}
{{"kind":"model_call","time":"2026-03-15T00:01:00Z","model":"small","input_tokens":10,"cost_nano_usd":250000000}}
{{"annals":1,"kind":"session","host":"bot","id":"b","cwd":"/elsewhere"}}
{{"kind":"model_call","time":"2026-04-01T00:00:00Z","model":"small","output_tokens":7}}
)",
                  json_string(box.project()), json_string(first_model));
  box.ask({"index", box.write("feed.jsonl", log)});
}

TEST(Usage, TotalsByAnyKeysWithinTheScopeAndTheTimes) {
  Sandbox box;
  feed_usage(box);
  const Output days = box.ask({"usage"});
  EXPECT_THAT(days.each("rows", "day"), ElementsAre("2026-03-14", "2026-03-15"));
  EXPECT_THAT(days.each("rows", "cache_hit_rate"), ElementsAre("0.75", "0.0"));
  EXPECT_EQ(days["other_workspaces"], "1");
  const auto totals = [&](Words flags) {
    flags.insert(flags.begin(), {"usage", "--all-workspaces"});
    return box.ask(flags).each("rows", "total_tokens");
  };
  EXPECT_THAT(totals({"--by", "model"}), ElementsAre("4100000", "17"));
  EXPECT_THAT(totals({"--by", "host"}), ElementsAre("4100017"));
  for (const char* key : {"month", "workspace", "session"})
    EXPECT_THAT(totals({"--by", key}), ElementsAre("4100010", "7"));
  EXPECT_THAT(totals({"--by", "month,model"}), ElementsAre("4100000", "10", "7"));
  EXPECT_THAT(totals({"--since", "2026-03-15", "--until", "2026-03-31"}), ElementsAre("10"));
  EXPECT_THAT(totals({"--host", "codex"}), IsEmpty());
  EXPECT_EQ(box.run({"usage", "--by", "colour"}).status, 2);
}

TEST(Usage, CostComesFromTheLogOrTheUsersPricesAndSaysWhatItLeavesOut) {
  Sandbox box;
  feed_usage(box);
  EXPECT_THAT(box.ask({"usage"}).each("rows", "cost_usd"), ElementsAre("null", "0.25"));
  box.configure("[prices.\"*\"]\ninput = 99\n[prices.\"big-*\"]\ninput = 3\noutput = 15.0\n");
  const Output priced = box.ask({"usage"});
  EXPECT_THAT(priced.each("rows", "cost_usd"), ElementsAre("4.5", "0.25"));
  EXPECT_THAT(priced.each("rows", "unpriced_tokens"), ElementsAre("3000000", "0"));
  EXPECT_THAT(box.run({"usage"}).out, HasSubstr(">$4.75\n"));
  box.configure("[prices.big]\ninput = \"$3\"\n");
  EXPECT_THAT(box.run({"usage"}).err,
              HasSubstr("config.toml:2: prices.big.input must be a number"));
}

TEST(Usage, CsvCellsStayText) {
  Sandbox box;
  feed_usage(box, "=cmd(\"a\",1)");
  EXPECT_EQ(box.run({"usage", "--by", "model", "--csv"}).out,
            "model,input,output,cache_read,cache_write,total_tokens,cache_hit_rate,cost_usd,"
            "unpriced_tokens\n"
            "\"'=cmd(\"\"a\"\",1)\",1000000,100000,3000000,0,4100000,0.750000,,4100000\n"
            "small,10,0,0,0,10,0.000000,0.250000,0\n");
}

using Counts = std::array<std::int64_t, 4>;

Counts total_tokens(Sandbox& box) {
  const Output usage = box.ask({"usage", "--all-workspaces"});
  const auto count = [&](const char* name) {
    return usage.json["totals"]["tokens"][name].integer().value_or(-1);
  };
  return {count("input"), count("output"), count("cache_read"), count("cache_write")};
}

// What `ccusage HOST daily --offline --json` 20.0.24 prints for each sample, and what Annals counts
// beyond it.
TEST(Usage, RealTotalsEqualThoseOfCcusageApartFromTokensThatItLeavesOut) {
  if (sample_path("logs").empty()) GTEST_SKIP() << "the real logs in ../shared/data are absent";
  // Its total for Gemini holds the thoughts, though its output does not.
  const Counts gemini_thoughts{0, 931'111 - (495'610 + 6039 + 420'069), 0, 0};
  // The one compactionTokensUsed in the samples, which no shutdown's totals include.
  const Counts copilot_compaction{11'842 - 10'624, 1075, 10'624, 0};
  // The one rollout that is compressed, which it does not open.
  Sandbox alone;
  alone.ask(
      {"index", sample_path("logs") +
                    "/codex/home/.codex/sessions/2026/05/23/"
                    "rollout-2026-05-23T20-56-07-019e569f-b434-7393-9f8b-317515784d62.jsonl.zst"});
  const Counts codex_compressed = total_tokens(alone);
  for (const auto& [host, peer, beyond] : std::vector<std::tuple<std::string, Counts, Counts>>{
           {"claude", {7275, 8162, 1'644'666, 274'570}, {}},
           {"codex", {312'204, 20'708, 1'196'160, 0}, codex_compressed},
           {"opencode", {295'900, 2750, 328'700, 0}, {}},
           {"pi", {32'908, 83'666, 43'265'821, 4'296'232}, {}},
           {"gemini", {495'610, 6039, 420'069, 0}, gemini_thoughts},
           {"copilot", {52'242, 3635, 83'968, 0}, copilot_compaction}}) {
    Sandbox box;
    box.ask({"index", sample_path("logs") + "/" + host + "/home"});
    EXPECT_EQ(total_tokens(box), (Counts{peer[0] + beyond[0], peer[1] + beyond[1],
                                         peer[2] + beyond[2], peer[3] + beyond[3]}))
        << host;
  }
}

}  // namespace
}  // namespace annals::testing
