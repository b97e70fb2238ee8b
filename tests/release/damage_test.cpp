// One damaged page, wherever it is, costs at most what was on it.
#include <fmt/core.h>

#include <filesystem>

#include "base/text.hpp"
#include "board/store.hpp"
#include "cli/sandbox.hpp"
#include "history/store/store.hpp"

namespace annals::testing {
namespace {

constexpr std::size_t page_bytes = 4096;
constexpr int sessions_stored = 24;

constexpr std::size_t wal_header_bytes = 32;
constexpr std::size_t frame_bytes = 24 + page_bytes;

void change_byte(const std::string& path, std::size_t at, char mask = 0x40) {
  std::string bytes = read_whole(path);
  bytes.at(at) = static_cast<char>(bytes.at(at) ^ mask);
  File::open_to_write(path).replace(bytes);
}

void replace_folder(const std::string& from, const std::string& to) {
  remove_tree(to);
  std::filesystem::copy(from, to, std::filesystem::copy_options::recursive);
}

// What it prints on both streams. With no room at all, not even the index of the WAL can be made.
std::string run_with_room_for(Sandbox& box, const char* blocks, const Words& words) {
  Command command = box.command(words);
  // The limit is for the program alone, and not for the file that its output goes to.
  command.words.insert(command.words.begin(),
                       {"sh", "-c", R"(trap '' XFSZ; (ulimit -f "$0"; "$@" 2>&1) | cat)", blocks});
  return box.execute(command).out;
}

class Damage : public ::testing::Test {
 protected:
  // Sessions of a third of a page, and one that overflows into several.
  void SetUp() override {
    for (int number = 0; number < sessions_stored; ++number) {
      std::string noise;
      for (int word = 0; word < (number == 0 ? 900 : 90); ++word)
        noise += fmt::format(" {:x}", hash_number(number, word));
      box.save(box.log(fmt::format("session-{:02}", number)).prompt("walrus").reply(noise));
    }
    box.ask({"index"});
    whole = box.run({"export"}).out;
    settle();
  }

  void zero_page(std::size_t page) {
    remove_tree(box.store());
    box.write("home/.local/share/annals/history.db",
              std::string(sound).replace(page * page_bytes, page_bytes, page_bytes, '\0'));
  }

  // Takes the store as it is now for the sound one.
  void settle() {
    ASSERT_TRUE(history::Store(box.store(), {}).db().empty_wal(1000));
    sound = read_whole(history::Store::path_in(box.store()));
  }

  std::size_t root_page_of(const char* table) {
    const std::int64_t number =
        history::Store(box.store(), {})
            .db()
            .integer("SELECT rootpage FROM sqlite_schema WHERE name = ?", table);
    return static_cast<std::size_t>(number - 1);
  }

  // Returns the path of the new store.
  std::string salvage(Words& lost) {
    std::string folder = box.path("salvaged");
    remove_tree(folder);
    const Output report = box.ask({"salvage", folder});
    lost = report.each("lost_sessions", "id");
    other_losses = report["other_losses"];
    EXPECT_EQ(box.ask({"doctor", "--store", folder})["ok"], "true");
    return folder;
  }

  Sandbox box;
  std::string whole;         // The export.
  std::string sound;         // The file.
  std::string other_losses;  // Of the last salvage.
};

TEST_F(Damage, OfAnyPageLeavesTheRestToSearchExportAndSalvage) {
  remove_tree(box.path("home/.claude"));
  std::size_t losses = 0;
  for (std::size_t page = 0; page < sound.size() / page_bytes; ++page) {
    SCOPED_TRACE(page);
    zero_page(page);
    const Output checked = box.run({"doctor", "--json"});
    Words lost;
    const std::string salvaged = salvage(lost);
    ASSERT_LE(lost.size(), 4);
    losses += lost.size();
    for (const std::string& id : lost) EXPECT_THAT(checked.out, HasSubstr(id));
    const std::size_t intact = sessions_stored - lost.size();
    EXPECT_THAT(box.find({"walrus", "--limit=99", "--store", salvaged}), SizeIs(intact));

    const Output found = box.ask({"search", "walrus", "--limit=99"});
    EXPECT_THAT(found.each("hits", "seq"), SizeIs(intact));
    EXPECT_EQ(found.each("damaged_sessions", "id"), lost);
    EXPECT_EQ(found["complete"], lost.empty() ? "true" : "false");
    const Output exported = box.run({"export"});
    EXPECT_EQ(std::ranges::count(exported.out, '\n'), 4 * intact);
    for (const std::string& id : lost) EXPECT_THAT(exported.err, HasSubstr(id));
    EXPECT_THAT(checked.out + exported.err, Not(HasSubstr("from the logs")));
  }
  EXPECT_GE(losses, sessions_stored);
}

TEST_F(Damage, IsMadeGoodFromLogsThatAreStillThere) {
  for (std::size_t page = 0; page < sound.size() / page_bytes; page += 3) {
    zero_page(page);
    Words lost;
    const std::string salvaged = salvage(lost);
    EXPECT_THAT(lost, IsEmpty()) << page;
    EXPECT_EQ(box.run({"export", "--store", salvaged}).out, whole) << page;
  }
}

TEST_F(Damage, InsideASessionKeepsTheNumbersOfItsOtherEvents) {
  ClaudeLog log = box.log("long");
  for (int number = 1; number <= 300; ++number) log.prompt(fmt::format("step{}", number));
  const std::string path = box.save(log);
  box.ask({"forget", "session-01", "--yes"});
  rename_path(path, box.path("aside"));
  history::Store(box.store(), {})
      .db()
      .execute(
          "UPDATE block_bodies SET body = x'00' WHERE id = (SELECT id FROM blocks WHERE "
          "first_position = 128)");
  const Output shown = box.run({"show", "long", "--full"});
  EXPECT_EQ(shown.status, 1);
  EXPECT_THAT(shown.out, HasSubstr("step300"));
  Words lost;
  const std::string salvaged = salvage(lost);
  EXPECT_THAT(lost, ElementsAre("long"));
  EXPECT_THAT(box.find({"step300", "--store", salvaged}), ElementsAre("long:300"));
  EXPECT_EQ(box.run({"show", "session-01", "--json", "--store", salvaged}).error_code(),
            "not_found");
  rename_path(box.path("aside"), path);
  EXPECT_THAT(box.find({"step200", "--store", salvaged}), ElementsAre("long:200"));
}

TEST_F(Damage, OfTheBoardsFirstPageLosesNoTask) {
  box.ask({"task", "add", "kept"});
  const std::string board = box.store() + "/board.db";
  ASSERT_TRUE(board::Store(box.store()).db().empty_wal(1000));
  File::open_to_write(board).replace(read_whole(board).replace(0, 100, 100, '\0'));
  EXPECT_EQ(box.run({"task", "list", "--json"}).error_code(), "damaged");
  Words lost;
  EXPECT_THAT(box.ask({"task", "list", "--store", salvage(lost)}).each("tasks", "title"),
              ElementsAre("kept"));
}

TEST(DamagedBoard, LeavesWhyHandoffAndStatusToAnswerFromTheHistory) {
  Sandbox box;
  const std::string edit =
      fmt::format(R"({{"file_path":"{}/pool.ts","content":""}})", box.project());
  box.save(box.log("editor").prompt("walrus").call("c1", "Write", edit).result("c1", "done"));
  box.ask({"task", "add", "ready"});
  box.ask({"task", "add", "claimed"});
  box.ask({"task", "claim", "2", "--actor=editor"});
  box.ask({"fact", "add", "why", "--task=2", "--kind=decision", "--evidence=pool.ts"});
  ASSERT_TRUE(board::Store(box.store()).db().empty_wal(1000));
  const std::string board = board::Store::path_in(box.store());
  const std::string sound = read_whole(board);

  for (const Words& words : {Words{"why", "pool.ts"}, {"handoff"}, {"status"}}) {
    File::open_to_write(board).replace(sound);
    const std::string with_board = box.run(words).out;
    int warnings = 0;
    for (std::size_t start = 0; start < sound.size(); start += page_bytes) {
      SCOPED_TRACE(fmt::format("{}, page {}", words.front(), start / page_bytes));
      File::open_to_write(board).replace(
          std::string(sound).replace(start, page_bytes, page_bytes, '\0'));
      const Output answer = box.run(words);
      EXPECT_EQ(answer.status, 0) << answer.err;
      EXPECT_THAT(answer.out, HasSubstr("walrus"));
      // A page that the command does not read changes nothing.
      if (contains(answer.err, "the board could not be read")) {
        ++warnings;
      } else {
        EXPECT_EQ(answer.out, with_board);
      }
    }
    EXPECT_GT(warnings, 1) << words.front();
  }
}

TEST_F(Damage, OfAnyPageBringsBackNothingThatWasForgottenOrExcluded) {
  make_private_folder(box.path("client"));
  box.git(box.path("client"), {"init", "-q"});
  box.git(box.path("client"), {"commit", "-qm", "first", "--allow-empty"});
  box.git(box.path("client"), {"worktree", "add", "-q", box.path("side")});
  box.configure(fmt::format("index.exclude = ['{}']", box.path("client")));
  box.save(ClaudeLog("excluded", box.path("side")).prompt("ocelot"));
  ClaudeLog forgotten = box.log("forgotten").prompt("ocelot");
  box.save(forgotten);
  box.ask({"forget", "forgotten", "--yes"});
  box.git(box.path("client"), {"worktree", "remove", box.path("side")});
  settle();
  const std::map<std::size_t, const char*> tables{{root_page_of("left_out"), "left_out"},
                                                  {root_page_of("exclusions"), "exclusions"},
                                                  {root_page_of("originals"), "originals"}};
  box.save(forgotten.fork("fork"));
  box.save(forgotten.prompt("ocelot again"));
  box.save(ClaudeLog("excluded", box.path("side")).prompt("ocelot").prompt("ocelot again"));

  for (std::size_t page = 0; page < sound.size() / page_bytes; ++page) {
    SCOPED_TRACE(page);
    zero_page(page);
    Words lost;
    EXPECT_THAT(box.find({"ocelot", "--all-workspaces", "--store", salvage(lost)}), IsEmpty());
    if (tables.contains(page)) {
      EXPECT_THAT(other_losses, HasSubstr(tables.at(page)));
    }
  }
}

TEST_F(Damage, OfTheWorkspacesLeavesEachItsPath) {
  make_private_folder(box.path("shop/src"));
  box.git(box.path("shop"), {"init", "-q"});
  box.save(ClaudeLog("in-repository", box.path("shop/src")).prompt("ocelot"));
  box.save(ClaudeLog("in-lost-folder", box.path("gone")).prompt("ocelot"));
  const std::string workspaces = box.ask({"workspace", "list"}).out;
  settle();
  remove_tree(box.path("home/.claude"));
  zero_page(root_page_of("workspaces"));
  Words lost;
  EXPECT_EQ(box.ask({"workspace", "list", "--store", salvage(lost)}).out, workspaces);
  EXPECT_THAT(other_losses, HasSubstr("paths of 3 workspaces"));
}

TEST_F(Damage, OfAnyFieldOfTheHeaderLosesNothing) {
  remove_tree(box.path("home/.claude"));
  box.ask({"task", "add", "kept"});
  ASSERT_TRUE(board::Store(box.store()).db().empty_wal(1000));
  replace_folder(box.store(), box.path("sound"));
  for (const std::size_t at : {16, 18, 20, 28, 31, 35, 47, 59, 60, 62, 63, 67, 68, 71}) {
    for (const char mask : {'\x01', '\x30', '\x80'}) {
      SCOPED_TRACE(fmt::format("byte {}, mask {:x}", at, mask));
      replace_folder(box.path("sound"), box.store());
      for (const char* name : {"/history.db", "/board.db"})
        change_byte(box.store() + name, at, mask);
      Words lost;
      const std::string salvaged = salvage(lost);
      EXPECT_TRUE(box.run({"export", "--store", salvaged}).out == whole);
      EXPECT_THAT(box.ask({"task", "list", "--store", salvaged}).each("tasks", "title"),
                  ElementsAre("kept"));
    }
  }
}

TEST_F(Damage, OfTheHistorysWalIsNamedAndTheRestStillAnswers) {
  box.save(box.log("recent").prompt("ocelot"));
  box.ask({"index"});
  box.save(box.log("latest").prompt("ocelot"));
  box.ask({"index"});
  remove_tree(box.path("home/.claude"));
  change_byte(box.store() + "/history.db-wal", wal_header_bytes + 200);
  EXPECT_THAT(box.run({"doctor"}).out, HasSubstr("history.db-wal"));
  EXPECT_THAT(box.find({"ocelot"}), SizeIs(2));
  Words lost;
  EXPECT_THAT(box.find({"ocelot", "--store", salvage(lost)}), SizeIs(2));
}

TEST_F(Damage, ThatCutsTheFileAnywhereLeavesAStoreThatItsLogsMakeWhole) {
  ClaudeLog log = box.log("long");
  for (int step = 0; step < 400; ++step)
    log.prompt(fmt::format("ocelot {:x}", hash_number(step, 1)));
  box.save(log);
  box.ask({"index"});
  ASSERT_TRUE(history::Store(box.store(), {}).db().empty_wal(1000));
  const std::string file = box.store() + "/history.db";
  const std::string bytes = read_whole(file);
  for (std::size_t size = bytes.size() / 2; size < bytes.size(); size += 2 * page_bytes) {
    SCOPED_TRACE(size);
    File::open_to_write(file).replace(bytes.substr(0, size));
    Words lost;
    const std::string store = salvage(lost);
    history::Store salvaged(store, {});
    EXPECT_EQ(salvaged.db().integer("SELECT count(*) FROM originals JOIN sessions "
                                    "ON id = session WHERE position >= entries"),
              0);
    EXPECT_THAT(box.ask({"search", "ocelot", "--store", store}).each("hits", "session"),
                Not(IsEmpty()));
  }
}

// A small board, all of which is still in its WAL.
struct WalDamage : ::testing::Test {
  void SetUp() override {
    for (const char* title : {"first", "second", "third"}) box.ask({"task", "add", title});
    sound = read_whole(wal);
  }

  Words titles_in(const std::string& store) {
    return box.ask({"task", "list", "--store", store}).each("tasks", "title");
  }

  Output salvage() {
    remove_tree(box.path("salvaged"));
    return box.ask({"salvage", box.path("salvaged")});
  }

  Sandbox box;
  std::string wal = box.store() + "/board.db-wal";
  std::string sound;
};

TEST_F(WalDamage, InAnyPartIsReportedKeptFromWritersAndSalvaged) {
  std::vector<std::size_t> places{0, 3, 10, 16, 23, 24};
  const std::size_t frames = sound.size() / frame_bytes;
  for (const std::size_t frame : {std::size_t{0}, frames / 2, frames - 2, frames - 1}) {
    // The page's number, the commit's mark, a salt, the checksum, and free space in the page.
    for (const std::size_t within : {0, 3, 7, 8, 16, 23, 600})
      places.push_back(wal_header_bytes + frame * frame_bytes + within);
  }
  for (const std::size_t at : places) {
    SCOPED_TRACE(at);
    File::open_to_write(wal).replace(sound);
    change_byte(wal, at);
    const std::string damaged = read_whole(wal);
    EXPECT_EQ(box.run({"task", "list", "--json"}).error_code(), "damaged");
    EXPECT_EQ(box.run({"task", "add", "fourth", "--json"}).error_code(), "damaged");
    EXPECT_EQ(box.run({"backup", box.path("copy"), "--json"}).error_code(), "damaged");
    EXPECT_THAT(box.run({"doctor"}).out, HasSubstr("board.db-wal"));
    EXPECT_TRUE(read_whole(wal) == damaged);
    salvage();
    EXPECT_THAT(titles_in(box.path("salvaged")), ElementsAre("first", "second", "third"));
  }
}

TEST_F(WalDamage, ThatMayHaveAlteredARowNamesItsTable) {
  // Each place in a word shows differently in the checksum.
  for (const std::size_t within : {0, 1, 2, 3}) {
    File::open_to_write(wal).replace(sound);
    change_byte(wal, sound.rfind("third") + within);
    EXPECT_THAT(salvage()["other_losses"], HasSubstr("tasks")) << within;
  }
}

TEST_F(WalDamage, OfAWholeFrameLeavesThePageAsItWasBefore) {
  const std::size_t frame = (sound.rfind("third") - wal_header_bytes) / frame_bytes;
  File::open_to_write(wal).replace(
      sound.replace(wal_header_bytes + frame * frame_bytes, frame_bytes, frame_bytes, '\0'));
  EXPECT_THAT(salvage()["other_losses"], HasSubstr("a recent change"));
  EXPECT_THAT(titles_in(box.path("salvaged")), ElementsAre("first", "second"));
}

TEST_F(WalDamage, IsNotWhatAnInterruptedWriteLeaves) {
  for (const std::size_t cut : {std::size_t{1}, frame_bytes, frame_bytes + 100}) {
    File::open_to_write(wal).replace(sound.substr(0, sound.size() - cut));
    box.ask({"task", "add", "fourth"});
    EXPECT_THAT(titles_in(box.store()), ElementsAre("first", "second", "fourth"));
    EXPECT_EQ(box.ask({"doctor"})["ok"], "true");
  }
}

// As when a writer is killed in its sync, while another process keeps the index of the WAL alive.
TEST_F(WalDamage, IsNotALongerCommitThatWasNeverAcknowledged) {
  box.ask({"task", "add", "unacknowledged"});
  const std::string longer = read_whole(wal);
  File::open_to_write(wal).replace(sound);
  {
    board::Store store(box.store());
    File::open_to_write(wal).replace(longer);
    db::Transaction transaction = store.db().write();
    store.db().execute("INSERT INTO settings VALUES ('one page', 1)");
    transaction.commit();
  }
  EXPECT_THAT(titles_in(box.store()), ElementsAre("first", "second", "third"));
}

TEST(FullDisk, StillAnswersFromWhatIsStored) {
  for (const char* blocks : {"400", "0"}) {
    Sandbox box;
    box.save(box.log("stored").prompt("walrus"));
    box.ask({"index"});
    box.save(box.log("new").prompt(random_hex(400'000)));
    for (const Words& words : {Words{"search", "walrus"}, {"sessions"}, {"export"}}) {
      const std::string said = run_with_room_for(box, blocks, words);
      EXPECT_THAT(said, HasSubstr("walrus")) << blocks;
      EXPECT_THAT(said, HasSubstr("the newest logs are not in this answer")) << blocks;
    }
  }
}

TEST(FullDisk, StillAnswersFromAStoreOfAnOlderFormat) {
  // Room for nothing, for the WAL's index alone, and for the migration but little more.
  for (const char* blocks : {"0", "64", "80"}) {
    for (const char* format : {"1", "2"}) {
      SCOPED_TRACE(fmt::format("{} blocks, format {}", blocks, format));
      Sandbox box;
      make_private_folder(box.store());
      replace_folder(source_path("tests/fixtures/stores/") + format, box.store());
      const auto said = [&](Words words) {
        words.insert(words.end(), {"--workspace", "/home/dev/shop-api"});
        return run_with_room_for(box, blocks, words);
      };
      EXPECT_THAT(said({"search", "connection", "pool"}), HasSubstr("89a489d2"));
      EXPECT_THAT(said({"task", "show", "2"}), HasSubstr("flaky"));
      EXPECT_EQ(box.ask({"doctor"})["ok"], "true");
    }
  }
}

TEST(FullDisk, StillAnswersFromABoardThatHasUpkeepDue) {
  Sandbox box;
  box.ask({"task", "add", "kept"});
  board::Store(box.store()).db().execute("DELETE FROM settings");
  EXPECT_THAT(run_with_room_for(box, "64", {"task", "list"}), HasSubstr("kept"));
}

}  // namespace
}  // namespace annals::testing
