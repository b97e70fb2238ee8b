// One damaged page, wherever it is, costs at most what was on it.
#include <fmt/core.h>

#include "base/text.hpp"
#include "board/store.hpp"
#include "cli/sandbox.hpp"
#include "history/store/store.hpp"

namespace annals::testing {
namespace {

constexpr std::size_t page_bytes = 4096;
constexpr int sessions_stored = 24;

class Damage : public ::testing::Test {
 protected:
  // Sessions of a third of a page, and one that overflows into several.
  void SetUp() override {
    for (int number = 0; number < sessions_stored; ++number) {
      std::string noise;
      for (int word = 0; word < (number == 0 ? 900 : 90); ++word)
        noise += fmt::format(" {:x}", hash_number(word, number));
      box.save(box.log(fmt::format("session-{:02}", number)).prompt("walrus").reply(noise));
    }
    box.ask({"index"});
    whole = box.run({"export"}).out;
    ASSERT_TRUE(history::Store(box.store(), {}).db().empty_wal(1000));
    sound = read_whole(history::Store::path_in(box.store()));
  }

  void zero_page(std::size_t page) {
    remove_tree(box.store());
    box.write("home/.local/share/annals/history.db",
              std::string(sound).replace(page * page_bytes, page_bytes, page_bytes, '\0'));
  }

  // Returns the path of the new store.
  std::string salvage(Words& lost) {
    std::string folder = box.path("salvaged");
    remove_tree(folder);
    lost = box.ask({"salvage", folder}).each("lost_sessions", "id");
    EXPECT_EQ(box.ask({"doctor", "--store", folder})["ok"], "true");
    return folder;
  }

  Sandbox box;
  std::string whole;  // The export.
  std::string sound;  // The file.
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
  const std::string edit = fmt::format(R"({{"file_path":"{}/pool.ts","content":""}})", box.project());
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

TEST(FullDisk, StillAnswersFromWhatIsStored) {
  // With no room at all, not even the index of the WAL can be made.
  for (const char* blocks : {"400", "0"}) {
    Sandbox box;
    box.save(box.log("stored").prompt("walrus"));
    box.ask({"index"});
    box.save(box.log("new").prompt(random_hex(400'000)));
    for (const Words& words : {Words{"search", "walrus"}, {"sessions"}, {"export"}}) {
      Command command = box.command(words);
      // The limit is for the program alone, and not for the file that its output goes to.
      command.words.insert(
          command.words.begin(),
          {"sh", "-c", R"(trap '' XFSZ; (ulimit -f "$0"; "$@" 2>&1) | cat)", blocks});
      const std::string said = box.execute(command).out;
      EXPECT_THAT(said, HasSubstr("walrus")) << blocks;
      EXPECT_THAT(said, HasSubstr("the newest logs are not in this answer")) << blocks;
    }
  }
}

}  // namespace
}  // namespace annals::testing
