#include <fmt/core.h>

#include <set>

#include "cli/sandbox.hpp"
#include "history/store/store.hpp"

namespace annals::testing {
namespace {

TEST(Search, IgnoresCaseAndAccentsAndStems) {
  Sandbox box;
  box.save(
      box.log("a").prompt("Le Café in Łódź keeps RETRYING").reply("\x1B[31mpanicked\x1B[0m here"));
  for (const char* query : {"cafe", "CAFÉ", "lodz", "retries", "panicking"}) {
    const Output found = box.ask({"search", query});
    EXPECT_THAT(found.each("hits", "session"), ElementsAre("a")) << query;
    EXPECT_EQ(found["mode"], "words") << query;
  }
}

TEST(Search, IdentifiersMatchWholeAndByPartsThatFollowEachOther) {
  Sandbox box;
  box.save(box.log("camel").prompt("call parseHttpHeader first"));
  box.save(box.log("snake").prompt("call try_parse_http_header first"));
  box.save(box.log("apart").prompt("the header is sent over http, so parse it"));
  EXPECT_THAT(box.find({"parse_http_header"}), ElementsAre("camel:1", "snake:1"));
  EXPECT_THAT(box.find({"parsehttpheader"}), ElementsAre("camel:1"));
  EXPECT_THAT(box.find({"header"}), SizeIs(3));
}

TEST(Search, FindsWordsInsideAndBesideCjkText) {
  Sandbox box;
  box.save(box.log("pool").prompt("请检查数据库连接池的timeout设置"));
  box.save(box.log("other").prompt("连接断开了，接池塘的水管"));
  EXPECT_THAT(box.find({"连接池"}), ElementsAre("pool:1"));
  EXPECT_THAT(box.find({"timeouts"}), ElementsAre("pool:1"));
  EXPECT_THAT(box.find({"为什么数据库连接池满了"}), ElementsAre("pool:1", "other:1"));
}

TEST(Search, AQuotedPhraseMustMatchExactly) {
  Sandbox box;
  box.save(box.log("exact").prompt("the Connection\npool is full"));
  box.save(box.log("stemmed").prompt("connection pooling is on"));
  box.save(box.log("apart").prompt("a pool holds each connection"));
  EXPECT_THAT(box.find({"\"connection pool\""}), ElementsAre("exact:1"));
  EXPECT_THAT(box.find({"“connection pool” holds"}), ElementsAre("exact:1"));
  EXPECT_EQ(box.find({"connection", "pool"}).back(), "apart:1");
}

TEST(Search, PunctuationIsNeverASyntaxError) {
  Sandbox box;
  box.save(box.log("a").prompt(R"(pool: a => b, in "C:\temp")"));
  for (const char* query : {"pool*", "(pool", "\"pool", "pool AND NOT", "NEAR(pool",
                            "^pool:", "[pool]", "=>", "pool'; DROP TABLE words; --", "-pool"}) {
    EXPECT_THAT(box.find({"--", query}), ElementsAre("a:1")) << query;
  }
  EXPECT_THAT(box.find({"--literal", R"("C:\temp")"}), ElementsAre("a:1"));
}

TEST(Search, AQuestionNeedNotMatchEveryWord) {
  Sandbox box;
  box.save(box.log("noise").prompt("why did we do that, and what did we do then"));
  box.save(box.log("partial").prompt("a loop over the rows"));
  box.save(
      box.log("answer").prompt("go on").reply("I removed the retry loop because it hid timeouts"));
  EXPECT_THAT(box.find({"Why did we get rid of the retry loop?"}),
              ElementsAre("answer:2", "partial:1"));
}

TEST(Search, TheSessionsOtherMessagesAndItsDateCount) {
  Sandbox box;
  box.save(box.log("march").at("2026-03-14").prompt("bump the driver").reply("postgres is pinned"));
  box.save(box.log("june").at("2026-06-02").prompt("bump the driver").reply("redis is pinned"));
  const auto first_prompt = [&](const char* query) {
    return box.find({query, "--kind", "prompt"}).at(0);
  };
  EXPECT_EQ(first_prompt("postgres driver"), "march:1");
  EXPECT_EQ(first_prompt("redis driver"), "june:1");
  EXPECT_THAT(box.find({"2026-06-02"}), ElementsAre("june:1"));

  box.save(box.log("april").at("2026-04-01").prompt("driver"));
  EXPECT_EQ(first_prompt("driver in June"), "june:1");
  EXPECT_EQ(first_prompt("the driver, on 14 March 2026"), "march:1");
}

TEST(Search, AnOriginalRanksAboveALaterQuotation) {
  Sandbox box;
  const std::string decision = "we take an advisory lock before every migration runs";
  box.save(
      box.log("original")
          .at("2026-01-01")
          .reply(
              "After comparing several designs over the afternoon, and for many other reasons, " +
              decision));
  box.save(box.log("quote").at("2026-02-01").prompt("advisory lock: " + decision));
  EXPECT_THAT(box.find({"advisory lock"}), ElementsAre("original:1", "quote:1"));
}

TEST(Search, GivesTwoHitsASessionUnlessAsked) {
  Sandbox box;
  ClaudeLog log = box.log("a");
  for (int i = 0; i < 5; ++i) log.prompt(fmt::format("walrus {}", i));
  box.save(log);
  EXPECT_THAT(box.find({"walrus"}), SizeIs(2));
  EXPECT_THAT(box.find({"walrus", "--per-session", "0"}), SizeIs(5));
  EXPECT_THAT(box.find({"walrus", "--session", "a"}), SizeIs(5));
  EXPECT_THAT(box.find({"walrus", "--literal"}), SizeIs(5));
}

TEST(Search, ItsOwnCallsAndTheirOutputAreShownButNotFound) {
  Sandbox box;
  box.save(box.log("a")
               .shell("cd src && ~/.local/bin/annals search walrus | head", "walrus hit")
               .call("m", "mcp__annals__search", R"({"query":"walrus"})")
               .result("m", "walrus hit")
               .shell("git commit -m 'walrus; annals too'", "ok"));
  EXPECT_THAT(box.find({"walrus"}), ElementsAre("a:5"));
  EXPECT_THAT(box.find({"walrus", "--literal"}), ElementsAre("a:5"));
  EXPECT_THAT(box.ask({"show", "a"}).each("events", "seq"), SizeIs(6));
}

TEST(Search, WordsWithNoHitsFallBackToALiteralScan) {
  Sandbox box;
  box.save(box.log("a").prompt("see commit 9FCEB02D0AE598E95DC9"));
  const Output found = box.ask({"search", "9fceb02"});
  EXPECT_EQ(found["mode"], "literal");
  EXPECT_THAT(found.each("hits", "highlights"), ElementsAre("[[11,18]]"));
  EXPECT_THAT(box.find({"--literal", "9fceb02"}), IsEmpty());
  EXPECT_THAT(box.find({"--regex", "^see \\w+ [0-9a-f]{20}$", "--ignore-case"}),
              ElementsAre("a:1"));
}

TEST(Search, FiltersNarrowBothWaysOfSearching) {
  Sandbox box;
  box.save(box.log("a")
               .prompt("walrus")
               .call("r", "Read", R"({"file_path":"/p/src/walrus.ts"})")
               .result("r", "class Walrus")
               .at("2026-03-20")
               .shell("make", "walrus failed", true));
  const std::vector<std::pair<Words, Words>> cases{
      {{"--kind", "prompt,tool_call"}, {"a:1", "a:2"}},
      {{"--tool", "read"}, {"a:2", "a:3"}},
      {{"--file", "src/walrus.ts"}, {"a:2", "a:3"}},
      {{"--file", "rus.ts"}, {}},
      {{"--failed"}, {"a:5"}},
      {{"--since", "2026-03-15"}, {"a:5"}},
      {{"--until", "2026-03-14"}, {"a:1", "a:2", "a:3"}},
      {{"--host", "codex"}, {}}};
  for (const auto& [filter, expected] : cases) {
    for (Words words : {Words{"--per-session=0"}, Words{"--literal", "--ignore-case"}}) {
      words.emplace_back("walrus");
      words.insert(words.end(), filter.begin(), filter.end());
      EXPECT_THAT(box.find(words), ::testing::UnorderedElementsAreArray(expected)) << filter[0];
    }
  }
}

TEST(Search, PagesJoinUpToTheWholeResult) {
  Sandbox box;
  for (int i = 0; i < 35; ++i) {
    box.save(box.log(fmt::format("s{}", i))
                 .prompt("walrus" + std::string(i, '.') + " x")
                 .reply("a walrus")
                 .reply("walrus b c"));
  }
  for (const auto& [mode, count] :
       {std::pair("--ignore-case", 70U), std::pair("--literal", 105U)}) {
    const Words whole = box.find({"walrus", mode, "--limit", "1000"});
    EXPECT_EQ(std::set(whole.begin(), whole.end()).size(), count);
    Words paged;
    for (std::string token; token != "null";) {
      const Words page = box.find({"walrus", mode, "--limit", "16", "--page", token});
      paged.insert(paged.end(), page.begin(), page.end());
      token = box.ask({"search", "walrus", mode, "--limit", "16", "--page", token})["next_page"];
    }
    EXPECT_EQ(paged, whole);
  }
  const std::string token = box.ask({"search", "walrus"})["next_page"];
  EXPECT_EQ(box.run({"search", "other", "--page", token, "--json"}).error_code(), "bad_input");
}

TEST(Search, ATimeoutOfZeroStartsNothingAndIsInconclusive) {
  Sandbox box;
  box.save(box.log("a").prompt("walrus"));
  EXPECT_EQ(box.ask({"sessions", "--timeout", "0"})["total"], "0");
  box.ask({"index"});
  for (const char* mode : {"--ignore-case", "--literal"}) {
    const Output found = box.ask({"search", "walrus", mode, "--timeout", "0"});
    EXPECT_EQ(found["complete"], "false");
    EXPECT_EQ(found["stopped"], "deadline");
    EXPECT_EQ(found["blocks_read"], "0");
    EXPECT_EQ(found["sessions_checked"] + "/" + found["sessions_total"], "0/1");
  }
  EXPECT_THAT(box.run({"search", "walrus", "--timeout", "0"}).err, HasSubstr("inconclusive"));
}

TEST(Search, ABadPatternIsPointedAt) {
  Sandbox box;
  const Output output = box.run({"search", "--regex", "a[(]b(c|d"});
  EXPECT_EQ(output.status, 1);
  EXPECT_THAT(output.err, HasSubstr("column 6: missing )\n  a[(]b(c|d\n       ^"));
  EXPECT_THAT(box.run({"search", "--regex", "ab(?=c)"}).err, HasSubstr("column 3"));
}

TEST(Search, HitsAreHighlightedOnlyOnATerminalWhichLogsCannotControl) {
  Sandbox box;
  box.save(box.log("a").prompt("a \x1B]0;title\x07walrus \x1B[2J here"));
  const std::string shown = box.run_on_terminal({"search", "walrus"}).out;
  EXPECT_THAT(shown, HasSubstr("\x1B[1;35mwalrus\x1B[0m"));
  EXPECT_THAT(shown, Not(HasSubstr("\x1B]")));
  EXPECT_THAT(shown, Not(HasSubstr("\x1B[2J")));
  EXPECT_THAT(box.run({"search", "walrus"}).out, Not(HasSubstr("\x1B")));
  box.variables.emplace_back("NO_COLOR=1");
  EXPECT_THAT(box.run_on_terminal({"search", "walrus"}).out, Not(HasSubstr("\x1B")));
}

TEST(Search, PathsAndAddressesMatchInAnyCase) {
  Sandbox box;
  box.save(box.log("camel").prompt("see GitHub.com and src/MyApp/main.ts"));
  box.save(box.log("lower").prompt("open github.com or src/myapp/main.ts"));
  for (const char* query : {"github.com", "GitHub.com", "src/myapp/main.ts", "src/MyApp/main.ts"}) {
    EXPECT_THAT(box.find({query}), UnorderedElementsAre("camel:1", "lower:1")) << query;
  }
}

TEST(Search, VowelSignsAreNotAccents) {
  Sandbox box;
  box.save(box.log("s").prompt("काम").prompt("कम"));
  EXPECT_THAT(box.find({"काम"}), ElementsAre("s:1"));
}

TEST(Search, AnotherProgramsOutputBesideOurOwnIsFound) {
  Sandbox box;
  auto log = box.log("s");
  const std::vector<std::string> mixed{
      "make test; annals board",
      "annals board\nnpm test",
      "annals task claim 1 && cat > plan.md <<EOF\nsteps\nEOF\nmake",
      "annals board; grep -rn x src",
      "annals board && cat notes.txt",
      "annals board | grep -h x - notes.txt",
      "annals why a.js | xargs cat",
      "echo $(git log -1); annals board"};
  for (const std::string& command : mixed) log.shell(command, "walrus failed");
  for (const char* own : {"cd app && annals search seal 2>&1 | head -n 3",
                          "echo ---; timeout 5 annals --json board | jq -r '.items[]' | sort -u",
                          "bash -lc 'annals search seal | grep -A 2 seal || true'"})
    log.shell(own, "walrus found");
  box.save(log);
  EXPECT_THAT(box.find({"--literal", "walrus failed", "--limit", "20"}), SizeIs(mixed.size()));
  EXPECT_THAT(box.find({"--literal", "walrus found"}), IsEmpty());
  EXPECT_THAT(box.find({"--literal", "steps"}), SizeIs(1));
}

TEST(Search, ADamagedWordIndexIsReportedAndRebuilt) {
  for (const char* harm :
       {"UPDATE word_pages SET body = body || x'01'", "DELETE FROM word_pages"}) {
    Sandbox box;
    box.save(box.log("s").prompt("walrus"));
    box.ask({"index"});
    history::Store(box.store(), {}).db().execute(harm);
    const Output checked = box.run({"doctor"});
    EXPECT_EQ(checked.status, 1);
    EXPECT_THAT(checked.out, HasSubstr("doctor --rebuild-index"));
    EXPECT_EQ(box.ask({"doctor", "--rebuild-index"})["ok"], "true");
    EXPECT_EQ(box.ask({"search", "walrus"})["mode"], "words");
  }
}

}  // namespace
}  // namespace annals::testing
