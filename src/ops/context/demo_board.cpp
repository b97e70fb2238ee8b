// The sample board: the tasks and facts that go with the sample sessions.
#include "base/os/lock.hpp"
#include "board/board.hpp"
#include "board/tables.hpp"
#include "ops/context/demo.hpp"

namespace annals::ops {
namespace {

constexpr const char* checkout_session = "89a489d2-81af-471c-8d79-d31d472805c5";
constexpr const char* export_session = "b2507468-f951-4635-8fa4-90fd543ad2f0";
constexpr const char* alert_session = "aa59d67c-2123-4094-90d6-798ffe651c4d";
constexpr const char* webhook_session = "2ff80e91-59b5-4770-8ce4-3f0f74e6e247";

class DemoBoard {
 public:
  explicit DemoBoard(board::Store& store)
      : board_(store, store.scope_of(""),
               {.worktree = "/home/dev/shop-api",
                .clock = [this] { return time_ += minute_ms; },
                .tree_hash = [](const std::string&) { return "sample"; }}) {}

  void fill() {
    using enum board::FactKind;
    const board::TaskId leak = claim(
        "2026-10-06T09:10", "Stop checkout from exhausting the connection pool", checkout_session);
    note(leak, decision, "Take clients only through withTransaction, which always gives them back.",
         "src/db/transaction.ts");
    note(leak, decision,
         "Keep the pool at 10: 8 replicas already use 80 of Postgres's 100 connections.",
         "src/db/pool.ts");
    finish(leak, "test/checkout-pool.test.ts", {"src/db/transaction.ts", "src/orders/checkout.ts"});

    const board::TaskId stream =
        claim("2026-10-14T14:00", "Release the client when an export is cancelled", export_session);
    finish(stream, "test/export.test.ts", {"src/orders/export.ts"});
    note(stream, blocker, "A cancelled export leaves its cursor open on the replica.");

    const board::TaskId alert =
        claim("2026-10-21T10:35", "Alert before the pool runs dry", alert_session);
    note(alert, artifact, "DatabasePoolExhausted fires after a minute of waiting requests.",
         "deploy/alerts/database.yml");
    board_.submit(alert, "", actor_);
    board_.add_task({.title = "Add a dashboard panel for the pool", .after = {alert}}, "", lead_);

    const board::TaskId webhook =
        claim("2026-11-03T11:10", "Make the payment webhook idempotent", webhook_session);
    note(webhook, decision, "Record each event's id under a primary key before any email is sent.",
         "src/payments/webhook.ts");
    note(webhook, blocker, "Migration 014 has not been run on staging.");
    board_.add_task({.title = "Move the catalog import to withTransaction", .priority = 1}, "",
                    lead_);
  }

 private:
  board::TaskId claim(const char* time, const char* title, const char* session) {
    time_ = parse_time(time).value_or(0);
    actor_ = {session};
    return board_.claim(board_.add_task({.title = title}, "", lead_).id, actor_).id;
  }

  void note(board::TaskId task, board::FactKind kind, const char* text, const char* path = "") {
    board_.add_fact({.task = task,
                     .kind = kind,
                     .confidence = board::Confidence::confirmed,
                     .run = actor_.name,
                     .path = path,
                     .text = text},
                    actor_);
  }

  void finish(board::TaskId task, const char* test, const std::vector<std::string>& files) {
    note(task, board::FactKind::fact, "The test fails before the change, and passes after it.",
         test);
    board_.add_receipt({.task = task,
                        .time = time_,
                        .duration_ms = 2100,
                        .worktree = "/home/dev/shop-api",
                        .tree_hash = "sample",
                        .tests = test},
                       actor_, files);
    board_.submit(task, "", actor_);
    board_.accept(task, std::nullopt, lead_);
  }

  Time time_ = 0;
  board::Actor lead_{"lead"};
  board::Actor actor_;
  board::Board board_;
};

}  // namespace

void install_demo_board(board::Store& store, const std::string& folder) {
  const std::optional<File> installing = take_lock(folder + "/demo.lock", {});
  if (!find_task(store, 1)) DemoBoard(store).fill();
}

}  // namespace annals::ops
