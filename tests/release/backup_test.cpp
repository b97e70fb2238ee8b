#include <atomic>
#include <filesystem>
#include <thread>

#include "cli/sandbox.hpp"
#include "db/connection.hpp"
#include "history/store/store.hpp"

namespace annals::testing {
namespace {

void copy_back(Sandbox& box, const std::string& backup) {
  ASSERT_EQ(box.execute({{"cp", "-R", backup + "/.", box.store()}}).status, 0);
}

TEST(Backup, CopiedBackOverAStoreThatWentOnRestoresAllThreeParts) {
  Sandbox box;
  const std::string log = box.save(box.log("a").prompt("walrus"));
  box.ask({"task", "add", "kept"});
  box.ask({"graph", "create", "town", "--schema", source_path("tests/fixtures/graph/town.toml")});
  box.ask({"query", "--graph", "town", "CREATE (:City {name: 'Ask'})"});
  EXPECT_EQ(box.ask({"backup", box.path("copy")})["files"],
            R"(["history.db","board.db","graphs/town.db"])");
  remove_tree(log);
  box.ask({"forget", "a", "--yes"});
  box.ask({"task", "add", "later"});
  box.ask({"query", "--graph", "town", "CREATE (:City {name: 'By'})"});

  copy_back(box, box.path("copy"));
  EXPECT_THAT(box.find({"walrus"}), ElementsAre("a:1"));
  EXPECT_THAT(box.ask({"task", "list"}).each("tasks", "title"), ElementsAre("kept"));
  EXPECT_EQ(box.ask({"query", "--graph", "town", "MATCH (c:City) RETURN c.name"})["rows"],
            R"([["Ask"]])");
  EXPECT_EQ(box.ask({"doctor"})["ok"], "true");
  box.ask({"task", "add", "anew"});
  EXPECT_TRUE(exists(box.store() + "/board.db-shm")) << "it is still in WAL mode";
}

TEST(Backup, TakenWhileOthersWriteHoldsEveryAcknowledgedWriteAndNoHalfOfOne) {
  Sandbox box;
  box.ask({"task", "add", "first"});
  std::atomic<int> acknowledged = 1;
  const std::jthread writer([&](const std::stop_token& stop) {
    for (int round = 0; !stop.stop_requested(); ++round) {
      box.save(box.log("s" + std::to_string(round))
                   .prompt("walrus " + std::to_string(round))
                   .reply("tusk"));
      std::ignore = Process(box.command({"index"})).wait();
      // Large, so that checkpoints rewrite the file all the while.
      if (Process(box.command({"task", "add", "more", "--note", std::string(100'000, 'x')}))
              .wait()
              .status == 0)
        ++acknowledged;
    }
  });
  Sandbox elsewhere;
  for (int round = 0; round < 8 || acknowledged < 25; ++round) {
    const int at_start = acknowledged;
    const std::string copy = elsewhere.path(std::to_string(round));
    box.ask({"backup", copy});
    const auto ask = [&](Words words) {
      words.insert(words.end(), {"--store", copy, "--all-workspaces"});
      return elsewhere.ask(words);
    };
    const auto tasks = std::ssize(ask({"task", "list"}).each("tasks", "id"));
    EXPECT_GE(tasks, at_start);
    EXPECT_EQ(ask({"board"}).json["totals"]["open"].to_json(), std::to_string(tasks));
    EXPECT_EQ(ask({"search", "walrus", "--limit", "999"}).each("hits", "seq").size(),
              ask({"sessions", "--limit", "999"}).each("sessions", "id").size());
    ASSERT_EQ(ask({"doctor"})["ok"], "true");
  }
}

TEST(Backup, RefusesAFolderThatIsInUse) {
  Sandbox box;
  box.ask({"task", "add", "kept"});
  box.write("used/notes.txt", "mine");
  for (const std::string& folder : {box.path("used"), box.store()})
    EXPECT_EQ(box.run({"--json", "backup", folder}).error_code(), "refused");
  EXPECT_EQ(box.run({"--json", "backup", box.path("used/notes.txt")}).error_code(), "io");
  EXPECT_EQ(read_whole(box.path("used/notes.txt")), "mine");
}

TEST(Backup, OfADamagedGraphFailsAndDoctorNamesIt) {
  Sandbox box;
  box.ask({"graph", "create", "town", "--schema", source_path("tests/fixtures/graph/town.toml")});
  box.ask({"backup", box.path("copy")});
  copy_back(box, box.path("copy"));
  std::string bytes = read_whole(box.store() + "/graphs/town.db");
  box.write("home/.local/share/annals/graphs/town.db",
            bytes.replace(bytes.size() - 4096, 16, 16, '\xFF'));
  EXPECT_EQ(box.run({"--json", "backup", box.path("second")}).error_code(), "damaged");
  EXPECT_TRUE(std::filesystem::is_empty(box.path("second")));
  const Output checkup = box.run({"doctor"});
  EXPECT_EQ(checkup.status, 1);
  EXPECT_THAT(checkup.out,
              HasSubstr("graphs/town.db has damaged pages or indexes: annals salvage"));
  box.ask({"salvage", box.path("salvaged")});
  EXPECT_EQ(box.ask({"doctor", "--store", box.path("salvaged")})["ok"], "true");
  EXPECT_TRUE(exists(box.path("salvaged/graphs/town.db")));
}

TEST(Backup, RefusesJustWhatDoctorCallsDamaged) {
  for (const char* damage :
       {"UPDATE block_bodies SET body = substr(body, 1, 20)",
        "UPDATE word_pages SET body = substr(body, 1, 3)",
        // Its entries then differ from the rows of its table.
        "PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = 'CREATE INDEX "
        "sessions_by_name ON sessions(title)' WHERE name = 'sessions_by_name'"}) {
    Sandbox box;
    box.save(box.log("a").prompt("two walruses"));
    box.ask({"index"});
    db::Connection(history::Store::path_in(box.store()), true).run_script(damage);
    const Output checkup = box.run({"doctor", "--json"});
    EXPECT_EQ(checkup["ok"], "false") << damage;
    EXPECT_EQ(box.run({"--json", "backup", box.path("copy")}).error_code(), "damaged") << damage;
    EXPECT_FALSE(exists(box.path("copy/history.db")));
  }
}

TEST(Doctor, WarnsOfADatabaseWithNoBytes) {
  Sandbox box;
  box.ask({"task", "add", "lost"});
  EXPECT_EQ(box.run({"doctor"}).err, "");
  for (const char* name : {"history.db", "history.db-wal", "board.db", "board.db-wal"})
    box.write(std::string("home/.local/share/annals/") + name, "");
  EXPECT_THAT(box.run({"doctor"}).err,
              AllOf(HasSubstr("history.db is empty"), HasSubstr("board.db is empty")));
}

TEST(Doctor, TakesNeitherAnEmptiedFileNorAWrongFolderForASoundStore) {
  Sandbox box;
  box.ask({"task", "add", "lost"});
  const std::string board = box.write("home/.local/share/annals/board.db", "");
  EXPECT_THAT(box.run({"doctor"}).out, HasSubstr("board.db has been emptied"));
  EXPECT_EQ(box.run({"--json", "backup", box.path("copy")}).error_code(), "damaged");
  EXPECT_EQ(box.run({"--json", "task", "list"}).error_code(), "damaged");
  remove_tree(board);
  box.ask({"task", "add", "anew"});
  EXPECT_THAT(box.run({"doctor", "--store", box.path("typo")}).err, HasSubstr("held no store"));
}

TEST(Doctor, RebuildsALostWordIndexFromTheStoredEvents) {
  Sandbox box;
  const std::string log = box.save(box.log("a").prompt("two walruses"));
  box.ask({"index"});
  remove_tree(log);
  history::Store(box.store(), {}).db().execute("UPDATE word_pages SET body = substr(body, 1, 3)");
  EXPECT_EQ(box.run({"doctor"}).status, 1);
  box.ask({"doctor", "--rebuild-index"});
  EXPECT_EQ(box.ask({"search", "walrus"})["mode"], "words");
  EXPECT_THAT(box.find({"walrus"}), ElementsAre("a:1"));
}

}  // namespace
}  // namespace annals::testing
