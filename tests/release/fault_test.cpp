// Each command is run with its first, its second, ... call failing, until none is left to fail.
#include <fmt/core.h>

#include <filesystem>
#include <functional>

#include "base/text.hpp"
#include "cli/sandbox.hpp"
#include "history/store/store.hpp"

namespace annals::testing {
namespace {

using ::testing::AnyOf;

constexpr const char* preload = "LD_PRELOAD=" ANNALS_FAILING_CALLS;

class Faults : public ::testing::TestWithParam<const char*> {
 protected:
  // What these commands print is the state.
  std::function<std::string()> answers_of(std::vector<Words> commands) {
    return [this, commands = std::move(commands)] {
      std::string state;
      for (Words words : commands) {
        words.insert(words.end(), {"--json", "--all-workspaces"});
        state += box.run(words).out;
      }
      return state;
    };
  }

  void fail_each_call(Words words, const std::function<std::string()>& state) {
    words.emplace_back("--json");
    copy_folder("home", "saved");
    const std::string before = state();
    copy_folder("saved", "home");
    box.ask(words);
    const std::string after = state();
    ASSERT_NE(before, after);
    int number = 1;
    for (; !HasFailure(); ++number) {
      SCOPED_TRACE(fmt::format("{} {}", GetParam(), number));
      copy_folder("saved", "home");
      const Output output = run_failing(words, number);
      if (!exists(box.path("failed"))) break;
      const std::string found = state();
      if (found == after && output.status == 0) continue;
      EXPECT_THAT(found, AnyOf(before, after));
      if (output.status != 0 || !can_answer_unchanged) expect_clear_error(output);
      if (found == before) box.ask(words);
      EXPECT_EQ(state(), after);
    }
    EXPECT_GT(number, 1) << "no call was failed";
  }

  Sandbox box;
  bool can_answer_unchanged = false;  // The command does not need the write that it tries.

 private:
  void copy_folder(const char* from, const char* to) {
    make_private_folder(box.path(from));
    remove_tree(box.path(to));
    std::filesystem::copy(box.path(from), box.path(to), std::filesystem::copy_options::recursive);
  }

  Output run_failing(const Words& words, int number) {
    remove_tree(box.path("failed"));
    Words variables = box.variables;
    variables.insert(variables.end(),
                     {preload, "FAIL_BELOW=" + box.path("home"), "FAIL_MARK=" + box.path("failed"),
                      fmt::format("FAIL_CALL={}", GetParam()), fmt::format("FAIL_AT={}", number)});
    Command command = box.command(words);
    command.environment = Environment(variables);
    return box.execute(command);
  }

  void expect_clear_error(const Output& output) {
    // A log that cannot be read is a warning, as the other logs are imported.
    const std::string message =
        output.status == 0 ? output.err : std::string(output.json["error"]["message"].text());
    EXPECT_THAT(message, HasSubstr(box.path("home"))) << output.out;
    if (GetParam() == std::string_view("open") &&
        contains(message, "could not be opened for writing"))
      return;
    EXPECT_THAT(message, AnyOf(HasSubstr("Input/output error"), HasSubstr("No space left"),
                               HasSubstr("disk")))
        << output.out;
    if (output.status != 0) {
      EXPECT_EQ(std::tuple(output.status, output.error_code()), std::tuple(1, "io")) << output.out;
    }
  }
};

TEST_P(Faults, InAnImport) {
  box.save(box.log("a").prompt("walrus"));
  box.ask({"index"});
  box.save(box.log("a").prompt("walrus").shell("make", "no walrus"));
  // A commit to an empty WAL syncs its header.
  ASSERT_TRUE(history::Store(box.store(), {}).db().empty_wal(1000));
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

TEST_P(Faults, InSetup) {
  box.write("home/.claude/settings.json", R"({"theme": "dark"})");
  box.write("home/.claude.json", R"({"projects": {}})");
  fail_each_call({"setup", "claude", "--yes"}, [&] {
    EXPECT_EQ(box.execute({{"find", box.path("home"), "-name", "*.tmp"}}).out, "");
    return read_whole(box.path("home/.claude/settings.json")) +
           read_whole(box.path("home/.claude.json"));
  });
}

TEST_P(Faults, InABackup) {
  box.ask({"index"});
  fail_each_call({"backup", box.path("home/copy")}, [&] {
    Words files;
    list_folder(box.path("home/copy"), [&](const FolderEntry& file) {
      files.push_back(fmt::format("{} {}", file.name, file.stamp().value_or(FileStamp()).size));
    });
    std::ranges::sort(files);
    return join(files, " ");
  });
}

INSTANTIATE_TEST_SUITE_P(Each, Faults, ::testing::Values("open", "write", "sync", "full"),
                         [](const auto& call) { return std::string(call.param); });

TEST(FullDisk, CanStillBeBackedUp) {
  Sandbox box;
  box.save(box.log("a").prompt("walrus"));
  box.ask({"index"});
  box.save(box.log("b").prompt("walrus too"));
  box.variables.insert(box.variables.end(), {preload, "FAIL_CALL=full", "FAIL_AT=1",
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
