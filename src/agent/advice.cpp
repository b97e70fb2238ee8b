#include "agent/advice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "agent/advice_text.hpp"
#include "agent/hook_records.hpp"
#include "agent/known_fix.hpp"
#include "agent/recall_advice.hpp"
#include "agent/working_context.hpp"
#include "answers/brief.hpp"
#include "answers/file_names.hpp"
#include "base/os/state_file.hpp"
#include "base/text.hpp"
#include "guard/log_tail.hpp"

namespace annals::agent {
namespace {

using hosts::Moment;

constexpr Hash hook_state_version = 3;
// Time allowed for reading the log. A hook around a tool call runs far more often than the others.
constexpr std::int64_t tool_reading_ms = 100;
constexpr std::int64_t turn_reading_ms = 1500;
constexpr std::size_t max_workspaces = 4;
constexpr std::size_t max_error_bytes = std::size_t{256} << 10;
constexpr std::size_t tests_named = 10;
constexpr std::int64_t max_outline_bytes = 1800;

// What a session has been told.
struct HookState {
  std::int64_t finding_step = 0;
  Hash board_lines = 0;  // A hash of the board's lines when last read.
  board::TaskId task = 0;
  board::Marks marks;
  std::vector<std::string> workspaces;  // Whose boards it may hold a task on.
  Hash context = 0;  // A hash of the working context that the model can still see.
  std::int64_t compactions = 0;
  bool is_ahead_of_log = false;     // A hook announced a compaction that is not yet in the log.
  std::int64_t tokens = 0;          // Added to the model's context since the last compaction.
  std::vector<Hash> errors;         // Those whose fix it was told.
  std::int64_t untested_edits = 0;  // How many it had made when it was last told to test.
  RecallState recalled;

  static auto fields(auto& self) {
    return std::tie(self.finding_step, self.board_lines, self.task, self.marks, self.workspaces,
                    self.context, self.compactions, self.is_ahead_of_log, self.tokens, self.errors,
                    self.untested_edits, self.recalled);
  }
};

struct BoardReading {
  BoardPart part;
  bool is_news = false;  // Someone else changed its lines; the agent knows of its own changes.
};

Hash hash_or_zero(std::string_view text) { return text.empty() ? 0 : hash_text(text); }

class Adviser {
 public:
  Adviser(hosts::HookPayload payload, const HookSurroundings& around)
      : payload_(std::move(payload)),
        around_(&around),
        name_(state_file_name(payload_, *around.host)),
        file_(fmt::format("{}/hooks/sessions/{}", around.store, name_), hook_state_version,
              Stop().within(hook_patience_ms)),
        state_(file_.load<HookState>()),
        text_(around.settings.max_tokens, state_.tokens) {}

  Advice advise() {
    const bool is_of_tool = !payload_.call.tool.empty();
    const guard::Reading reading{
        .host = around_->host,
        .log = payload_.log,
        .cursor_file = fmt::format("{}/cache/guard/{}", around_->store, name_),
        .checks_all = !is_of_tool,
        .stop = Stop().within(is_of_tool ? tool_reading_ms : turn_reading_ms)};
    log_ = guard::follow(reading, around_->redactor);
    if (payload_.moment == Moment::after_tool && !exists(payload_.log))
      record_hook_problem(around_->store, around_->host->name,
                          payload_.log.empty() ? "the agent named no log for its session"
                                               : "the session's log is missing: " + payload_.log);
    if (payload_.moment == Moment::stop) {
      tell_of_tests();
    } else {
      tell_news();
    }
    file_.save(state_);
    if (!text_.text().empty())
      record_message(around_->store, {.host = std::string(around_->host->name),
                                      .workspace = around_->workspace,
                                      .text = text_.text(),
                                      .tokens = text_.tokens()});
    return {.text = text_.text(), .denies = denies_};
  }

 private:
  void tell_news() {
    // Not every host passes on context before a call, so news waits until after it.
    const bool takes_news = payload_.moment != Moment::before_tool;
    const bool was_compacted = takes_news && notice_compaction();
    if (!payload_.call.tool.empty()) complete_from_log(*around_->host, payload_, log_.cursor);
    if (around_->settings.guard && log_.is_at_end) tell_of_loop();
    if (around_->settings.fixes && payload_.moment == Moment::after_tool) tell_of_fix();
    if (around_->settings.context && takes_news) tell_context(was_compacted);
    if (around_->settings.outline && was_compacted) tell_outline();
    if (around_->settings.recall && !denies_) tell_what_is_recalled();
  }

  void tell_what_is_recalled() {
    const bool hears_before_tool = around_->host->hooks->passes_context_before_tool;
    const Moment moment_for_files = hears_before_tool ? Moment::before_tool : Moment::after_tool;
    if (payload_.moment == Moment::prompt)
      tell_of_earlier_sessions(payload_, *around_, state_.recalled, text_);
    if (payload_.moment == moment_for_files)
      tell_of_edited_files(payload_, *around_, state_.recalled, text_);
  }

  void tell_of_fix() {
    if (!reports_failure(payload_.call, payload_.result)) return;
    std::string output = payload_.result.text.substr(0, max_error_bytes);
    around_->redactor.apply(output);
    const std::optional<KnownFix> fix =
        known_fix(output, state_.errors, around_->worktree, Stop().within(tool_reading_ms));
    if (fix && text_.add(fmt::format("Annals: {} was fixed here before. {}", fix->which,
                                     fenced(fix->how))))
      state_.errors.push_back(fix->error);
  }

  // Keeps the agent from stopping with tests unrun, but only once for the same edits.
  void tell_of_tests() {
    const guard::Progress& progress = log_.fold.progress;
    if (!log_.is_at_end ||
        std::exchange(state_.untested_edits, progress.edits()) == progress.edits())
      return;
    const history::Session session{.info = {.cwd = payload_.cwd}, .root = around_->workspace};
    answers::FileNames names;
    std::vector<std::string> files;
    for (const std::string& logged : progress.edited()) files.push_back(names.of(logged, session));
    std::vector<std::string> tests = answers::tests_not_run(progress, files, around_->worktree);
    if (tests.empty()) return;
    const std::string count = counted(std::ssize(tests), "test file");
    tests.resize(std::min(tests.size(), tests_named));
    denies_ = text_.add_finding(fmt::format(
        "Annals: your edits can reach {} that you have not run since. Run them, or say why not. {}",
        count, fenced(join(tests, "\n"))));
  }

  // Whether a compaction is new. The hook and the log both report it, in either order, and it must
  // count once.
  bool notice_compaction() {
    const bool is_announced = payload_.source == "compact";
    const std::int64_t logged =
        log_.is_at_end ? log_.fold.session_state.compactions() : state_.compactions;
    const bool is_logged = logged > std::exchange(state_.compactions, logged);
    const bool is_new = is_announced || (is_logged && !state_.is_ahead_of_log);
    if (is_announced || is_logged) state_.is_ahead_of_log = !is_logged;
    if (is_new || payload_.source == "clear") {
      state_.tokens = 0;
      state_.context = 0;
      state_.recalled.edited_files.clear();
      state_.recalled.noted_facts.clear();
    }
    return is_new;
  }

  std::optional<guard::Finding> find_loop() {
    const guard::Limits limits = guard::limits_for(around_->settings.sensitivity);
    guard::LoopDetector& watch = log_.fold.watch;
    if (payload_.call.tool.empty()) {
      watch.end_step();
      return watch.newest(limits);
    }
    return watch.loop_at(guard::add_hooked_call(log_, payload_), limits);
  }

  void tell_of_loop() {
    const std::optional<guard::Finding> finding = find_loop();
    if (!finding) return;
    std::string text =
        fmt::format("Annals loop guard: {}. {}", finding->description(), finding->advice());
    if (const Event& call = payload_.call; !call.text.empty())
      text +=
          "\nThe latest call: " +
          fenced(guard::brief(call.command.empty() ? call.text : call.command, around_->redactor));
    if (payload_.moment == Moment::before_tool && around_->settings.blocks) {
      text_.replace_with_denial(std::move(text));
      denies_ = true;
      return;
    }
    const bool is_heard =
        payload_.moment != Moment::before_tool || around_->host->hooks->passes_context_before_tool;
    if (is_heard && !finding->is_hushed_by(state_.finding_step) && text_.add_finding(text))
      state_.finding_step = finding->step;
  }

  BoardReading read_board() {
    if (around_->read_team_board) return {.part = around_->read_team_board()};
    if (!exists(board::Store::path_in(around_->store))) return {};
    board::Store store(around_->store, hook_patience_ms);
    const db::Transaction snapshot = store.db().snapshot();
    std::vector<board::BoardId> boards;
    for (const std::string& workspace : state_.workspaces) {
      for (const board::BoardId id : store.scope_of(workspace).boards) {
        if (std::ranges::find(boards, id) == boards.end()) boards.push_back(id);
      }
    }
    BoardPart part =
        board_part(store, {.workspace = around_->workspace, .boards = boards}, around_->actor);
    const bool is_news =
        hash_or_zero(part.lines) != state_.board_lines &&
        others_have_changed(store, state_.marks, around_->actor, {state_.task, part.task});
    return {.part = std::move(part), .is_news = is_news};
  }

  // Sends the working context at a start, after a compaction, or when someone else changed it.
  void tell_context(bool was_compacted) {
    if (std::ranges::find(state_.workspaces, around_->workspace) == state_.workspaces.end()) {
      // The first, in which the session began, is always kept.
      if (state_.workspaces.size() == max_workspaces)
        state_.workspaces.erase(state_.workspaces.begin() + 1);
      state_.workspaces.push_back(around_->workspace);
    }
    const auto [part, is_news] = read_board();
    state_.board_lines = hash_or_zero(part.lines);
    state_.task = part.task;
    state_.marks = part.marks;
    const bool is_start = payload_.moment == Moment::start;
    if (!is_news && !is_start && !was_compacted) return;
    const std::string lines = part.lines + session_lines(log_.fold.session_state);
    const bool needs_name = is_start && !payload_.subagent.empty() && part.has_pending_tasks;
    if (lines.empty() && !needs_name) {
      if (is_news || state_.context != 0)
        text_.add("Annals: you now hold no task, and any earlier working context is void.");
      state_.context = 0;
      return;
    }
    if (!is_news && hash_text(lines) == state_.context && payload_.source != "resume") return;
    if (text_.add("Annals working context, which replaces any earlier one. " +
                  fenced(fmt::format("{}Your actor name on the board: {}", lines,
                                     one_line(around_->actor, 200)))))
      state_.context = hash_text(lines);
  }

  void tell_outline() {
    const std::int64_t room =
        std::clamp<std::int64_t>(text_.tokens_left() * bytes_a_token / 2, 0, max_outline_bytes);
    const std::string outline =
        log_.fold.session_state.outline(state_.is_ahead_of_log, static_cast<std::size_t>(room));
    if (outline.empty() || !log_.is_at_end) return;
    text_.add(fmt::format("Annals outline. {}\nIn full: annals show {} --outline --compacted",
                          fenced(outline), shell_quoted(one_line(payload_.actor(), 200))));
  }

  hosts::HookPayload payload_;
  const HookSurroundings* around_;
  std::string name_;  // Of the session's files.
  StateFile file_;
  HookState state_;
  guard::LogTail log_;
  AdviceText text_;
  bool denies_ = false;
};

}  // namespace

std::string state_file_name(const hosts::HookPayload& payload, const hosts::Host& host) {
  return fmt::format("{:016x}", hash_text(payload.actor(), hash_text(host.name)));
}

Advice advise(hosts::HookPayload payload, const HookSurroundings& around) {
  return Adviser(std::move(payload), around).advise();
}

}  // namespace annals::agent
