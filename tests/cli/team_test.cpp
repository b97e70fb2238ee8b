// A team's history and board on a real server.
#include "cli/team.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace annals::testing {
namespace {

TEST(TeamInit, CanRunTwiceAndAtOnceAndRefusesANewerServer) {
  const bench::ScratchPostgres server;
  Member ann(server.url(), "git@example.com:acme/shop.git");
  EXPECT_THAT(ann.run({"sessions"}).err, HasSubstr("annals team init"));
  std::vector<Process> racers;
  racers.reserve(8);
  for (int racer = 0; racer < 8; ++racer) racers.emplace_back(ann.command({"team", "init"}));
  for (const Process& racer : racers) EXPECT_EQ(racer.wait().status, 0);
  ann.ask({"task", "add", "kept"});
  EXPECT_EQ(ann.ask({"team", "init"})["changed"], "false");
  EXPECT_THAT(ann.ask({"task", "list"}).each("tasks", "title"), ElementsAre("kept"));
  server.run("UPDATE annals.format SET version = 99");
  for (const Words& words : {Words{"team", "init"}, {"task", "add", "t"}, {"sessions"}})
    EXPECT_EQ(ann.refusal(words), "newer_format");
}

TEST_F(TeamTest, EveryAnswerIsTheLocalOne) {
  // Sessions of every host, with forks and subagents.
  for (const char* fixtures :
       {"examples/demo/home", "tests/fixtures/claude", "tests/fixtures/codex"})
    ann.ask({"index", source_path(fixtures)});
  ann.save(ann.log("odd").prompt(std::string("pool with NUL \0 and \x01 inside", 26)));
  const Output pushed = ann.ask({"team", "push", "--all-workspaces"});
  const Words ids = ann.ask({"sessions", "--all-workspaces", "--limit", "1000", "--db", "local"})
                        .each("sessions", "id");
  EXPECT_EQ(pushed["sessions"], std::to_string(ids.size()));
  EXPECT_GT(ids.size(), 8);

  ann.write("project/moved.ts",
            read_file(source_path("examples/demo/home/shop-api/src/db/transaction.ts"), 9999));
  EXPECT_THAT(ann.run({"blame", "moved.ts", "--all-workspaces"}).out, HasSubstr("89a489d2"));
  std::vector<Words> requests{
      {"search", "connection pool"},
      {"search", "the", "--limit", "200"},
      {"search", "what did we do in March"},
      {"search", "\"too many clients\"", "--failed"},
      {"search", "--literal", "pool"},
      {"search", "--regex", "E[A-Z]+"},
      {"sessions", "--limit", "1000"},
      {"usage", "--by", "model"},
      {"usage"},
      {"fix", "sorry, too many clients already"},
      {"why", "src/orders/checkout.ts"},
      {"blame", "moved.ts"},
      {"handoff"},
      {"query",
       "MATCH (:ToolCall)-[:EDITED]->(f) RETURN f.path, count(*) AS n ORDER BY n, f.path"}};
  for (const std::string& id : ids)
    requests.insert(requests.end(), {{"show", id}, {"profile", id}});
  // A workspace has another name there.
  const auto comparable = [](const std::string& text) {
    return Json::parse(text, [](int, Json::parse_event_t event, Json& parsed) {
      // A scan's threads read ahead by varying amounts.
      return event != Json::parse_event_t::key ||
             (parsed != "workspace" && parsed != "next_page" && parsed != "blocks_read" &&
              parsed != "sessions_checked");
    });
  };
  for (Words request : requests) {
    request.emplace_back("--all-workspaces");
    const std::string there = ann.ask(request).out;
    request.insert(request.end(), {"--db", "local"});
    EXPECT_EQ(comparable(there), comparable(ann.ask(request).out)) << join(request, " ");
  }
}

TEST_F(TeamTest, ClonesAreOneWorkspaceAndNothingLeavesUnlessPushed) {
  ann.save(ann.log("a1")
               .prompt("walrus password=Zq7Xw12345")
               .call("c", "Edit", R"({"file_path":")" + ann.project() + R"(/src/a.ts"})")
               .result("c", "ok"));
  bob.save(bob.log("b1").prompt("walrus too"));
  bob.save(ClaudeLog("private", bob.path("diary")).prompt("walrus at home"));
  ann.ask({"index"});
  EXPECT_EQ(ann.ask({"team", "push", "--dry-run"})["sessions"], "1");
  EXPECT_THAT(ann.find({"walrus"}), IsEmpty());
  ann.ask({"team", "push"});
  bob.ask({"team", "push"});
  EXPECT_THAT(bob.find({"walrus", "--all-workspaces"}), UnorderedElementsAre("a1:1", "b1:1"));
  EXPECT_THAT(bob.ask({"workspace", "list"}).each("workspaces", "path"),
              ElementsAre("example.com/acme/shop"));
  EXPECT_THAT(bob.run({"why", "src/a.ts"}).out, HasSubstr("walrus"));
  EXPECT_THAT(bob.run({"show", "a1"}).out, Not(HasSubstr("Zq7Xw")));
  EXPECT_THAT(bob.use("search", {{"query", "walrus"}}), HasSubstr("a1"));

  Member fork(server.url(), "git@example.com:carol/shop.git");
  EXPECT_THAT(fork.sessions(), IsEmpty());
  fork.configure(
      fmt::format("[team.workspaces]\n\"{}\" = \"example.com/acme/shop\"\n", fork.project()));
  EXPECT_THAT(fork.sessions(), SizeIs(2));
}

TEST_F(TeamTest, APushSendsOnlyWhatHasChanged) {
  ClaudeLog log = ann.log("long");
  for (int turn = 0; turn < 400; ++turn) log.prompt(fmt::format("turn{}", turn));
  const ClaudeLog older = log;
  ann.save(log);
  ann.save(ann.log("still").prompt("hello"));
  EXPECT_EQ(ann.ask({"team", "push"})["blocks"], "5");
  EXPECT_EQ(ann.ask({"team", "push"})["sessions"], "0");
  ann.save(log.prompt("narwhal"));
  const Output again = ann.ask({"team", "push"});
  EXPECT_EQ(std::pair(again["sessions"], again["blocks"]),
            std::pair(std::string("1"), std::string("1")));
  bob.save(older);
  EXPECT_EQ(bob.ask({"team", "push", "--all-workspaces"})["forgotten"], "0");
  EXPECT_THAT(bob.find({"narwhal"}), ElementsAre("long:401"));
  EXPECT_THAT(bob.find({"\"turn399\""}), ElementsAre("long:400"));

  ann.configure("[[redact.rules]]\npattern = \"narwhal\"\n");
  EXPECT_EQ(ann.refusal({"team", "push"}), "refused");
  ann.ask({"redact", "--yes"});
  ann.ask({"team", "push"});
  EXPECT_THAT(bob.find({"narwhal"}), IsEmpty());
}

TEST_F(TeamTest, ForgettingReachesTheServerAndNoPushUndoesIt) {
  const ClaudeLog first = ann.log("first").prompt("shared walrus");
  ann.save(first);
  ann.ask({"index"});
  ann.save(first.fork("forked").prompt("own words"));
  ann.save(ann.log("offline").prompt("narwhal"));
  bob.save(bob.log("theirs").prompt("beluga"));
  ann.ask({"team", "push"});
  bob.ask({"team", "push"});

  ann.ask({"forget", "first", "--yes"});
  EXPECT_THAT(bob.sessions(), UnorderedElementsAre("forked", "offline", "theirs"));
  EXPECT_THAT(bob.run({"show", "forked"}).out, HasSubstr("shared walrus"));
  EXPECT_THAT(ann.run({"forget", "offline", "--yes", "--db", "local"}).err, HasSubstr("team push"));
  EXPECT_EQ(ann.ask({"team", "push"})["forgotten"], "1");
  EXPECT_THAT(bob.find({"walrus"}), ElementsAre("forked:1"));

  // Trimming one's own machine leaves what others pushed.
  ann.ask({"forget", "--before", "2030-01-01", "--yes"});
  EXPECT_THAT(bob.sessions(), ElementsAre("theirs"));
  ann.ask({"forget", "theirs", "--yes"});
  EXPECT_EQ(bob.ask({"team", "push"})["sessions"], "0");
  for (const std::string table :
       {"sessions", "blocks", "block_bodies", "words", "usage", "originals", "workspaces"})
    EXPECT_EQ(server.run("SELECT count(*) FROM annals_data." + table), "0") << table;
}

TEST_F(TeamTest, WhatAForkInheritsFollowsTheRulesOfItsOrigin) {
  ann.write("other/annals.toml", "");
  ann.git(ann.path("other"), {"init", "-q"});
  const ClaudeLog first =
      ClaudeLog("first", ann.path("other")).prompt("who").reply("ask CUST-1234");
  ann.save(first);
  ann.ask({"index"});
  std::string forked = first.fork("forked").prompt("own words").text();
  for (std::size_t at = 0; (at = forked.find(ann.path("other"))) != std::string::npos;)
    forked.replace(at, ann.path("other").size(), ann.project());
  ann.write("home/.claude/projects/p/forked.jsonl", forked);
  ann.ask({"team", "push"});
  EXPECT_THAT(bob.ask({"show", "forked"}).out, HasSubstr("CUST-1234"));

  ann.write("other/annals.toml", "[[redact.rules]]\nkind = 'customer'\npattern = 'CUST-\\d+'");
  EXPECT_EQ(ann.refusal({"team", "push"}), "refused");
  ann.ask({"redact", "--yes"});
  EXPECT_EQ(ann.ask({"team", "push"})["sessions"], "1");
  EXPECT_THAT(bob.ask({"show", "forked"}).out, Not(HasSubstr("CUST-1234")));
}

TEST_F(TeamTest, TheLongestCopyStaysAndIsRedactedByTheRulesOfAShorterOne) {
  const ClaudeLog common = ann.log("s").prompt("ask CUST-1234");
  ann.save(common);
  std::string longer = ClaudeLog(common).reply("narwhal").text();
  longer.replace(longer.rfind("09:00:02"), 8, "09:00:01");
  bob.write("home/.claude/projects/p/s.jsonl", longer);
  bob.ask({"team", "push", "--workspace", ann.project()});
  EXPECT_EQ(ann.ask({"team", "push"})["sessions"], "0");
  EXPECT_THAT(ann.find({"narwhal"}), SizeIs(1));
  ann.configure("[[redact.rules]]\npattern = 'CUST-\\d+'");
  ann.ask({"redact", "--yes"});
  EXPECT_EQ(ann.ask({"team", "push"})["sessions"], "1");
  EXPECT_THAT(ann.ask({"show", "s"}).out,
              ::testing::AllOf(HasSubstr("narwhal"), Not(HasSubstr("CUST"))));
}

TEST_F(TeamTest, ForgettingAlsoBarsCopiesThatAreLaterOrNotPushedYet) {
  for (const char* id : {"early", "unsent"}) {
    ann.save(ann.log(id).prompt(id));
    bob.save(bob.log(id).prompt(id).reply("later"));
    if (id == std::string_view("early")) bob.ask({"team", "push"});
  }
  ann.ask({"forget", "--before", "2026-04-01", "--yes"});
  bob.ask({"team", "push"});
  EXPECT_THAT(bob.sessions(), IsEmpty());
}

TEST_F(TeamTest, APushLeavesOutWhatIsExcludedOrNotGranted) {
  server.add_role("guest");
  ann.ask({"team", "grant", "guest", "--write"});
  Member guest(server.url("guest"), "git@example.com:acme/old-name.git");
  guest.save(guest.log("open").prompt("one"));
  guest.save(ClaudeLog("secret", guest.path("project/nda")).prompt("two"));
  guest.save(ClaudeLog("private", guest.path("a-diary")).prompt("three"));
  EXPECT_THAT(guest.ask({"sessions"}).err, HasSubstr("no access to example.com/acme/old-name"));
  EXPECT_EQ(guest.refusal({"team", "push", "--dry-run"}), "refused");
  guest.git(guest.project(), {"remote", "set-url", "origin", "git@example.com:acme/shop.git"});
  guest.configure(fmt::format("[index]\nexclude = ['{}/nda']", guest.project()));
  guest.folder = guest.root();
  EXPECT_THAT(guest.ask({"team", "push", "--all-workspaces"}).err,
              HasSubstr("may not write to " + guest.path("a-diary")));
  EXPECT_THAT(ann.sessions(), ElementsAre("open"));
  ann.ask({"team", "grant", "guest", "--revoke"});
  guest.folder = guest.project();
  EXPECT_THAT(guest.ask({"forget", "open", "--yes"}).err, HasSubstr("stays on the server"));
}

TEST_F(TeamTest, ARemoteNamesItsWorkspaceWithoutItsToken) {
  for (const auto& [remote, name] : std::vector<std::pair<std::string, std::string>>{
           {"https://example.com/acme/t.git?access_token=abc", "example.com/acme/t"},
           {"example.com:/acme/t.git", "example.com/acme/t"},
           {"/srv/a@x/app.git", "/srv/a@x/app"},
           {"../origin.git", to_lower(ann.path("origin"))}}) {
    ann.git(ann.project(), {"remote", "set-url", "origin", remote});
    EXPECT_EQ(ann.ask({"team", "grant"})["workspace"], name);
  }
}

TEST_F(TeamTest, ABoardThatHoldsAnIssueTwiceIsRefusedByName) {
  const std::string issues = ann.write("issues.jsonl", R"({"id":"bd-1","title":"twice"})");
  make_private_folder(ann.path("old"));
  for (const std::string& workspace : {ann.path("old"), ann.project()})
    ann.ask({"board", "import", issues, "--workspace", workspace, "--db", "local"});
  ann.ask({"workspace", "merge", ann.path("old"), ann.project(), "--yes"});
  EXPECT_THAT(ann.run({"team", "push", "--board"}).err,
              HasSubstr("tasks 1 and 2 are both the issue bd-1"));
}

TEST_F(TeamTest, ALocalBoardMovesWhole) {
  const auto locally = [&](Words words) {
    words.insert(words.end(), {"--db", "local"});
    return ann.ask(words).out;
  };
  locally({"task", "add", "elsewhere", "--workspace", ann.root()});
  locally({"task", "add", "first", "--verify", "echo ok"});
  locally({"task", "add", "second", "--after", "2"});
  locally({"task", "claim", "2"});
  locally({"task", "verify", "2"});
  locally({"fact", "add", "stuck", "--task", "3", "--kind", "blocker"});
  locally({"task", "handoff", "2", "--to", "next", "--note", "yours"});
  EXPECT_EQ(ann.ask({"team", "push", "--board", "--dry-run"}).json["board"]["tasks"].integer(), 2);
  EXPECT_THAT(bob.ask({"task", "list"}).each("tasks", "id"), IsEmpty());
  ann.ask({"team", "push", "--board"});
  for (const Words& words : {Words{"task", "show", "2"},
                             {"task", "show", "3"},
                             {"board"},
                             {"board", "--view", "blockers"},
                             {"board", "export"}})
    EXPECT_EQ(bob.ask(words).out, locally(words));
  EXPECT_EQ(bob.ask({"task", "add", "third"}).json["task"]["id"].integer(), 4);
  EXPECT_TRUE(ann.ask({"team", "push", "--board"}).json["board"]["already_there"].is_true());
  locally({"task", "add", "late"});
  EXPECT_EQ(ann.refusal({"team", "push", "--board"}), "conflict");
}

TEST_F(TeamTest, AReceiptFromAnotherMachineHoldsForTheSameContent) {
  for (Member* member : {&ann, &bob}) member->write("project/code", "one");
  bob.ask({"task", "add", "t", "--verify", "true", "--actor", "lead"});
  ann.ask({"task", "claim", "1"});
  ann.ask({"task", "verify", "1", "--command", "true"});
  ann.ask({"task", "submit", "1"});
  std::filesystem::remove_all(ann.project());
  bob.write("project/code", "two");
  EXPECT_EQ(bob.refusal({"task", "accept", "1", "--actor", "lead"}), "stale_receipt");
  bob.write("project/code", "one");
  bob.ask({"task", "accept", "1", "--actor", "lead"});
}

TEST_F(TeamTest, RolesDecideWhoReadsAndWrites) {
  ann.save(ann.log("a1").prompt("walrus"));
  ann.ask({"team", "push"});
  ann.ask({"task", "add", "secret plan"});
  server.add_role("guest");
  server.run("CREATE ROLE staff; GRANT staff TO guest");
  Member guest(server.url("guest"), "git@example.com:acme/shop.git");
  guest.save(guest.log("g1").prompt("mine"));
  const std::string own = server.run("SELECT id FROM annals.workspaces");
  // Also for one who goes round the program.
  const auto visible_to_guest = [&] {
    return server.run(
        fmt::format("SELECT set_config('test.term', (terms[1] # workspace)::text, false) FROM "
                    "annals_data.words LIMIT 1; SET SESSION AUTHORIZATION guest; "
                    "SET annals.workspaces = '{{{}}}'; SELECT (SELECT count(*) FROM "
                    "annals.postings(current_setting('test.term')::bigint / 8)) || ' ' || "
                    "sum((xpath('//count/text()', query_to_xml('SELECT count(*) FROM annals_data.' "
                    "|| tablename, false, true, '')))[1]::text::int) FROM pg_tables WHERE "
                    "schemaname = 'annals_data'",
                    own));
  };
  EXPECT_EQ(last_line(visible_to_guest()), "0 0");
  EXPECT_THAT(guest.find({"walrus", "--all-workspaces"}), IsEmpty());
  EXPECT_THAT(guest.ask({"workspace", "list"}).each("workspaces", "path"), IsEmpty());
  EXPECT_EQ(guest.refusal({"task", "show", "1"}), "not_found");
  EXPECT_EQ(guest.refusal({"team", "grant", "guest"}), "refused");

  EXPECT_THAT(ann.ask({"team", "grant", "staff"}).each("grants", "role"), ElementsAre("staff"));
  EXPECT_THAT(std::string(last_line(visible_to_guest())), ::testing::MatchesRegex("1 [1-9][0-9]+"));
  EXPECT_THAT(guest.find({"walrus"}), ElementsAre("a1:1"));
  guest.ask({"task", "show", "1"});
  for (const Words& words :
       {Words{"task", "claim", "1"},
        {"team", "push"},
        {"forget", "a1", "--yes"},
        {"graph", "create", "town", "--schema", source_path("tests/fixtures/graph/town.toml")}})
    EXPECT_EQ(guest.refusal(words), "refused");

  ann.ask({"team", "grant", "staff", "--write"});
  guest.ask({"task", "claim", "1"});
  EXPECT_EQ(guest.ask({"team", "push"})["sessions"], "1");
  EXPECT_EQ(guest.refusal({"task", "add", "t", "--workspace", guest.root()}), "refused");
  ann.ask({"team", "grant", "staff", "--revoke"});
  EXPECT_EQ(last_line(visible_to_guest()), "0 0");
}

TEST_F(TeamTest, AReplicaServesSearchesWhileThePrimaryIsDown) {
  const bench::ScratchPostgres replica({.primary = &server});
  ann.save(ann.log("a1").prompt("walrus"));
  ann.ask({"team", "push"});
  await(replica, "SELECT count(*) FROM annals_data.sessions", "1");
  bob.variables.pop_back();
  bob.configure(
      fmt::format("[team]\ndb = \"{}\"\nreplica = \"{}\"\n", server.url(), replica.url()));
  bob.ask({"task", "add", "to the primary"});
  EXPECT_EQ(bob.refusal({"task", "add", "t", "--db", replica.url()}), "read_only");
  server.kill();
  EXPECT_THAT(bob.find({"walrus"}), ElementsAre("a1:1"));
}

TEST_F(TeamTest, ASessionStartsWithItsTaskFromTheServer) {
  ann.ask({"task", "add", "Mend the pool"});
  ann.ask({"task", "claim", "1", "--actor", "s1"});
  EXPECT_THAT(bob.hook("SessionStart", {{"source", "startup"}}), HasSubstr("Mend the pool"));
}

TEST_F(TeamTest, NoPasswordIsPrintedAndARepositoryCannotNameAServer) {
  ann.save(ann.log("a1").prompt("walrus"));
  ann.ask({"team", "push"});
  const Output hinted = ann.run({"search", "walrus", "--db", server.url()});
  EXPECT_THAT(hinted.out + hinted.err, ::testing::AllOf(HasSubstr("postgresql://owner@"),
                                                        Not(HasSubstr(server.password()))));
  for (const Words& words : {Words{"team", "init", "postgresql://me:hunter2@127.0.0.1/db"},
                             {"sessions", "--db", server.url() + "&password=hunter2"}})
    EXPECT_THAT(ann.run(words).err, ::testing::AllOf(HasSubstr("URL"), Not(HasSubstr("hunter2"))));
  const std::string place = server.url().substr(server.url().find('@'));
  for (const std::string password :
       {"hunter2", "x@hunter2", "hunter2/x", "x/hunter2", "hunter2%zz", "x?hunter2"}) {
    const Output failed =
        ann.run({"sessions", "--db", fmt::format("postgresql://owner:{}{}", password, place)});
    EXPECT_NE(failed.status, 0);
    EXPECT_THAT(failed.out + failed.err, Not(HasSubstr("hunter2")));
  }
  bob.variables.back() = "PGPASSWORD=" + server.password();
  EXPECT_THAT(bob.find({"walrus", "--db", "postgresql://owner" + place}), SizeIs(1));

  bob.write("project/annals.toml", fmt::format("[team]\ndb = \"{}\"\n", server.url()));
  EXPECT_THAT(bob.run({"sessions"}).err, HasSubstr("may hold only"));
  EXPECT_EQ(bob.refusal({"team", "push"}), "usage");
}

}  // namespace
}  // namespace annals::testing
