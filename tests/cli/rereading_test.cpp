// A newer reader, or newer conclusions, repair what is stored. An older reader is played by
// changing the stored entries, and then lowering their version.
#include <fmt/core.h>

#include <csignal>

#include "base/text.hpp"
#include "cli/sandbox.hpp"
#include "history/store/entry_writer.hpp"

namespace annals::testing {
namespace {

struct Rereading : ::testing::Test {
  // Changes the first session as an older reader might have stored it.
  void misread(const std::function<void(std::vector<history::Entry>&)>& change) {
    box.ask({"index"});
    history::Store store(box.store(), {});
    db::Transaction transaction = store.db().write();
    history::EntryWriter writer(store);
    history::Session& session = writer.session(1);
    std::vector<history::Entry> entries;
    entries.reserve(static_cast<std::size_t>(session.entries));
    for (std::int64_t position = 0; position < session.entries; ++position)
      entries.push_back(writer.read({1, position}));
    change(entries);
    store.db().execute("DELETE FROM originals WHERE session = 1");
    for (std::int64_t position = 0; const history::Entry& entry : entries)
      store.db().execute("INSERT INTO originals VALUES (?, 1, ?)", entry.event.key, position++);
    writer.rewrite(session, std::move(entries));
    writer.flush();
    transaction.commit();
    age(store);
  }

  static void age(history::Store& store) {
    store.db().execute("UPDATE sources SET reader_version = 0, stamp = stamp - reader_version");
    store.db().execute("DELETE FROM readings");
  }

  Words texts(const std::string& session = "a") {
    return box.ask({"show", session}).each("events", "text");
  }

  void TearDown() override { EXPECT_EQ(box.ask({"doctor"})["ok"], "true"); }

  Sandbox box;
};

TEST_F(Rereading, ReplacesAnEventThatWasMisread) {
  box.save(box.log("a").prompt("first").prompt("walrus").prompt("last"));
  misread([](auto& entries) { entries[1].event.text = "narwhal"; });
  EXPECT_THAT(texts(), ElementsAre("first", "walrus", "last"));
  EXPECT_THAT(box.find({"walrus"}), ElementsAre("a:2"));
  EXPECT_THAT(box.find({"narwhal"}), IsEmpty());
}

TEST_F(Rereading, PutsAnEventThatWasMissedInItsPlace) {
  box.save(box.log("a").prompt("first").prompt("walrus").prompt("last"));
  misread([](auto& entries) { entries.erase(entries.begin() + 1); });
  EXPECT_THAT(texts(), ElementsAre("first", "walrus", "last"));
  EXPECT_THAT(box.find({"last"}), ElementsAre("a:3"));
}

TEST_F(Rereading, DoublesNothingWhenEveryKeyHasChanged) {
  box.save(box.log("a").prompt("first").shell("ls", "files").reply("done"));
  const std::string usage = box.ask({"usage"})["totals"];
  misread([](auto& entries) {
    for (history::Entry& entry : entries) ++entry.event.key;
  });
  EXPECT_THAT(texts(), ElementsAre("first", "command: ls", "files", "done"));
  EXPECT_EQ(box.ask({"usage"})["totals"], usage);
}

TEST_F(Rereading, KeepsWhatTheLogHasLost) {
  const ClaudeLog log = box.log("a").prompt("first").prompt("second");
  box.save(log);
  misread([](auto& entries) { entries[1].event.text = "misread"; });
  box.write(box.save(log).substr(box.path("").size()),
            log.text().substr(log.text().find('\n') + 1));
  EXPECT_THAT(texts(), ElementsAre("first", "second"));
}

TEST_F(Rereading, WithdrawsAnEventThatWasMadeTwiceAndNoOlderExportBringsItBack) {
  box.save(box.log("a").prompt("first").reply("done"));
  const std::string usage = box.ask({"usage"})["totals"];
  misread([](auto& entries) {
    for (history::Entry twin : std::vector(entries)) {
      ++twin.event.key;
      entries.push_back(std::move(twin));
    }
  });
  rename_path(box.path("home/.claude"), box.path("aside"));
  box.ask({"export", "--out", box.path("old.jsonl")});
  rename_path(box.path("aside"), box.path("home/.claude"));
  EXPECT_THAT(texts(), ElementsAre("first", "done"));
  box.ask({"index", box.path("old.jsonl")});
  EXPECT_THAT(texts(), ElementsAre("first", "done"));
  EXPECT_EQ(box.ask({"usage"})["totals"], usage);
}

TEST_F(Rereading, OfManyLogsHoldsUpNoAnswer) {
  box.save(box.log("a").prompt("walrus").raw(R"({"type":"progress","pad":")" +
                                             std::string(17 << 20, 'x') + "\"}"));
  misread([](auto& entries) { entries[0].event.text = "narwhal"; });
  {
    const std::optional<File> repairing = history::Store(box.store(), {}).lock_for_import({});
    const Output found = box.ask({"search", "narwhal"});
    EXPECT_THAT(found.each("hits", "seq"), ElementsAre("1"));
    EXPECT_EQ(found["complete"], "true");
  }
  box.ask({"index"});
  EXPECT_THAT(texts(), ElementsAre("walrus"));
}

TEST_F(Rereading, LeavesASessionWhoseLogIsGone) {
  const std::string path = box.save(box.log("a").prompt("walrus"));
  misread([](auto& entries) { entries[0].event.text = "narwhal"; });
  remove_tree(path);
  EXPECT_THAT(texts(), ElementsAre("narwhal"));
}

TEST_F(Rereading, BringsBackNothingThatARuleOnceReplaced) {
  box.configure("[[redact.rules]]\npattern = 'walrus'\n");
  box.save(box.log("a").prompt("one walrus").prompt("two walrus"));
  misread([](auto& entries) { ++entries[1].event.key; });
  box.configure("");
  EXPECT_THAT(texts(), ElementsAre(HasSubstr("one [redacted:"), HasSubstr("two [redacted:")));
  EXPECT_THAT(box.find({"walrus"}), IsEmpty());
}

TEST_F(Rereading, UndoesNoForget) {
  box.save(box.log("a").prompt("walrus"));
  box.save(box.log("b").prompt("narwhal"));
  box.ask({"forget", "a", "--yes"});
  history::Store store(box.store(), {});
  age(store);
  EXPECT_THAT(box.ask({"sessions"}).each("sessions", "id"), ElementsAre("b"));
}

TEST_F(Rereading, ASessionForgottenAsCursorsTranscriptStaysOutOfItsEditorsDatabase) {
  box.write("home/.cursor/projects/p/agent-transcripts/s1.jsonl",
            R"({"role":"user","message":{"content":"walrus"}})"
            "\n");
  box.ask({"forget", "s1", "--yes", "--all-workspaces"});
  const char* script = R"py(import sqlite3, sys
db = sqlite3.connect(sys.argv[1], isolation_level=None)
db.execute("CREATE TABLE cursorDiskKV(key TEXT UNIQUE, value)")
for id in "s1", "s2":
    db.execute("INSERT INTO cursorDiskKV VALUES (?, ?)", ("composerData:" + id,
               '{"conversation": [{"bubbleId": "b", "type": 1, "text": "walrus"}]}')))py";
  box.execute({{"python3", "-Ic", script,
                box.write("home/.config/Cursor/User/globalStorage/state.vscdb", "")},
               Environment(box.variables)});
  EXPECT_THAT(box.find({"walrus", "--all-workspaces"}), ElementsAre("s2:1"));
}

TEST_F(Rereading, ThatIsKilledAgainAndAgainEndsTheSame) {
  ClaudeLog log = box.log("a");
  for (int i = 0; i < 1500; ++i) log.shell(fmt::format("step {}", i), std::string(4000, 'x'));
  box.save(log);
  const Words expected = box.ask({"show", "a", "--full"}).each("events", "text");
  const std::string usage = box.ask({"usage"})["totals"];
  misread([](auto& entries) {
    for (std::size_t at = 0; at < entries.size(); at += 2) ++entries[at].event.key;
  });
  for (std::int64_t ms = 1;; ms += 1 + ms / 2) {
    const Process importer(box.command({"index"}));
    sleep_ms(ms);
    importer.signal(SIGKILL);
    if (importer.wait().status == 0) break;
    box.ask({"index", "--timeout", "5ms"});  // So that some is committed.
  }
  EXPECT_TRUE(box.ask({"show", "a", "--full"}).each("events", "text") == expected);
  EXPECT_EQ(box.ask({"usage"})["totals"], usage);
}

TEST_F(Rereading, NewerConclusionsNeedNoLog) {
  const std::string path = box.save(box.log("a").shell("make", "walrus"));
  misread([](auto& entries) {
    for (history::Entry& entry : entries) entry.is_own = true;
  });
  remove_tree(path);
  EXPECT_THAT(box.find({"walrus"}), IsEmpty());
  history::Store(box.store(), {}).set("conclusions", 0);
  EXPECT_THAT(box.find({"walrus"}), ElementsAre("a:2"));
}

}  // namespace
}  // namespace annals::testing
