// What must stay out of the store or out of a workspace, however the folders change.
#include <fmt/core.h>

#include "base/text.hpp"
#include "board/store.hpp"
#include "cli/sandbox.hpp"
#include "history/store/sessions.hpp"

namespace annals::testing {
namespace {

constexpr const char* customer_rule = "[[redact.rules]]\nkind = 'customer'\npattern = 'zyx\\d+'\n";

void start_repository(Sandbox& box, const std::string& folder, const std::string& remote = "") {
  box.git(folder, {"init", "-q"});
  box.git(folder, {"commit", "-q", "--allow-empty", "-m", random_hex(8)});
  if (!remote.empty()) box.git(folder, {"remote", "add", "origin", "git@example.com:" + remote});
}

void replace_project(Sandbox& box, const std::string& remote) {
  remove_tree(box.project());
  start_repository(box, box.project(), remote);
}

std::string codex_line(std::string_view type, std::string_view payload) {
  return fmt::format(R"({{"timestamp":"2026-03-14T09:00:00Z","type":"{}","payload":{}}})", type,
                     payload) +
         "\n";
}

std::string codex_prompt(std::string_view text) {
  return codex_line("event_msg", fmt::format(R"({{"type":"user_message","message":"{}"}})", text));
}

// Returns its place below the sandbox.
std::string save_codex(Sandbox& box, const std::string& id, const std::string& cwd,
                       const std::string& remote, const std::string& prompt) {
  std::string place = fmt::format("home/.codex/sessions/rollout-{}.jsonl", id);
  box.write(place,
            codex_line("session_meta",
                       fmt::format(R"({{"id":"{}","timestamp":"2026-03-14T09:00:00Z","cwd":"{}",)"
                                   R"("git":{{"repository_url":"https://example.com/{}"}}}})",
                                   id, cwd, remote)) +
                codex_prompt(prompt));
  return place;
}

void save_hashed_gemini(Sandbox& box, const std::string& folder, const std::string& prompt) {
  box.write(
      fmt::format("home/.gemini/tmp/{}/chats/session-1.json", sha256(folder)),
      fmt::format(
          R"({{"sessionId":"g{0:.4}","projectHash":"{0}","messages":[{{"id":"1","type":"user",)"
          R"("timestamp":"2026-01-01T10:00:00Z","content":"{1}"}}]}})",
          sha256(folder), prompt));
}

Words ids_here(Sandbox& box) { return box.ask({"sessions"}).each("sessions", "id"); }
Words ids_anywhere(Sandbox& box) {
  return box.ask({"sessions", "--all-workspaces"}).each("sessions", "id");
}
Words task_titles(Sandbox& box) { return box.ask({"task", "list"}).each("tasks", "title"); }
bool holds_secret(const Sandbox& box) { return contains(box.store_contents(), "zyx"); }

void exclude(Sandbox& box, const Words& below_root) {
  Words patterns;
  for (const std::string& pattern : below_root) patterns.push_back(json_string(box.path(pattern)));
  box.configure("index.exclude = [" + join(patterns, ", ") + "]");
}

TEST(Exclude, HoldsForARemovedWorktreeUntilItsOwnPatternGoes) {
  Sandbox box;
  const std::string client = box.path("clients/acme");
  start_repository(box, client);
  box.git(client, {"worktree", "add", "-q", box.path("tree")});
  exclude(box, {"clients/*"});
  box.save(ClaudeLog("early", box.path("tree")).prompt("zyx1"));
  box.ask({"index"});
  box.git(client, {"worktree", "remove", box.path("tree")});
  box.save(ClaudeLog("late", box.path("tree/src")).prompt("zyx2"));
  for (const Words& patterns : {Words{"clients/*"}, {"clients/*", "other"}, {"clients/acme"}}) {
    exclude(box, patterns);
    EXPECT_THAT(ids_anywhere(box), IsEmpty()) << patterns.back();
  }
  EXPECT_FALSE(holds_secret(box));
  exclude(box, {"other"});
  EXPECT_THAT(ids_anywhere(box), UnorderedElementsAre("early", "late"));
}

TEST(Exclude, HoldsForFoldersThatWereNeverSeen) {
  Sandbox box;
  const std::string client = box.path("clients/acme");
  start_repository(box, client, "acme/app");
  make_private_folder(client + "/src/api");
  box.git(client, {"worktree", "add", "-q", box.path("deleted")});
  remove_tree(box.path("deleted"));
  exclude(box, {"clients/*"});
  box.save(ClaudeLog("unpruned", box.path("deleted")).prompt("zyx1"));
  save_codex(box, "by-remote", box.path("gone"), "acme/app", "zyx2");
  save_hashed_gemini(box, client + "/src/api", "zyx3");
  save_codex(box, "stranger", box.path("gone too"), "other/app", "kept");
  EXPECT_THAT(ids_anywhere(box), ElementsAre("stranger"));
  EXPECT_FALSE(holds_secret(box));
}

TEST(Exclude, EndsASessionWhereItMovesIn) {
  Sandbox box;
  exclude(box, {"clients/*"});
  const std::string log = save_codex(box, "moving", box.project(), "", "before");
  const auto move_to = [&](const std::string& folder, std::string_view prompt) {
    box.append(log, codex_line("turn_context", fmt::format(R"({{"cwd":"{}"}})", folder)) +
                        codex_prompt(prompt));
  };
  move_to(box.path("elsewhere"), "harmless");
  move_to(box.path("clients/acme"), "zyx1");
  box.ask({"index"});
  move_to(box.project(), "back with zyx2");
  EXPECT_THAT(box.ask({"show", "moving"}).each("events", "text"),
              ElementsAre("before", "harmless"));
  EXPECT_FALSE(holds_secret(box));
  exclude(box, {});
  EXPECT_THAT(box.ask({"show", "moving"}).each("events", "text"), SizeIs(4));
}

TEST(Exclude, TakesBackASessionThatNamesItsFolderLate) {
  Sandbox box;
  exclude(box, {"clients/*"});
  box.write(
      "home/.cline/data/sessions/k/k.messages.json",
      R"({"version":1,"sessionId":"k","messages":[{"id":"1","role":"user","ts":1773478801000,)"
      R"("content":[{"type":"text","text":"zyx1"}]}]})");
  ASSERT_THAT(ids_anywhere(box), ElementsAre("k"));
  box.write("home/.cline/data/sessions/k/k.json",
            fmt::format(R"({{"cwd":"{}"}})", box.path("clients/acme")));
  EXPECT_THAT(ids_anywhere(box), IsEmpty());
  EXPECT_FALSE(holds_secret(box));
  exclude(box, {});
  EXPECT_THAT(box.find({"zyx1", "--all-workspaces"}), ElementsAre("k:1"));
}

TEST(Exclude, HoldsForSubagentsThatWorkElsewhere) {
  Sandbox box;
  exclude(box, {"clients/*"});
  const std::string parent = box.save(ClaudeLog("parent", box.path("clients/acme")).prompt("zyx1"));
  const std::string folder = parent.substr(0, parent.rfind('.')) + "/subagents";
  make_private_folder(folder);
  write_file_atomically(
      folder + "/agent-a1.jsonl",
      fmt::format(R"({{"type":"user","uuid":"u1","sessionId":"parent","agentId":"a1",)"
                  R"("isSidechain":true,"cwd":"{}","timestamp":"2026-03-14T09:00:05Z",)"
                  R"("message":{{"role":"user","content":"zyx2"}}}})"
                  "\n",
                  box.project()));
  EXPECT_THAT(ids_anywhere(box), IsEmpty());
  EXPECT_FALSE(holds_secret(box));
  exclude(box, {});
  EXPECT_THAT(ids_anywhere(box), UnorderedElementsAre("parent", "a1"));
}

TEST(Exclude, WhatAnOlderReleaseKeptOutComesInOnlyIfItsFolderCanBeJudged) {
  Sandbox box;
  box.save(ClaudeLog("gone", box.path("removed tree")).prompt("zyx1"));
  box.save(box.log("here").prompt("x"));
  {
    history::Store store(box.store(), {});
    db::Transaction transaction = store.db().write();
    for (const char* id : {"gone", "here"})
      store.db().execute("INSERT INTO exclusions VALUES (?, 0)",
                         history::session_key({.host = "claude", .id = id}));
    transaction.commit();
  }
  for (const Words& patterns : {Words{"clients/*", "more"}, {"clients/*"}}) {
    exclude(box, patterns);
    EXPECT_THAT(ids_anywhere(box), ElementsAre("here"));
  }
  exclude(box, {});
  EXPECT_THAT(ids_anywhere(box), SizeIs(2));
}

TEST(RepositoryRules, HoldForAMergedCloneAndForAProjectThatMovedBack) {
  Sandbox box;
  start_repository(box, box.project(), "team/app");
  box.write("project/annals.toml", customer_rule);
  box.save(box.log("a").prompt("x"));
  box.ask({"index"});
  rename_path(box.project(), box.folder = box.path("moved"));
  box.ask({"workspace", "merge", box.project(), ".", "--yes"});
  rename_path(box.folder, box.project());
  box.folder = box.project();
  box.save(box.log("b").prompt("refund zyx1"));
  EXPECT_THAT(ids_here(box), SizeIs(2));
  EXPECT_THAT(box.ask({"workspace", "list"}).each("workspaces", "path"),
              ElementsAre(box.project()));

  start_repository(box, box.path("other"), "team/app");
  box.ask({"workspace", "merge", ".", box.path("other"), "--yes"});
  box.save(box.log("c").prompt("refund zyx2"));
  EXPECT_THAT(ids_here(box), SizeIs(3));
  EXPECT_FALSE(holds_secret(box));
}

TEST(RepositoryRules, HoldForSessionsThatArePlacedByRemoteOrHash) {
  Sandbox box;
  start_repository(box, box.project(), "team/app");
  box.write("project/annals.toml", customer_rule);
  const std::string log = save_codex(box, "gone", box.path("gone"), "team/app", "refund zyx1");
  save_hashed_gemini(box, box.project(), "refund zyx2");
  box.ask({"index"});
  box.append(log, codex_prompt("refund zyx3"));
  EXPECT_THAT(box.find({"--literal", "refund [redacted:customer]"}), SizeIs(3));
  EXPECT_FALSE(holds_secret(box));
  EXPECT_EQ(box.ask({"doctor"})["sessions_under_old_rules"], "0");
}

TEST(RepositoryRules, HoldForStoredSessionsThatJoinLater) {
  Sandbox box;
  save_codex(box, "orphan", box.path("gone"), "team/app", "refund zyx1");
  box.save(ClaudeLog("moved", box.path("old")).prompt("refund zyx2"));
  box.ask({"index"});
  start_repository(box, box.project(), "team/app");
  box.write("project/annals.toml", customer_rule);
  EXPECT_THAT(box.run({"export"}).out, HasSubstr("refund [redacted:customer]"));
  box.ask({"workspace", "merge", box.path("old"), ".", "--yes"});
  EXPECT_FALSE(holds_secret(box));
}

TEST(RepositoryRules, OfABareRepositoryAreInItsWorktrees) {
  Sandbox box;
  start_repository(box, box.path("source"));
  box.git(box.root(), {"clone", "-q", "--bare", "source", "app.git"});
  box.git(box.path("app.git"), {"worktree", "add", "-q", box.path("tree")});
  box.write("tree/annals.toml", customer_rule);
  box.save(ClaudeLog("a", box.path("tree")).prompt("refund zyx1"));
  EXPECT_THAT(ids_anywhere(box), ElementsAre("a"));
  EXPECT_FALSE(holds_secret(box));
}

TEST(Forgotten, StaysOutOfALaterFork) {
  Sandbox box;
  ClaudeLog parent = box.log("parent").prompt("zyx1").reply("zyx2");
  box.save(parent);
  box.ask({"forget", "parent", "--yes"});
  box.save(parent.prompt("zyx3, said after the forgetting"));
  ClaudeLog fork = parent.fork("fork").at("2026-04-01").prompt("own");
  box.save(fork);
  box.ask({"index"});
  box.save(fork.raw(R"({"type":"custom-title","customTitle":"zyx1, forked","sessionId":"fork"})"));
  EXPECT_THAT(box.ask({"show", "fork"}).each("events", "text"), ElementsAre("own"));
  EXPECT_FALSE(holds_secret(box));
}

TEST(Forgotten, StaysOutWhenAnAiderProjectIsRenamed) {
  Sandbox box;
  box.write("project/.aider.chat.history.md",
            "# aider chat started at 2026-03-14 09:00:00\n\n#### kept\n\nDone.\n\n"
            "# aider chat started at 2026-03-15 10:00:00\n\n#### zyx1\n\nNoted.\n");
  const Words before = ids_here(box);
  box.ask({"forget", before.at(0), "--yes"});
  rename_path(box.project(), box.folder = box.path("renamed"));
  box.append("renamed/.aider.chat.history.md",
             "\n# aider chat started at 2026-03-16 09:00:00\n\n#### new\n\nOk.\n");
  box.ask({"workspace", "merge", box.project(), ".", "--yes"});
  EXPECT_THAT(ids_anywhere(box), ElementsAre(::testing::_, before.at(1)));
  EXPECT_THAT(box.find({"kept"}), SizeIs(1));
  EXPECT_FALSE(holds_secret(box));
}

TEST(Forget, FinishesBesideAnOpenReaderAndSaysSo) {
  Sandbox box;
  box.save(box.log("a").prompt("zyx1"));
  box.ask({"index"});
  {
    history::Store reader(box.store(), {});
    const db::Transaction snapshot = reader.db().snapshot();
    ASSERT_EQ(reader.db().integer("SELECT count(*) FROM sessions"), 1);
    EXPECT_THAT(box.ask({"forget", "a", "--yes"})["left"], HasSubstr("still reading"));
    box.save(box.log("b").prompt("walrus"));
    EXPECT_THAT(ids_here(box), ElementsAre("b"));
  }
  box.ask({"sessions"});
  EXPECT_FALSE(holds_secret(box));
}

TEST(Forget, SaysWhatItLeaves) {
  Sandbox box;
  const ClaudeLog parent = box.log("parent").prompt("shared");
  box.save(parent);
  box.save(parent.fork("fork").at("2026-04-01").prompt("own"));
  make_private_folder(box.project() + "/api");
  box.save(ClaudeLog("below", box.project() + "/api").prompt("x"));
  box.ask({"task", "add", "x"});
  EXPECT_THAT(box.ask({"forget", "parent", "--dry-run"})["left"], HasSubstr("the fork fork"));
  EXPECT_THAT(box.run({"forget", "--before", "2026-03-20"}).err, HasSubstr("2026-03-20 00:00 UTC"));
  const std::string left = box.ask({"forget", "--workspace", ".", "--yes"})["left"];
  EXPECT_THAT(left, HasSubstr("1 session in the workspace " + box.project() + "/api"));
  EXPECT_THAT(left, HasSubstr("board"));
}

TEST(Identity, AnotherRepositoryAtTheSamePathInheritsNothing) {
  for (const std::string owner : {"team/", ""}) {
    Sandbox box;
    start_repository(box, box.project(), owner.empty() ? "" : owner + "first");
    box.save(box.log("seen").prompt("x"));
    box.ask({"task", "add", "first"});
    ASSERT_THAT(ids_here(box), ElementsAre("seen"));
    box.save(box.log("unseen").prompt("x"));
    sleep_ms(20);  // File times are coarse.
    rename_path(box.project(), box.path("aside"));
    start_repository(box, box.project(), owner.empty() ? "" : owner + "second");
    box.save(box.log("new").prompt("x"));
    EXPECT_THAT(ids_here(box), ElementsAre("new"));
    EXPECT_THAT(task_titles(box), IsEmpty());
    box.ask({"task", "add", "second"});

    box.ask({"workspace", "merge", box.project(), box.path("aside"), "--yes"});
    EXPECT_THAT(ids_here(box), ElementsAre("new"));
    EXPECT_THAT(task_titles(box), ElementsAre("second"));
    box.folder = box.path("aside");
    EXPECT_THAT(ids_here(box), UnorderedElementsAre("seen", "unseen"));
    EXPECT_THAT(task_titles(box), ElementsAre("first"));
  }
}

TEST(Identity, ANewCloneOrANewRemoteIsTheSameRepository) {
  Sandbox box;
  start_repository(box, box.project());
  box.save(box.log("a").prompt("x"));
  box.ask({"task", "add", "kept"});
  box.ask({"index"});
  const auto expect_all_there = [&](const char* step) {
    EXPECT_THAT(ids_here(box), ElementsAre("a")) << step;
    EXPECT_THAT(task_titles(box), ElementsAre("kept")) << step;
  };
  box.git(box.project(), {"commit", "-q", "--allow-empty", "-m", "more"});
  rename_path(box.project(), box.path("origin"));
  box.git(box.root(), {"clone", "-q", "origin", "project"});
  expect_all_there("cloned from a folder");
  for (const std::string name : {"old", "new"}) {
    box.git(box.project(), {"remote", "set-url", "origin", "git@example.com:team/" + name});
    expect_all_there("given another remote");
  }
  replace_project(box, "team/new");
  expect_all_there("cloned from that remote");
}

TEST(Identity, TheBoardLearnsOfANewRemoteFromACommandThatOnlyReadsTheHistory) {
  Sandbox box;
  start_repository(box, box.project(), "team/old");
  box.save(box.log("a").prompt("x"));
  box.ask({"task", "add", "first"});
  box.ask({"index"});
  box.git(box.project(), {"remote", "set-url", "origin", "git@example.com:team/new"});
  box.ask({"sessions"});
  sleep_ms(20);
  replace_project(box, "team/new");
  EXPECT_THAT(box.ask({"task", "list"}).each("tasks", "title"), ElementsAre("first"));
}

TEST(Identity, ASecondCloneKeepsTheSessionsOfTheFirst) {
  Sandbox box;
  start_repository(box, box.project(), "team/first");
  box.save(box.log("first").prompt("x"));
  box.ask({"index"});
  sleep_ms(20);
  replace_project(box, "team/second");
  box.save(box.log("seen").prompt("x"));
  box.ask({"index"});
  box.save(box.log("unseen").prompt("x"));
  sleep_ms(20);
  replace_project(box, "team/second");
  EXPECT_THAT(ids_here(box), UnorderedElementsAre("seen", "unseen"));
}

TEST(Identity, AnOlderCloneThatIsMovedInTakesNoSessionFromBefore) {
  Sandbox box;
  start_repository(box, box.path("older"), "team/second");
  start_repository(box, box.project(), "team/first");
  box.save(box.log("seen").prompt("x"));
  box.ask({"index"});
  box.save(box.log("unseen").prompt("x"));
  sleep_ms(20);
  remove_tree(box.project());
  rename_path(box.path("older"), box.project());
  box.save(box.log("new").prompt("x"));
  EXPECT_THAT(ids_here(box), ElementsAre("new"));
  EXPECT_THAT(ids_anywhere(box), SizeIs(3));
}

TEST(Identity, APlainFolderIsKeptByGitInitButNotByWhatReplacesIt) {
  for (const bool is_replaced : {false, true}) {
    Sandbox box;
    if (times_of_folder(box.project()).born_ns == 0)
      GTEST_SKIP() << "folders have no birth times here";
    box.save(box.log("plain").prompt("x"));
    box.ask({"task", "add", "plain"});
    box.ask({"index"});
    sleep_ms(20);
    if (is_replaced) remove_tree(box.project());
    start_repository(box, box.project(), "team/app");
    EXPECT_THAT(ids_here(box), SizeIs(is_replaced ? 0 : 1));
    EXPECT_THAT(task_titles(box), SizeIs(is_replaced ? 0 : 1));
  }
}

// As a store of format 2 has it after its migration.
void drop_identities(Sandbox& box) {
  history::Store store(box.store(), {});
  db::Transaction transaction = store.db().write();
  store.db().execute(
      "UPDATE workspaces SET git_folder = 0, created_ns = 0, first_commit = '', since = 0");
  store.db().execute("DELETE FROM settings WHERE name = 'builtin_rules'");
  transaction.commit();
  board::Store board(box.store());
  board.db().execute("DELETE FROM repositories");
  board.db().execute("DELETE FROM settings");
}

TEST(Identity, AnUpgradeKnowsARepositoryWhoseRemoteWasChangedBeforeIt) {
  Sandbox box;
  start_repository(box, box.project(), "team/old");
  box.save(box.log("a").prompt("x"));
  box.ask({"index"});
  drop_identities(box);
  box.git(box.project(), {"remote", "set-url", "origin", "git@example.com:team/new"});
  EXPECT_THAT(ids_here(box), ElementsAre("a"));
}

TEST(Identity, AnUpgradeFromAnyFolderLearnsEveryRepositoryAndEveryMerge) {
  for (const bool was_moved : {false, true}) {
    Sandbox box;
    start_repository(box, box.project());
    box.save(box.log("a").prompt("x"));
    box.ask({"task", "add", "first"});
    box.ask({"index"});
    if (was_moved) {
      rename_path(box.project(), box.folder = box.path("moved"));
      box.ask({"workspace", "merge", box.project(), ".", "--yes"});
    }
    drop_identities(box);
    box.folder = box.root();
    box.ask({"index"});
    box.ask({"task", "list"});
    sleep_ms(20);
    replace_project(box, "");
    box.folder = box.project();
    EXPECT_THAT(ids_here(box), IsEmpty()) << was_moved;
    EXPECT_THAT(task_titles(box), IsEmpty()) << was_moved;
  }
}

TEST(Identity, AnOldLogThatNamesAnotherRemoteIsNotOfTheCloneThereNow) {
  Sandbox box;
  start_repository(box, box.project(), "team/app");
  save_codex(box, "own", box.project(), "team/app", "x");
  save_codex(box, "other", box.project(), "client/secret", "x");
  EXPECT_THAT(ids_here(box), ElementsAre("own"));
}

TEST(Identity, AMergeDoesNotBindTheNextRepositoryAtTheOldPath) {
  Sandbox box;
  start_repository(box, box.project(), "team/first");
  box.save(box.log("a").prompt("x"));
  box.ask({"task", "add", "first"});
  box.ask({"index"});
  rename_path(box.project(), box.folder = box.path("moved"));
  box.ask({"workspace", "merge", box.project(), ".", "--yes"});
  replace_project(box, "team/second");
  box.folder = box.project();
  EXPECT_THAT(ids_here(box), IsEmpty());
  EXPECT_THAT(task_titles(box), IsEmpty());
}

TEST(Identity, ASeparateGitFolderJoinsItsWorktreesAndBareNeighboursAreTwo) {
  Sandbox box;
  box.git(box.project(), {"init", "-q", "--separate-git-dir", box.path("kept")});
  box.git(box.project(), {"commit", "-q", "--allow-empty", "-m", "start"});
  box.git(box.project(), {"worktree", "add", "-q", box.path("second")});
  box.save(box.log("main").prompt("x"));
  box.ask({"task", "add", "shared"});
  box.ask({"index"});
  box.save(ClaudeLog("linked", box.folder = box.path("second")).prompt("x"));
  EXPECT_THAT(ids_here(box), UnorderedElementsAre("main", "linked"));
  EXPECT_THAT(task_titles(box), ElementsAre("shared"));

  for (const std::string name : {"one", "two"}) {
    const std::string bare = box.path(fmt::format("bare/.{}.git", name));
    box.git(box.root(), {"clone", "-q", "--bare", box.project(), bare});
    box.git(bare, {"worktree", "add", "-q", box.folder = box.path("bare/" + name)});
    box.ask({"task", "add", name});
    EXPECT_THAT(task_titles(box), ElementsAre(name));
  }
}

TEST(Clock, ALineFromTheFutureDoesNotMakeItsSessionTheLatest) {
  Sandbox box;
  box.save(box.log("jumped").at("2999-01-01").prompt("x").at("2026-01-01").reply("x"));
  box.save(box.log("ahead").at("2999-01-01").prompt("x"));
  box.save(box.log("latest").prompt("x"));
  EXPECT_THAT(ids_here(box), ElementsAre("latest", "jumped", "ahead"));
  EXPECT_THAT(box.ask({"forget", "--before", "2026-04-01", "--dry-run"}).each("sessions", "id"),
              ElementsAre("latest", "jumped"));
}

TEST(Clock, ASessionIsForgottenForItsAgeOnlyIfItsLastLineHasATrueTime) {
  Sandbox box;
  ClaudeLog righted = box.log("righted").at("2999-01-01").prompt("zyxwalrus");
  box.save(righted.at("2026-01-01").reply("x"));
  box.save(box.log("ahead").at("2026-01-01").prompt("x").at("2999-01-01").reply("x"));
  EXPECT_THAT(box.ask({"forget", "--before", "2026-04-01", "--yes"}).each("sessions", "id"),
              ElementsAre("righted"));
  box.write("home/.claude/projects/elsewhere/righted.jsonl",
            righted.at("2026-05-01").prompt("on").text());
  EXPECT_THAT(box.ask({"show", "righted"}).each("events", "text"), ElementsAre("on"));
}

TEST(Clock, ALineCountsOnceTheClockHasReachedIt) {
  Sandbox box;
  const std::string soon = format_time(now() + 10 * minute_ms + 1500);
  box.save(box.log("ahead").prompt("x").at(soon).prompt("y"));
  box.save(box.log("other").at("2026-04-01").prompt("x"));
  box.ask({"index"});
  sleep_ms(3000);
  EXPECT_THAT(ids_here(box), ElementsAre("ahead", "other"));
}

TEST(Export, OfNothingReplacesNoFile) {
  Sandbox box;
  const std::string file = box.write("earlier.jsonl", "precious\n");
  for (Words words : {Words{"export"}, {"board", "export"}}) {
    words.insert(words.end(), {"--json", "--out", file});
    EXPECT_EQ(box.run(words).error_code(), "not_found");
  }
  EXPECT_EQ(read_whole(file), "precious\n");
}

}  // namespace
}  // namespace annals::testing
