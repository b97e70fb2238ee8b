// A board in a scratch folder, with a clock, logs and a worktree that the test sets.
#pragma once

#include <gmock/gmock.h>

#include <map>
#include <optional>

#include "base/error.hpp"
#include "board/views.hpp"
#include "harness/scratch_postgres.hpp"
#include "postgres/server.hpp"
#include "support/scratch.hpp"
#include "team/server.hpp"

namespace annals::board {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Ids = std::vector<std::int64_t>;

inline const Actor lead{"lead"};
inline const Actor worker{"worker"};
inline const Actor rival{"rival"};

// Each board is a workspace of its own on one server, used by a role that may write only there.
inline Store open_store(const std::string& folder, Hash workspace) {
  if (!testing::is_on_server()) return Store(folder);
  static const bench::ScratchPostgres server({"fsync=off", "autovacuum=off"});
  const std::unique_ptr<db::Server> owner = postgres::connect({server.url()});
  if (team::set_up(*owner).was_changed) server.add_role("member");
  team::set_access(*owner, workspace, "member", team::Access::write);
  return Store(team::opened(postgres::connect({server.url("member")}), workspace));
}

struct TestBoard {
  TestBoard() {
    if (!testing::is_on_server()) store.db().execute("PRAGMA synchronous = OFF");
  }

  // A count of what the database has done, which no machine's speed changes.
  std::int64_t work() {
    if (!testing::is_on_server()) return store.db().steps();
    store.db().execute("SELECT pg_stat_force_next_flush()");
    return store.db().integer(
        "SELECT sum(seq_tup_read + idx_tup_fetch)::bigint FROM pg_stat_user_tables");
  }

  testing::Scratch scratch;
  Store store = open_store(scratch.path("store"), hash_text(scratch.root()));
  Time time = 1'800'000'000'000;
  std::map<std::string, Time> seen_in_logs;
  std::string tree = "tree-1";
  Board board{
      store,
      store.scope_of(scratch.root()),
      {.clock = [this] { return time; },
       .last_seen_in_logs = [this](const std::string& actor) { return seen_in_logs[actor]; },
       .tree_hash = [this](const std::string& /*worktree*/) { return tree; }}};

  TaskId add(Plan plan = {}) {
    if (!plan.title) plan.title = "a task";
    return board.add_task(plan, "", lead).id;
  }

  FactId note(TaskId task, FactKind kind = FactKind::fact, std::string text = "noted") {
    return board.add_fact({.task = task, .kind = kind, .text = std::move(text)}, worker).id;
  }
};

inline Ids ids_in(const View& view) {
  Ids ids;
  for (const Item& item : view.items) {
    const auto* line = std::get_if<TaskLine>(&item.record);
    const auto* fact = std::get_if<Fact>(&item.record);
    if (line) ids.push_back(line->task.id);
    if (fact) ids.push_back(fact->id);
    if (!line && !fact) ids.push_back(std::get<Handoff>(item.record).id);
  }
  return ids;
}

// "ok", or the code of the refusal, which must say what to do next.
inline std::string outcome_of(const auto& action) {
  try {
    std::ignore = action();
    return "ok";
  } catch (const Error& error) {
    return std::string(name_of(error.code())) + (error.hint().empty() ? " without a hint" : "");
  }
}

}  // namespace annals::board
