// The readers of OpenCode, Kilo Code, Hermes, Goose, OpenClaw and Cursor's editor.
#include <filesystem>
#include <fstream>

#include "db/foreign_database.hpp"
#include "hosts/host_database.hpp"

namespace annals::hosts {
namespace {

constexpr const char* opencode_tables = R"(
CREATE TABLE session(id PRIMARY KEY, parent_id, directory, title, time_created, time_updated);
CREATE TABLE message(id PRIMARY KEY, session_id, time_created, time_updated, data);
CREATE TABLE part(id PRIMARY KEY, message_id, session_id, time_updated, data);
CREATE TABLE session_message(id PRIMARY KEY, session_id, type, seq, time_updated, data);
INSERT INTO session VALUES ('old', NULL, '/shop', 'Old', 1, 1), ('new', NULL, '/shop', 'New', 2, 2);
INSERT INTO message VALUES ('m', 'old', 3, 3, '{"role":"assistant"}');
INSERT INTO part VALUES ('p', 'm', 'old', 3, '{"type":"tool","tool":"bash","callID":"c","state":{"status":"completed",
  "input":{"command":"sleep 9"},"output":"<shell_metadata>exceeding timeout</shell_metadata>","metadata":{"exit":null}}}');
INSERT INTO session_message VALUES ('a', 'old', 'agent-switched', 1, 3, '{}'), ('b', 'new', 'user', 1, 3, '{"text":"paint it"}');)";

TEST(OpenCode, ReadsBothVersionsFromOneTableAndAKilledCommandHasFailed) {
  testing::Scratch scratch;
  const std::string path = scratch.write("opencode.db", "");
  const HostDatabase host(path, opencode_tables);
  auto sessions = sessions_in("opencode", path);
  EXPECT_EQ(sessions["new"].outline(), Texts{"prompt: paint it"});
  EXPECT_TRUE(sessions["old"].of_kind(EventKind::tool_result).at(0).failed);
}

TEST(Kilo, IsToldFromOpenCodeByItsName) {
  testing::Scratch scratch;
  const std::string path = scratch.write("kilo.db", "");
  const HostDatabase host(path, opencode_tables);
  EXPECT_EQ(sessions_in("kilo", path)["new"].session.host, "kilo");
  EXPECT_EQ(detect_host(path)->name, "kilo");
}

TEST(ForeignDatabase, KeepsItsWalBehindALink) {
  testing::Scratch scratch;
  HostDatabase host(scratch.write("far/real.db", ""), opencode_tables);
  const std::string link = scratch.path("opencode.db");
  std::filesystem::create_symlink(scratch.path("far/real.db"), link);
  EXPECT_EQ(sessions_in("opencode", link).size(), 2U);
  const FileStamp before = host_named("opencode")->stamp_of_all(link, {});
  host.run("UPDATE session SET title = 'Renamed'");
  EXPECT_NE(host_named("opencode")->stamp_of_all(link, {}), before);
}

constexpr const char* hermes_tables = R"(
CREATE TABLE sessions(id TEXT PRIMARY KEY, source, model, parent_session_id, started_at, cwd, title, input_tokens, output_tokens, cache_read_tokens);
CREATE TABLE messages(id INTEGER PRIMARY KEY AUTOINCREMENT, session_id, role, content, tool_calls, tool_call_id, tool_name, timestamp);
CREATE INDEX by_session ON messages(session_id, timestamp);
CREATE INDEX by_parent ON sessions(parent_session_id);)";

// Sessions of a hundred kilobytes each.
std::string hermes_sessions(int count) {
  return hermes_tables +
         ("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < " +
          std::to_string(count)) +
         R"() INSERT INTO sessions(id, started_at) SELECT 's' || i, 1 FROM n;
INSERT INTO messages(session_id, role, content, timestamp) SELECT s.id, 'user', printf('%.10000c', 'x'), 100 * t.value
FROM sessions s CROSS JOIN json_each('[1,2,3,4,5,6,7,8,9,10]') t;)";
}

TEST(ForeignDatabase, ThatItsProgramRewritesDuringAReadingIsOpenedAgain) {
  testing::Scratch scratch;
  const std::string path = scratch.write("state.db", "");
  std::ignore = HostDatabase(path, hermes_sessions(30));
  const db::ForeignDatabase closed(path);
  const std::unique_ptr<Reader> reader = host_named("hermes")->open(path, {});
  Batch batch = reader->next();
  EXPECT_FALSE(closed.was_disturbed());

  std::ignore = HostDatabase(path, "UPDATE messages SET content = 'short'; VACUUM");
  EXPECT_TRUE(closed.was_disturbed());
  std::size_t sessions = batch.sessions.size();
  batch = reader->next();
  sessions += batch.sessions.size();
  EXPECT_EQ(sessions, 30U);
  EXPECT_EQ(batch.sessions.at(0).events.at(0).text, "short");
  EXPECT_TRUE(batch.problems.empty());
}

// Zero where the system does not count them.
std::int64_t bytes_read_by_process() {
  std::string name;
  std::int64_t bytes = 0;
  std::ifstream("/proc/self/io") >> name >> bytes;
  return bytes;
}

TEST(Hermes, CatchesUpWithoutReadingTheDatabase) {
  testing::Scratch scratch;
  Follower log{"hermes", scratch.write("state.db", "")};
  HostDatabase host(log.path, hermes_sessions(200) + "PRAGMA wal_checkpoint(TRUNCATE)");
  EXPECT_EQ(log.read().events.size(), 2000U);
  host.run(
      "INSERT INTO messages(session_id, role, content, timestamp) VALUES ('s7', 'user', 'more', "
      "5000)");
  const std::int64_t before = bytes_read_by_process();
  EXPECT_EQ(log.read().events.back().text, "more");
  EXPECT_LT(bytes_read_by_process() - before, 1'000'000);  // Of 20 MB.
  EXPECT_EQ(log.repeats, 10);
}

TEST(Hermes, StoresABranchAndACompactionOnceAndLinksItsSubagent) {
  testing::Scratch scratch;
  const std::string path = scratch.write("state.db", "");
  HostDatabase host(path, std::string(hermes_tables) + R"(
INSERT INTO sessions VALUES ('a', 'cli', 'm', NULL, 100, '/shop', 'Shed', 70, 5, 30), ('helper', 'subagent', 'm', 'a', 121.1, NULL, NULL, 0, 0, 0),
  ('branch', 'cli', 'm', 'a', 300, NULL, NULL, 0, 0, 0);
INSERT INTO messages(session_id, role, content, tool_calls, tool_call_id, tool_name, timestamp) VALUES
  ('a', 'user', 'go on', NULL, NULL, NULL, 100.5),
  ('a', 'assistant', NULL, '[{"id":"1","function":{"name":"patch","arguments":"{\"path\":\"f\",\"old_string\":\"red\",\"new_string\":\"green\"}"}}]', NULL, NULL, 105),
  ('a', 'tool', '{"output":"no rule","exit_code":2,"error":null}', NULL, '2', 'terminal', 110),
  ('a', 'assistant', NULL, '[{"id":"3","function":{"name":"delegate_task","arguments":"{}"}}]', NULL, NULL, 120),
  ('a', 'tool', '{"status":"dispatched"}', NULL, '3', 'delegate_task', 121),
  ('helper', 'user', 'look', NULL, NULL, NULL, 122),
  ('a', 'user', '[ASYNC DELEGATION COMPLETE] seen', NULL, NULL, NULL, 130),
  ('a', 'user', 'go on', NULL, NULL, NULL, 140),
  ('a', 'assistant', 'Hm.', '[{', NULL, NULL, 150),
  ('a', 'user', 'go on', NULL, NULL, NULL, 200.001),
  ('a', 'user', '[CONTEXT COMPACTION] painted', NULL, NULL, NULL, 200.002),
  ('a', 'tool', 'shortened', NULL, '2', 'terminal', 200.003),
  ('a', 'user', '[IMPORTANT: The user has invoked the "paint" skill] Long. alongside the skill invocation: the fence', NULL, NULL, NULL, 250),
  ('branch', 'user', 'go on', NULL, NULL, NULL, 300.1),
  ('branch', 'user', 'go on', NULL, NULL, NULL, 320);)");
  auto sessions = sessions_in("hermes", path);
  const Follower& first = sessions["a"];
  EXPECT_EQ(prompts_in(first), (Texts{"go on", "go on", "/paint the fence"}));
  EXPECT_EQ(edits_in(first), Texts{"f: red -> green"});
  const std::vector<Event> results = first.of_kind(EventKind::tool_result);
  ASSERT_EQ(results.size(), 2U);
  EXPECT_EQ(results[0].exit_code, 2);
  EXPECT_EQ(results[1].subagent, "helper");
  EXPECT_EQ(first.of_kind(EventKind::compaction).size(), 1U);
  EXPECT_EQ(first.tokens(), (Tokens{70, 5, 30, 0}));
  EXPECT_EQ(sessions["helper"].session.cwd, "/shop");
  EXPECT_FALSE(sessions["branch"].session.is_subagent);
  EXPECT_EQ(sessions["branch"].events.size(), 2U);
  EXPECT_EQ(sessions["branch"].without(first).outline(), Texts{"prompt: go on"});

  Follower log = Follower{"hermes", path}.read();
  host.run("UPDATE sessions SET input_tokens = 90 WHERE id = 'a'");
  EXPECT_EQ(log.read().tokens().input, 90);
  EXPECT_EQ(log.problems, Texts{"0: row 9 of messages in session a is not valid JSON"});
}

TEST(Hermes, TheSameWordsTypedLaterInABranchAreANewPromptAndAnOldRowsTotalsAreSeen) {
  testing::Scratch scratch;
  const std::string path = scratch.write("state.db", "");
  HostDatabase host(path, hermes_sessions(20) + R"(
INSERT INTO sessions(id, parent_session_id, started_at) VALUES ('a', NULL, 100), ('b', 'a', 300);
INSERT INTO messages(session_id, role, content, timestamp) VALUES ('a', 'user', 'go on', 100),
  ('b', 'user', 'go on', '2026-03-14T09:00:00Z');)");
  auto sessions = sessions_in("hermes", path);
  EXPECT_EQ(sessions["b"].without(sessions["a"]).events.at(0).time, 1'773'478'800'000);

  Follower log = Follower{"hermes", path}.read();
  host.run("UPDATE sessions SET input_tokens = 90 WHERE id = 's1'");
  EXPECT_EQ(log.read().tokens().input, 90);
}

TEST(Goose, StoresAForkAndACompactionOnce) {
  testing::Scratch scratch;
  const std::string path = scratch.write("sessions.db", "");
  const HostDatabase host(path, R"(
CREATE TABLE sessions(id PRIMARY KEY, name, working_dir, session_type, parent_session_id, created_at, accumulated_input_tokens);
CREATE TABLE messages(id INTEGER PRIMARY KEY AUTOINCREMENT, message_id, session_id, role, content_json, created_timestamp, metadata_json);
CREATE TABLE usage_ledger(id INTEGER PRIMARY KEY, session_id, created_timestamp, model, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost, cost_source);
INSERT INTO sessions VALUES ('a', 'Shed', '/shop', 'user', NULL, '1970-01-01 00:00:01', 100), ('fork', '', '/shop', 'user', NULL, '1970-01-02 00:00:00', NULL),
  ('helper', '', '/shop', 'sub_agent', 'a', '1970-01-01 00:00:03', 7);
INSERT INTO usage_ledger VALUES (1, 'a', 3, 'm', 100, 5, 30, NULL, 0.5, 'estimated');
INSERT INTO messages(session_id, role, created_timestamp, metadata_json, content_json) VALUES
  ('a', 'user', 2, '{"agentVisible":false}', '[{"type":"text","text":"paint it"}]'),
  ('a', 'assistant', 3, NULL, '[{"type":"toolRequest","id":"1","toolCall":{"value":{"name":"edit","arguments":{"path":"f","before":"red","after":"green"}}}}]'),
  ('a', 'user', 4, NULL, '[{"type":"toolResponse","id":"2","toolResult":{"status":"success","value":{"content":[{"text":"no rule"}],"structuredContent":{"exit_code":2}}}}]'),
  ('a', 'user', 5, '{"userVisible":false}', '[{"type":"text","text":"half painted"}]'),
  ('a', 'assistant', 5, '{"userVisible":false}', '[{"type":"text","text":"Continue."}]'),
  ('a', 'user', 5, NULL, '[{"type":"text","text":"paint it"}]'),
  ('helper', 'user', 3, NULL, '[{');
UPDATE messages SET message_id = 'msg_0000000000000000000' || id;
INSERT INTO messages SELECT NULL, message_id, 'fork', role, content_json, created_timestamp, metadata_json FROM messages WHERE session_id = 'a';)");
  auto sessions = sessions_in("goose", path);
  const Follower& first = sessions["a"];
  EXPECT_EQ(first.outline(),
            (Texts{"prompt: paint it", "tool_call: path: f\nbefore: red\nafter: green",
                   "tool_result!: no rule", "compaction: half painted"}));
  EXPECT_EQ(edits_in(first), Texts{"f: red -> green"});
  EXPECT_EQ(first.tokens(), (Tokens{70, 5, 30, 0}));
  EXPECT_EQ(sessions["fork"].session.parent, "a");
  EXPECT_TRUE(sessions["fork"].without(first).events.empty());
  EXPECT_TRUE(sessions["helper"].session.is_subagent);
  EXPECT_EQ(sessions["helper"].tokens().input, 7);
  EXPECT_EQ((Follower{"goose", path}.read().problems),
            Texts{"0: row 7 of messages in session helper is not valid JSON"});
}

std::string blob_literal(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string literal = "x'";
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    literal += {digits[byte / 16U], digits[byte % 16U]};
  }
  return literal + "'";
}

TEST(OpenClaw, ReadsCompressedRowsAndGivesItsOlderFilesTheSameKeys) {
  testing::Scratch scratch;
  const std::string prompt =
      R"({"type":"message","id":"1","timestamp":2,"message":{"role":"user","content":"paint it"}})";
  const std::string path = scratch.write("agents/main/agent/openclaw-agent.sqlite", "");
  HostDatabase host(path, R"(
CREATE TABLE session_windows(session_id PRIMARY KEY, session_key, created_at, updated_at, transcript_updated_at, spawned_by);
CREATE TABLE transcript_events(session_id, seq, event_json, event_zstd, event_utf8_bytes, PRIMARY KEY (session_id, seq));
INSERT INTO session_windows VALUES ('a', 'main', 1, 1, 9, NULL), ('helper', 'sub', 5, 5, 9, 'main');
INSERT INTO transcript_events(session_id, seq, event_json) VALUES ('a', 0, '{"type":"session","id":"a","cwd":"/shop"}'),
  ('a', 2, '{"type":"message","id":"2","timestamp":3,"message":{"role":"assistant","usage":{"input":7,"output":2},"content":[{"type":"toolCall","name":"exec","arguments":{"command":"make"}}]}}'),
  ('a', 3, '{"type":"message","id":"3","timestamp":4,"message":{"role":"toolResult","content":"no rule","isError":false,"details":{"exitCode":2}}}'),
  ('a', 4, '{"type":"message","id":"4","timestamp":5,"message":{"role":"toolResult","content":"started","details":{"childSessionKey":"sub"}}}'),
  ('a', 5, '{"type":"message","id":"5","timestamp":6,"message":{"role":"user","content":"seen","provenance":{"kind":"inter_session"}}}'),
  ('helper', 0, '{"type":"message","id":"6","timestamp":5,"message":{"role":"user","content":"look"}}');
INSERT INTO transcript_events VALUES ('a', 1, NULL, )" +
                              blob_literal(testing::zstd_frame(prompt)) + ", " +
                              std::to_string(prompt.size()) + ")");
  auto sessions = sessions_in("openclaw", path);
  EXPECT_EQ(sessions["a"].outline(),
            (Texts{"prompt: paint it", "tool_call: command: make", "tool_result!: no rule",
                   "tool_result: started", "notice: seen"}));
  EXPECT_EQ(sessions["a"].of_kind(EventKind::tool_result).at(1).subagent, "helper");
  EXPECT_EQ(sessions["a"].tokens(), (Tokens{7, 2, 0, 0}));
  EXPECT_EQ(sessions["helper"].session.parent, "a");
  const Follower file = read_log("openclaw", prompt + "\n");
  EXPECT_EQ(file.events.size(), 1U);
  EXPECT_TRUE(file.without(sessions["a"]).events.empty());

  Follower log = Follower{"openclaw", path}.read();
  host.run(
      "INSERT INTO transcript_events VALUES ('a', 6, NULL, x'00', 9); UPDATE session_windows SET "
      "transcript_updated_at = 10");
  EXPECT_EQ(log.read().problems,
            Texts{"7: entry 6 of transcript_events in session a is not valid JSON"});
}

constexpr const char* cursor_rows = R"(
CREATE TABLE cursorDiskKV(key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000)
  INSERT INTO cursorDiskKV SELECT 'checkpointId:' || i, printf('%.10000c', 'x') FROM n;
INSERT INTO cursorDiskKV VALUES
  ('composerData:a', '{"name":"Shed","createdAt":5,"fullConversationHeadersOnly":[{"bubbleId":"z"},{"bubbleId":"y"},{"bubbleId":"x"},{"bubbleId":"w"},{"bubbleId":"v"}]}'),
  ('bubbleId:a:z', '{"type":1,"text":"paint it"}'),
  ('bubbleId:a:y', '{"type":2,"toolFormerData":{"name":"search_replace","status":"loading","rawArgs":"{\"file_path\":\"f\",\"old_string\":\"red\",\"new_string\":\"green\"}"}}'),
  ('bubbleId:a:x', '{"type":2,"toolFormerData":{"name":"run_terminal_command_v2","status":"completed","rawArgs":"","params":"{\"command\":\"make\"}","result":"{\"output\":\"no rule\",\"exitCodeV2\":2}"}}'),
  ('bubbleId:a:w', '{'), ('bubbleId:a:v', '{"type":2,"text":"half"}'), ('composerData:empty', NULL),
  ('composerData:helper', '{"subagentInfo":{"parentComposerId":"a"},"conversation":[{"bubbleId":"1","type":1,"text":"look"}]}');
PRAGMA wal_checkpoint(TRUNCATE);)";

#ifdef __APPLE__
constexpr const char* cursor_user = "Library/Application Support/Cursor/User/";
#else
constexpr const char* cursor_user = ".config/Cursor/User/";
#endif

TEST(CursorEditor, FindsRowsEditedInPlaceWithoutReadingTheDatabase) {
  testing::Scratch home;
  const std::string user = cursor_user;
  const std::string path = home.write(user + "globalStorage/state.vscdb", "");
  HostDatabase host(path, cursor_rows);
  home.write(user + "workspaceStorage/1/workspace.json", R"({"folder":"file:///my%20shop"})");
  const HostDatabase window(home.write(user + "workspaceStorage/1/state.vscdb", ""),
                            R"(CREATE TABLE ItemTable(key, value);
INSERT INTO ItemTable VALUES ('composer.composerData', '{"allComposers":[{"composerId":"a"}]}'))");
  auto sessions = sessions_in("cursor-ide", path);
  EXPECT_EQ(sessions.size(), 2U);
  EXPECT_EQ(edits_in(sessions["a"]), Texts{"f: red -> green"});
  EXPECT_EQ(sessions["a"].of_kind(EventKind::tool_call).at(1).command, "make");
  EXPECT_EQ(sessions["a"].of_kind(EventKind::tool_result).at(0).exit_code, 2);
  EXPECT_EQ(sessions["helper"].session.parent + " " + sessions["helper"].session.cwd, "a /my shop");

  Follower log = Follower{"cursor-ide", path}.read();
  host.run(
      R"(UPDATE cursorDiskKV SET value = '{"type":2,"text":"done"}' WHERE key = 'bubbleId:a:v')");
  const std::int64_t before = bytes_read_by_process();
  EXPECT_EQ(log.read().of_kind(EventKind::reply).at(0).text, "done");
  EXPECT_LT(bytes_read_by_process() - before, 2'000'000);  // Of 20 MB.
  EXPECT_EQ(log.problems, Texts{"0: bubble w in session a is not valid JSON"});
}

TEST(CursorEditor, OutranksTheTranscriptOfTheSameSession) {
  testing::Scratch home;
  const HostDatabase host(home.write(std::string(cursor_user) + "globalStorage/state.vscdb", ""),
                          cursor_rows);
  const std::string transcript = testing::read_fixture("cursor/chat.jsonl");
  const std::string folder = ".cursor/projects/shop/agent-transcripts/";
  EXPECT_TRUE(
      (Follower{"cursor", home.write(folder + "a/a.jsonl", transcript)}.read().events.empty()));
  EXPECT_FALSE(
      (Follower{"cursor", home.write(folder + "b/b.jsonl", transcript)}.read().events.empty()));
}

}  // namespace
}  // namespace annals::hosts
