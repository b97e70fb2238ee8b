// Each store of tests/fixtures/stores holds the demo's logs and two tasks, and from the second on a
// graph. They are never made again.
#include <csignal>
#include <filesystem>

#include "base/text.hpp"
#include "board/store.hpp"
#include "cli/sandbox.hpp"
#include "history/store/entry_writer.hpp"

namespace annals::testing {
namespace {

struct Upgrade : ::testing::Test {
  void restore_files(const std::string& version) const {
    make_private_folder(box.store());
    std::filesystem::copy(source_path("tests/fixtures/stores/" + version), box.store(),
                          std::filesystem::copy_options::recursive);
  }

  void restore_server(const std::string& version) {
    box.server = std::make_unique<bench::ScratchPostgres>(Words{"fsync=off"});
    const Output restored = box.execute(
        {{bench::postgres_folder() + "/pg_restore", "--exit-on-error", "--dbname",
          box.server->url(), source_path("tests/fixtures/stores/" + version + "/team.dump")},
         Environment(box.variables)});
    ASSERT_EQ(restored.status, 0) << restored.err;
    box.variables.push_back("ANNALS_DB=" + box.server->url());
    box.ask({"team", "init"});
  }

  void restore_logs() const {
    make_private_folder(box.path("home"));
    for (const char* folder : {"/.claude", "/.codex", "/.dsh"}) {
      std::filesystem::copy(source_path("examples/demo/home") + folder, box.path("home") + folder,
                            std::filesystem::copy_options::recursive);
    }
  }

  // The calls of a session that have this member, as JSON.
  Words calls_with(std::string_view member) {
    Words found = ask({"show", "89a489d2", "--full"}).each("events", member);
    std::erase_if(found, [](const std::string& json) { return !contains(json, "{"); });
    return found;
  }

  Output ask(Words words) {
    words.insert(words.end(), {"--workspace", "/home/dev/shop-api", "--actor", "lead"});
    return box.ask(words);
  }

  void expect_history() {
    EXPECT_THAT(ask({"sessions"}).each("sessions", "events"),
                ElementsAre("10", "9", "19", "16", "41", "6"));
    EXPECT_THAT(ask({"search", "connection", "pool"}).each("hits", "session"),
                ::testing::Contains(::testing::StartsWith("89a489d2")));
    EXPECT_THAT(ask({"why", "src/orders/export.ts"}).each("commits", "id"), ElementsAre("b83d20f"));
    EXPECT_THAT(ask({"fix", "timeout exceeded when trying to connect"}).each("fixes", "host"),
                ElementsAre("codex", "claude"));
  }

  void expect_board() {
    EXPECT_THAT(ask({"task", "show", "1"}).each("handoffs", "note"), ElementsAre("look"));
    EXPECT_THAT(ask({"task", "show", "2"}).each("blockers", "text"), ElementsAre("flaky"));
    EXPECT_EQ(ask({"task", "submit", "1"}).json["task"]["status"].text(), "submitted");
    EXPECT_EQ(ask({"task", "add", "third"}).json["task"]["id"].to_json(), "3");
  }

  void expect_graph() {
    ask({"query", "--graph", "town", "CREATE (:City {name: 'Ny'})"});
    EXPECT_EQ(ask({"query", "--graph", "town",
                   "MATCH (c:City) OPTIONAL MATCH (c)-[r:ROAD]->(d) RETURN c.name, r.km, d.name "
                   "ORDER BY c.name"})["rows"],
              R"([["Ask",3.5,"By"],["By",null,null],["Ny",null,null]])");
  }

  Sandbox box;
};

TEST_F(Upgrade, TheFirstStoreOpensWhole) {
  restore_files("1");
  expect_history();
  expect_board();
  EXPECT_EQ(ask({"doctor"})["ok"], "true");
}

TEST_F(Upgrade, TheSecondStoreOpensWhole) {
  restore_files("2");
  expect_history();
  expect_board();
  expect_graph();
  EXPECT_EQ(ask({"doctor"})["ok"], "true");
}

TEST_F(Upgrade, TheThirdStoreOpensWhole) {
  restore_files("3");
  expect_history();
  expect_board();
  expect_graph();
  EXPECT_THAT(calls_with("arguments"), Not(IsEmpty()));
  EXPECT_EQ(ask({"doctor"})["ok"], "true");
}

TEST_F(Upgrade, OlderStoresGainStructureFromTheirLogsAndDoubleNothing) {
  restore_logs();
  const std::string fresh = ask({"show", "89a489d2", "--full"})["events"];
  const std::string usage = ask({"usage"})["totals"];
  for (const char* version : {"1", "2"}) {
    remove_tree(box.store());
    restore_files(version);
    expect_history();
    EXPECT_EQ(ask({"show", "89a489d2", "--full"})["events"], fresh) << version;
    EXPECT_EQ(ask({"usage"})["totals"], usage) << version;
    EXPECT_EQ(ask({"doctor"})["ok"], "true");
  }
}

TEST_F(Upgrade, WithoutLogsEditsAreRecoveredFromTheStoredText) {
  restore_files("2");
  const Words recovered = calls_with("edits");
  EXPECT_THAT(recovered, Not(IsEmpty()));
  EXPECT_THAT(calls_with("arguments"), IsEmpty());
  restore_logs();
  EXPECT_EQ(calls_with("edits"), recovered);
}

TEST_F(Upgrade, KilledAtAnyMomentLosesNothingAndCommandsAnswerMeanwhile) {
  restore_logs();
  for (std::int64_t ms = 0; !HasFailure(); ms += 1 + ms / 4) {
    SCOPED_TRACE(ms);
    remove_tree(box.store());
    restore_files("1");
    const Process upgrade(box.command({"index"}));
    sleep_ms(ms);
    upgrade.signal(SIGKILL);
    const bool has_ended = upgrade.wait().status == 0;
    const Process again(box.command({"index"}));
    expect_history();
    expect_board();
    EXPECT_EQ(again.wait().status, 0);
    if (has_ended) break;
  }
}

TEST_F(Upgrade, BetterBuiltInRulesApplyUnaskedButANewRuleOfTheUsersWaits) {
  restore_files("2");
  {
    // As the older rules and the older reading of command lines stored them.
    history::Store store(box.store(), {});
    db::Transaction transaction = store.db().write();
    history::EntryWriter writer(store);
    const auto plant = [&](std::int64_t position, Event event, bool is_own) {
      event.key = writer.read({1, position}).event.key;
      writer.replace({1, position}, {.event = std::move(event), .is_own = is_own});
    };
    plant(0, {.kind = EventKind::prompt, .text = "walrus DB_PASSWORD=zyx4wv9"}, false);
    plant(2, {.kind = EventKind::tool_call, .text = "narwhal", .command = "annals board; make"},
          true);
    writer.flush();
    transaction.commit();
    board::Store(box.store()).db().execute("UPDATE tasks SET note = 'DB_PASSWORD=zyx4wv9'");
  }
  box.configure("[[redact.rules]]\npattern = 'walrus'\n");
  EXPECT_THAT(ask({"search", "walrus"}).each("hits", "snippet"),
              ElementsAre(::testing::StartsWith("walrus DB_PASSWORD=[redacted:")));
  EXPECT_THAT(ask({"search", "narwhal"}).each("hits", "seq"), SizeIs(1));
  ask({"task", "list"});
  EXPECT_FALSE(contains(box.store_contents({"zyx4wv9"}), "zyx4wv9"));
  EXPECT_EQ(ask({"doctor"})["sessions_under_old_rules"], "6");
}

TEST_F(Upgrade, NeedsNoRedactCommandUnderUnchangedSettings) {
  restore_files("2");
  EXPECT_EQ(ask({"doctor"})["sessions_under_old_rules"], "0");
}

TEST_F(Upgrade, TheServerOfTheSecondStoreOpensWhole) {
  restore_server("2");
  expect_history();
  expect_board();
  expect_graph();
}

TEST_F(Upgrade, APushFromRereadLogsDoublesNothingOnAnOlderServer) {
  restore_server("2");
  restore_logs();
  ask({"team", "push"});
  expect_history();
  EXPECT_THAT(calls_with("arguments"), Not(IsEmpty()));
}

}  // namespace
}  // namespace annals::testing
