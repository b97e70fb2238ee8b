// The soak: one store goes through every kind of trouble, round after round. Each acknowledged
// write must then be there, and nothing else.
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/os/files.hpp"
#include "board/views.hpp"
#include "board_lane/lane.hpp"
#include "db/copy.hpp"
#include "harness/peers.hpp"

namespace annals::bench {
namespace {

void expect(bool holds, std::string_view promise) {
  if (!holds) throw Error(ErrorCode::internal, fmt::format("it is not true that {}", promise));
}

class Soak {
 public:
  explicit Soak(const Run& run) : run_(&run), home_(run.folder() + "/soak") { open(); }

  void play_round() {
    task_ = board_->add_task({.title = "soak"}, "", actor_).id;
    board_->cancel(task_, "", actor_);
    for (int left = 4; left > 0; --left) add_blocker();
    roll_back();
    read_across_a_commit();
    walk_while_it_changes();
    contend();
    kill_a_writer();
    check();
  }

  [[nodiscard]] std::int64_t acknowledged() const { return std::ssize(acknowledged_); }

 private:
  void open() {
    store_ = std::make_unique<board::Store>(store_in(home_));
    board_ = std::make_unique<board::Board>(*store_, store_->scope_of(home_, true),
                                            board::Surroundings());
  }

  board::FactId add(board::Fact fact) {
    fact.task = task_;
    fact.text = fmt::format("write {}", ++writes_);
    fact = board_->add_fact(fact, actor_);
    acknowledged_[fact.id] = fact.text;
    return fact.id;
  }

  board::FactId add_blocker() { return add({.kind = board::FactKind::blocker}); }

  std::int64_t facts_in(board::Store& store) {
    return board::Totals(store, board_->scope(), task_, {}).of(board::List::facts);
  }

  void add_unacknowledged(board::BoardWriter& writer, int count) const {
    for (; count > 0; --count)
      writer.add(board::Fact{
          .task = task_, .kind = board::FactKind::blocker, .text = std::string(2000, 'x')});
  }

  void roll_back() {
    board::BoardWriter writer(*store_, board_->scope());
    add_unacknowledged(writer, 10);
  }

  void read_across_a_commit() {
    board::Store reader(store_in(home_));
    std::optional<db::Transaction> snapshot(reader.db().snapshot());
    const std::int64_t before = facts_in(reader);
    add_blocker();
    expect(facts_in(reader) == before, "a snapshot stays as it was");
    snapshot.reset();
    expect(facts_in(reader) == before + 1, "a later read sees the commit");
  }

  void walk_while_it_changes() {
    const board::Selection late{board::List::late, task_};
    const std::string token = board::view_page(*board_, late, "", 2).next_page;
    const board::FactId above = add_blocker();
    const board::View rest = board::view_page(*board_, late, token, 100);
    expect(rest.items.size() == 3 && rest.listed == 6,
           "a row above the ceiling leaves a walk alone");
    add({.kind = board::FactKind::decision, .resolves = above - 1});
    try {
      std::ignore = board::view_page(*board_, late, token, 100);
    } catch (const Error& error) {
      if (error.code() == ErrorCode::page_changed) return;
    }
    expect(false, "a resolver ends a walk that holds its blocker");
  }

  void contend() {
    std::vector<std::pair<Process, std::string>> writers;
    {
      const board::BoardWriter keeps_them_waiting(*store_, board_->scope());
      for (int writer = 0; writer < 8; ++writer) {
        const std::string output = fmt::format("{}/writer-{}", home_, writer);
        writers.emplace_back(
            Process({.words = {run_->options().program, "--json", "--all-workspaces", "fact", "add",
                               fmt::format("write {}", ++writes_), "--kind", "blocker", "--task",
                               std::to_string(task_)},
                     .environment = scratch_environment(home_),
                     .folder = home_,
                     .output_path = output}),
            output);
      }
      sleep_ms(20);
    }
    add_blocker();
    json::Parser parser;
    for (const auto& [writer, output] : writers) {
      expect(writer.wait().status == 0, "every contending writer succeeds");
      const json::Value fact = parser.parse(read_file(output, 1 << 20)).root["fact"];
      expect(acknowledged_.emplace(fact["id"].integer().value_or(0), fact["text"].text()).second,
             "no id is given twice");
    }
  }

  // The store is closed first, as a connection must not cross a fork.
  void kill_a_writer() {
    board_.reset();
    store_.reset();
    const pid_t child = fork();
    if (child == 0) die_in_a_transaction();
    int status = 0;
    expect(child > 0 && waitpid(child, &status, 0) == child && WIFSIGNALED(status) &&
               WTERMSIG(status) == SIGKILL,
           "the writer was killed");
    expect(stamp_of_file(store_in(home_) + "/board.db-wal").value_or(FileStamp{}).size > 3'000'000,
           "it had written to the WAL");
    open();
  }

  // It writes more than its cache holds, so that pages reach the file.
  [[noreturn]] void die_in_a_transaction() noexcept {
    try {
      open();
      board::BoardWriter writer(*store_, board_->scope());
      add_unacknowledged(writer, 3000);
      raise(SIGKILL);
    } catch (const std::exception& error) {
      fmt::print(stderr, "{}\n", error.what());
    }
    _exit(1);
  }

  void check() {
    std::map<board::FactId, std::string> found;
    for (db::Rows rows = store_->db().query("SELECT id, text FROM facts"); rows.next();)
      found[rows.integer(0)] = rows.text(1);
    expect(found == acknowledged_, "the store holds the acknowledged writes and no others");
    expect(db::find_damage_in(store_->db().path()).empty(), "the integrity check is clean");
    const board::Totals totals = board::view_summary(*board_, {}).totals;
    expect(totals.of(board::List::facts) == acknowledged() &&
               totals.of(board::List::late) == acknowledged() - 2 * task_,
           "the counters are right");
  }

  const Run* run_;
  std::string home_;
  board::Actor actor_{"soak"};
  std::unique_ptr<board::Store> store_;
  std::unique_ptr<board::Board> board_;
  board::TaskId task_ = 0;
  std::int64_t writes_ = 0;
  std::map<board::FactId, std::string> acknowledged_;
};

}  // namespace

void run_soak_lane(Run& run) {
  const int rounds = run.options().is_full_scale ? 300 : 5;
  Soak soak(run);
  for (int left = rounds; left > 0; --left) soak.play_round();
  run.report().figures.push_back(
      {"Rounds, each with a killed writer", static_cast<double>(rounds)});
  run.report().figures.push_back(
      {"Acknowledged writes, all found", static_cast<double>(soak.acknowledged())});
}

}  // namespace annals::bench
