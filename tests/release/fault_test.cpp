// The history, the board and the graphs, when the disk fails under a write.
#include <fmt/core.h>

#include <filesystem>

#include "base/text.hpp"
#include "history/store/store.hpp"
#include "release/faults.hpp"

namespace annals::testing {
namespace {

// A commit to an empty WAL syncs its header, where another may sync nothing.
void empty_wal(const Sandbox& box) {
  ASSERT_TRUE(history::Store(box.store(), {}).db().empty_wal(1000));
}

TEST_P(Faults, InAnImport) {
  box.save(box.log("a").prompt("walrus"));
  box.ask({"index"});
  box.save(box.log("a").prompt("walrus").shell("make", "no walrus"));
  empty_wal(box);
  const auto stored = [&] {
    const std::string logs = box.path("home/.claude");
    std::filesystem::rename(logs, box.path("aside"));
    const Words hits = box.find({"walrus", "--per-session", "0"});
    const std::string state =
        join(hits, " ") + box.ask({"show", "a"}).out + box.ask({"doctor"})["ok"];
    std::filesystem::rename(box.path("aside"), logs);
    return state;
  };
  fail_each_call({"index"}, stored);
}

TEST_P(Faults, InABoardWrite) {
  box.ask({"task", "add", "first"});
  fail_each_call({"task", "add", "second", "--after", "1"}, [&] {
    return join(box.ask({"task", "list"}).each("tasks", "after"), " ") +
           box.ask({"board"})["totals"];
  });
}

TEST_P(Faults, InTheFirstWriteToANewStore) {
  fail_each_call({"task", "add", "first"},
                 [&] { return join(box.ask({"task", "list"}).each("tasks", "title"), " "); });
}

TEST_P(Faults, InAGraphLoad) {
  const std::string schema =
      read_fixture("graph/town.toml") +
      "[[load]]\nfile = 'cities.csv'\nnode = 'City'\n[[load]]\nfile = 'roads.csv'\nedge = 'ROAD'\n";
  box.ask({"graph", "create", "town", "--schema", box.write("town.toml", schema)});
  box.write("home/cities.csv", "name,size\nAsk,1\nBy,2\n");
  box.write("home/roads.csv", "from,to,km\nAsk,By,3.5\n");
  fail_each_call({"graph", "load", "town", box.path("home")},
                 answers_of({{"query", "--graph", "town",
                              "MATCH (c:City) OPTIONAL MATCH (c)-[r:ROAD]->() RETURN c.name, r.km "
                              "ORDER BY c.name"}}));
}

// Reading the state would finish the migration, so the format version is looked at first.
// Newer redaction rules are applied in a transaction of their own, which is left out of it.
TEST_P(Faults, InAMigration) {
  box.write("home/.local/share/annals/board.db", read_fixture("stores/1/board.db"));
  can_answer_unchanged = true;
  fail_each_call({"task", "list", "--all-workspaces"}, [&] {
    const Output tables =
        box.execute({{"python3", "-Ic",
                      "import sqlite3, sys; c = sqlite3.connect(sys.argv[1]); "
                      "print(c.execute('PRAGMA user_version').fetchall(), "
                      "*(line for line in c.iterdump() if 'builtin_rules' not in line))",
                      box.store() + "/board.db"},
                     Environment(box.variables)});
    EXPECT_THAT(tables.out, HasSubstr("flaky")) << tables.err;
    return tables.out;
  });
}

TEST_P(Faults, InAMigrationOfTheHistory) {
  box.write("home/.local/share/annals/history.db", read_fixture("stores/2/history.db"));
  fail_and_repeat({"index"}, answers_of({{"search", "--literal", "pool.connect("},
                                         {"show", "89a489d2"},
                                         {"query", "MATCH ()-[:EDITED]->(f) RETURN count(f)"}}));
}

TEST_P(Faults, InAnImportOfForks) {
  ClaudeLog parent = box.log("parent").prompt("walrus");
  for (int call = 0; call < 150; ++call) parent.shell("ls", std::string(8000, '.'));
  const ClaudeLog fork = parent.fork("fork").at("2026-03-15T09:00:00Z").prompt("narwhal");
  // Outside the home, whose copies would give them other ages.
  const std::string parent_path = box.write("logs/parent.jsonl", parent.text());
  box.ask({"index", box.write("logs/fork.jsonl", fork.text())});
  empty_wal(box);
  fail_and_repeat({"index", parent_path}, [&] {
    return join(box.find({"walrus"}), " ") + box.ask({"usage"}).out +
           box.ask({"show", "fork", "--numbers"}).out;
  });
  EXPECT_THAT(box.find({"walrus"}), ElementsAre("parent:1"));
}

TEST_P(Faults, InForgetting) {
  box.save(box.log("a").prompt("walrus"));
  box.save(box.log("b").prompt("narwhal"));
  box.ask({"index"});
  fail_each_call({"forget", "a", "--yes"}, [&] {
    // Any later command finishes clearing the files.
    const std::string found = join(box.find({"walrus", "narwhal"}), " ");
    return found + (contains(box.store_contents(), "walrus") ? ", in the files" : "");
  });
}

TEST_P(Faults, InRedacting) {
  box.save(box.log("a").prompt("the walrus is ACME-4711"));
  box.ask({"index"});
  remove_tree(box.path("home/.claude"));
  box.configure("[[redact.rules]]\nkind = 'ticket'\npattern = 'ACME-\\d+'\n");
  fail_and_repeat({"redact", "--yes"}, [&] {
    return join(box.find({"walrus"}), " ") +
           (contains(box.store_contents(), "ACME-4711") ? ", in the files" : "");
  });
  EXPECT_THAT(box.store_contents(), Not(HasSubstr("ACME-4711")));
}

TEST_P(Faults, InRebuildingTheIndex) {
  box.save(box.log("a").prompt("walrus"));
  box.ask({"index"});
  remove_tree(box.path("home/.claude"));
  empty_wal(box);
  for_each_failure(box.command({"doctor", "--rebuild-index"}), [&](const Output& /*output*/) {
    EXPECT_THAT(box.find({"walruses"}), ElementsAre("a:1"));
  });
}

TEST_P(Faults, InMergingWorkspaces) {
  box.save(ClaudeLog("a", box.path("gone")).prompt("walrus"));
  box.save(box.log("b").prompt("walrus"));
  box.ask({"index"});
  empty_wal(box);
  fail_each_call({"workspace", "merge", box.path("gone"), box.project(), "--yes"},
                 [&] { return join(box.ask({"sessions"}).each("sessions", "id"), " "); });
}

TEST_P(Faults, InAnImportOfTasks) {
  box.ask({"task", "add", "first"});
  const std::string beads =
      box.write("beads.jsonl", R"({"id":"b-1","title":"second","status":"open"}
{"id":"b-2","title":"third","status":"open"}
)");
  fail_each_call({"board", "import", beads},
                 [&] { return join(box.ask({"task", "list"}).each("tasks", "title"), " "); });
}

TEST_P(Faults, InFinishingATask) {
  box.ask({"task", "add", "first", "--verify", "true"});
  for_each_failure(box.command({"task", "done", "1"}), [&](const Output& output) {
    const auto status = [&] {
      return box.ask({"task", "show", "1"}).json["task"]["status"].to_json();
    };
    if (output.status != 0 && status() != R"("accepted")") box.ask({"task", "done", "1"});
    EXPECT_EQ(status(), R"("accepted")");
  });
}

TEST_P(Faults, InEachChangeOfAGraph) {
  const std::string town = read_fixture("graph/town.toml");
  const std::string larger = town + "[nodes.Lake]\nkey = 'name'\nproperties = { name = 'text' }\n";
  const State state = answers_of(
      {{"graph", "schema", "town"},
       {"query", "--graph", "town", "MATCH (c:City) RETURN c.name, c.size ORDER BY c.name"}});
  for (const Words& words : std::vector<Words>{
           {"graph", "create", "town", "--schema", box.write("town.toml", town)},
           {"query", "--graph", "town", "CREATE (:City {name: 'Ask'}), (:City {name: 'By'})"},
           {"query", "--graph", "town", "MATCH (c:City) SET c.size = 2"},
           {"graph", "alter", "town", "--schema", box.write("larger.toml", larger)}}) {
    SCOPED_TRACE(join(words, " "));
    fail_each_call(words, state);
  }
  fail_and_repeat({"graph", "purge", "town", "--before", "2100-01-01", "--yes"}, state);
}

TEST(FullDisk, CanStillBeBackedUp) {
  Sandbox box;
  box.save(box.log("a").prompt("walrus"));
  box.ask({"index"});
  box.save(box.log("b").prompt("walrus too"));
  box.variables.insert(box.variables.end(), {Faults::preload, "FAIL_CALL=full", "FAIL_AT=1",
                                             "FAIL_BELOW=" + box.store() + "/history.db-wal"});
  EXPECT_THAT(box.ask({"backup", box.path("copy")}).err,
              HasSubstr("disk is full; the newest logs"));
  EXPECT_THAT(Sandbox().find({"walrus", "--all-workspaces", "--store", box.path("copy")}),
              ElementsAre("a:1"));
}

TEST(ReadOnly, EachWriteIsRefusedByNameAndChangesNothing) {
  Sandbox box;
  box.save(box.log("a").prompt("walrus"));
  box.ask({"index"});
  box.ask({"task", "add", "first"});
  box.ask({"graph", "create", "town", "--schema",
           box.write("town.toml", read_fixture("graph/town.toml") +
                                      "[[load]]\nfile = 'c.csv'\nnode = 'City'\n")});
  box.write("c.csv", "name\nAsk\n");
  const Command checksums{{"find", box.path("home"), "-type", "f", "-exec", "cksum", "{}", "+"}};
  const std::string before = box.execute(checksums).out;
  box.execute({{"chmod", "-R", "a-w", box.path("home")}});
  for (Words words :
       std::vector<Words>{{"index"},
                          {"task", "add", "second"},
                          {"forget", "a"},
                          {"doctor", "--rebuild-index"},
                          {"graph", "load", "town", box.root()},
                          {"query", "--graph", "town", "CREATE (:City {name: 'By'})"}}) {
    words.insert(words.end(), {"--json", "--yes"});
    const Output output = box.run_unprivileged(words);
    EXPECT_EQ(output.error_code(), "read_only") << words[0] << output.out;
    EXPECT_THAT(output.out, HasSubstr(box.store()));
  }
  EXPECT_THAT(box.run_unprivileged({"setup", "claude", "--yes"}).err,
              HasSubstr("Permission denied"));
  EXPECT_EQ(box.run_unprivileged({"backup", box.path("copy")}).status, 0);
  EXPECT_THAT(box.run_unprivileged({"task", "list"}).out, HasSubstr("first"));
  EXPECT_EQ(box.execute(checksums).out, before);
  box.execute({{"chmod", "-R", "u+w", box.path("home")}});
}

}  // namespace
}  // namespace annals::testing
