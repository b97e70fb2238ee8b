// OpenCode's database, changed in place while Annals keeps up with it.
#include <fmt/core.h>
#include <sqlite3.h>

#include "cli/sandbox.hpp"

namespace annals::testing {
namespace {

// Stays open, in WAL mode, as the host's does.
class OpenCode {
 public:
  explicit OpenCode(Sandbox& box) {
    sqlite3_open(box.write("home/.local/share/opencode/opencode.db", "").c_str(), &handle_);
    run(R"(PRAGMA journal_mode = WAL;
CREATE TABLE credential(secret); INSERT INTO credential VALUES ('neverread');
CREATE TABLE session(id PRIMARY KEY, parent_id, directory, title, time_created, time_updated);
CREATE TABLE message(id PRIMARY KEY, session_id, time_created, time_updated, data);
CREATE TABLE part(id PRIMARY KEY, message_id, session_id, time_created, time_updated, data);
INSERT INTO session VALUES ('ses_a', NULL, ')" +
        box.project() + R"(', 'Build', 1000, 1000);
INSERT INTO message VALUES ('m1', 'ses_a', 1001, 1001, '{"role":"user","time":{"created":1001}}'),
  ('m2', 'ses_a', 1002, 1002, '{"role":"assistant","time":{"created":1002},"modelID":"m","cost":0.5,
    "tokens":{"input":10,"output":2,"reasoning":3,"cache":{"read":20,"write":4}}}');
INSERT INTO part VALUES ('p1', 'm1', 'ses_a', 1, 1, '{"type":"text","text":"build it"}'),
  ('p2', 'm2', 'ses_a', 1, 1, '{"type":"text","text":"halfway"}'),
  ('p3', 'm2', 'ses_a', 1, 1, '{"type":"tool","tool":"bash","callID":"c","state":{"status":"running","input":{"command":"make"}}}'),
  ('p4', 'm2', 'ses_a', 1, 5, '{"type":"hologram"}');)");
  }
  OpenCode(const OpenCode&) = delete;
  OpenCode& operator=(const OpenCode&) = delete;
  ~OpenCode() { sqlite3_close(handle_); }

  void run(const std::string& sql) {
    ASSERT_EQ(sqlite3_exec(handle_, sql.c_str(), nullptr, nullptr, nullptr), SQLITE_OK)
        << sqlite3_errmsg(handle_);
  }

 private:
  sqlite3* handle_ = nullptr;
};

TEST(OpenCodeDatabase, RowsEditedInPlaceReplaceTheirEvents) {
  Sandbox box;
  OpenCode host(box);
  EXPECT_THAT(box.ask({"show", "ses_a"}).each("events", "text"),
              ElementsAre("build it", "halfway", "command: make"));
  EXPECT_EQ(box.ask({"index"})["files"], "0");
  box.ask({"export", "--out", box.path("old.jsonl")});

  // Neither the session's row nor the newest time changes.
  host.run(
      R"(UPDATE part SET time_updated = 2, data = '{"type":"text","text":"finished"}' WHERE id = 'p2';
UPDATE part SET data = json_patch(data, '{"state":{"status":"completed","output":"no rule","metadata":{"exit":2}}}') WHERE id = 'p3')");
  const Output shown = box.ask({"show", "ses_a"});
  EXPECT_THAT(shown.each("events", "text"),
              ElementsAre("build it", "finished", "command: make", "no rule"));
  EXPECT_EQ(shown.each("events", "failed").back(), "true");
  box.ask({"index", box.path("old.jsonl")});
  EXPECT_THAT(box.find({"halfway"}), IsEmpty());
  EXPECT_EQ(shown.json["session"]["tokens"].to_json(),
            R"({"input":10,"output":5,"cache_read":20,"cache_write":4})");
  EXPECT_THAT(box.run({"doctor"}).out, HasSubstr("unknown record type part/hologram: 1\n"));
  EXPECT_THAT(box.store_contents(), Not(HasSubstr("neverread")));

  host.run("INSERT INTO credential VALUES ('another')");
  EXPECT_EQ(box.ask({"index"})["bytes"], "0");
}

TEST(OpenCodeDatabase, LinksSubagentsCountsAForkOnceAndOutranksLeftoverFiles) {
  Sandbox box;
  OpenCode host(box);
  host.run(R"(INSERT INTO session SELECT 'ses_b', id, directory, 'Helper', 2000, 2000 FROM session;
INSERT INTO message VALUES ('m3', 'ses_b', 2001, 2001, '{"role":"user"}'), ('m4', 'ses_b', 2002, 2002, '{broken');
INSERT INTO part VALUES ('p5', 'm3', 'ses_b', 1, 1, '{"type":"text","text":"look around"}');
INSERT INTO session SELECT 'ses_c', NULL, directory, 'Fork', 3000, 3000 FROM session WHERE id = 'ses_a';
INSERT INTO message SELECT 'f' || id, 'ses_c', time_created, 3000, data FROM message WHERE session_id = 'ses_a')");
  const std::string storage = "home/.local/share/opencode/storage/";
  for (const std::string id : {"ses_a", "ses_old"}) {
    box.write(fmt::format("{}session/p/{}.json", storage, id),
              R"({"id":")" + id + R"(","directory":")" + box.project() + "\"}");
    box.write(fmt::format("{}message/{}/m1.json", storage, id), R"({"id":"m1","role":"user"})");
  }
  box.write(storage + "part/m1/p1.json", R"({"id":"p1","type":"text","text":"stale"})");
  EXPECT_EQ(box.ask({"index"})["skipped_lines"], "1");
  EXPECT_EQ(box.ask({"show", "ses_b"}).json["session"]["parent"].text(), "ses_a");
  EXPECT_EQ(box.ask({"usage"}).json["totals"]["total_tokens"].integer(), 39);
  EXPECT_THAT(box.find({"stale"}), ElementsAre("ses_old:1"));

  box.write(storage + "part/m1/p1.json", R"({"id":"p1","type":"text","text":"rewritten"})");
  EXPECT_THAT(box.find({"rewritten"}), ElementsAre("ses_old:1"));

  box.ask({"forget", "ses_a", "--yes"});
  EXPECT_THAT(box.ask({"show", "ses_c"}).each("events", "text"),
              ElementsAre("build it", "halfway", "command: make"));
}

TEST(OpenCodeDatabase, Version2OutranksTheOldTables) {
  Sandbox box;
  OpenCode host(box);
  host.run(R"(CREATE TABLE session_v2 AS SELECT * FROM session;
CREATE TABLE session_message(id PRIMARY KEY, session_id, type, seq, data);
INSERT INTO session_message VALUES ('b', 'ses_a', 'user', 1, '{"text":"newer"}'),
  ('a', 'ses_a', 'assistant', 2, '{"model":{"id":"m"},"tokens":{"input":7},"content":[{"type":"tool","id":"c","name":"shell",
    "state":{"status":"completed","input":{"command":"make"},"content":[{"type":"text","text":"no rule"}],"metadata":{"exit":2}}}]}'))");
  const Output shown = box.ask({"show", "ses_a"});
  EXPECT_THAT(shown.each("events", "text"), ElementsAre("newer", "command: make", "no rule"));
  EXPECT_EQ(shown.each("events", "exit_code").back(), "2");
  EXPECT_EQ(shown.json["session"]["tokens"]["input"].integer(), 7);
}

}  // namespace
}  // namespace annals::testing
