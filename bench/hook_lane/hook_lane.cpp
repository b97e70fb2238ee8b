#include <fmt/core.h>

#include <array>
#include <csignal>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "harness/peers.hpp"
#include "hook_lane/lane.hpp"
#include "recall_lane/fixture.hpp"
#include "recall_lane/session_log.hpp"

namespace annals::bench {
namespace {

// A session that holds a task, and whose calls keep failing in the same way. Only a hook that reads
// the log's tail knows when to warn of the loop.
class HookedSession {
 public:
  HookedSession(Run& run, std::int64_t events)
      : run_(&run),
        label_(counted(events, "event")),
        fixture_(make_one_session(fmt::format("{}/hook-{}", run.folder(), events), 0, events)) {
    run.report().fixtures[label_] = fixture_.description();
    make_private_folder(fixture_.home + "/.config/annals");
    write_file_atomically(fixture_.home + "/.config/annals/config.toml",
                          "[hooks]\nimport = false\nmax_tokens = 1000000\n");
    std::ignore = run.annals(fixture_.home, {"task", "add", "Mend the pool"});
    std::ignore =
        run.annals(fixture_.home, {"task", "claim", "1", "--actor", fixture_.last_session});
    // Each call reads as far as its deadline lets it.
    while (!fail_once().warns_of_loop) {
      if (calls_ > 1000) throw Error(ErrorCode::internal, "the hook never found the loop");
    }
    // Six different commands end that loop, so that the timed calls begin a new one.
    for (int step = 0; step < 6; ++step) {
      start_round();
      fail_once();
    }
    start_round();
  }

  [[nodiscard]] const std::string& label() const { return label_; }
  [[nodiscard]] const Fixture& fixture() const { return fixture_; }

  [[nodiscard]] Engine engine() {
    return {"annals, " + label_, [this] {
              // The guard warns at the third equal failure, and then after every five quiet steps.
              const bool is_due = calls_ % 6 == 2;
              const auto [sample, warns_of_loop] = fail_once();
              return Trial{sample, {warns_of_loop == is_due ? "right" : "wrong"}};
            }};
  }

 private:
  struct HookCall {
    Sample sample;
    bool warns_of_loop = false;
  };

  // Each round repeats a command of its own.
  void start_round() {
    ++round_;
    calls_ = 0;
  }

  // Logs a call that fails as the others of this round did, and times the hook that follows it.
  HookCall fail_once() {
    const std::string id = fmt::format("call-{}-{}", round_, ++calls_);
    const std::string input = fmt::format(R"({{"command":"make round{}"}})", round_);
    const auto append = [&](const char* type, const std::string& block) {
      File::open_to_write(fixture_.last_log)
          .append(fmt::format(R"({{"type":"{0}","uuid":"{0}-{1}","message":{{"content":[{2}]}}}})"
                              "\n",
                              type, id, block));
    };
    append("assistant",
           fmt::format(R"({{"type":"tool_use","id":"{}","name":"Bash","input":{}}})", id, input));
    const Command hook{.words = {run_->options().program, "hook", "claude"},
                       .environment = scratch_environment(fixture_.home),
                       .folder = fixture_.home,
                       .input_path = fixture_.home + "/payload.json"};
    File::open_to_write(hook.input_path)
        .replace(fmt::format(
            R"({{"hook_event_name":"PostToolUseFailure","session_id":"{}","transcript_path":{},"tool_name":"Bash","tool_use_id":"{}","tool_input":{},"error":"Exit code 2"}})",
            fixture_.last_session, json_quoted(fixture_.last_log), id, input));
    const TimedOutput timed = time_process(hook, run_->folder());
    append(
        "user",
        fmt::format(
            R"({{"type":"tool_result","tool_use_id":"{}","is_error":true,"content":"Exit code 2"}})",
            id));
    return {timed.sample, contains(timed.output, "loop guard")};
  }

  Run* run_;
  std::string label_;
  Fixture fixture_;
  int round_ = 0;
  int calls_ = 0;
};

// Holds the contest while `words` run beside it.
void hold_beside(Run& run, const std::string& request, HookedSession& session,
                 std::vector<std::string> words) {
  const Process beside({.words = std::move(words),
                        .environment = scratch_environment(session.fixture().home),
                        .folder = session.fixture().home});
  sleep_ms(run.options().is_full_scale ? 500 : 0);
  run.hold_quick({request, Rows{"right"}, {session.engine()}});
  if (run.options().is_full_scale && beside.has_ended())
    run.report().failures.push_back(request + ": the load ended too early");
  beside.signal_all(SIGKILL);
  std::ignore = beside.wait();
}

}  // namespace

void run_hook_lane(Run& run) {
  const std::string request = "A tool hook after one appended event";
  const std::int64_t unit = run.options().is_full_scale ? 1000 : 2;
  // The first is near the largest log that is hashed whole at every call.
  std::array sessions{HookedSession(run, 3 * unit), HookedSession(run, 100 * unit),
                      HookedSession(run, 1000 * unit)};
  Contest contest{request, Rows{"right"}};
  for (HookedSession& session : sessions) contest.engines.push_back(session.engine());
  if (const std::string node = run.peer("node"); !node.empty()) {
    contest.engines.push_back(
        {"node -e 0",
         [&run, node] { return Trial{run.time(run.folder(), {node, "-e", "0"}).sample}; }, Rows()});
  }
  run.hold_quick(contest);
  for (const HookedSession& session : sessions) {
    const std::string engine = "annals, " + session.label();
    run.add_ratio(fmt::format("A hook at {} over node -e 0", session.label()), {request, engine},
                  {request, "node -e 0"}, 0.2);
    run.add_peak_memory(fmt::format("A hook at {}: memory in MB", session.label()),
                        {request, engine}, 20);
  }
  const std::string largest = "annals, " + sessions[2].label();
  run.add_ratio(
      fmt::format("A hook at {} over one at {}", sessions[2].label(), sessions[1].label()),
      {request, largest}, {request, "annals, " + sessions[1].label()}, 1.3);

  // An import takes every core, so the yardstick is a load that does the same and shares nothing.
  hold_beside(run, "A hook during an import", sessions[2],
              {"nice", run.options().program, "index"});
  hold_beside(
      run, "A hook while every core is busy", sessions[2],
      {"nice", "sh", "-c",
       "for core in $(seq $(getconf _NPROCESSORS_ONLN)); do while :; do :; done & done; wait"});
  run.add_ratio("A hook during an import over one while every core is busy",
                {"A hook during an import", largest}, {"A hook while every core is busy", largest},
                std::nullopt);
}

}  // namespace annals::bench
