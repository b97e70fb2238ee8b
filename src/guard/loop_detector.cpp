#include "guard/loop_detector.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "base/text.hpp"
#include "events/changes.hpp"
#include "guard/fingerprint.hpp"

namespace annals::guard {
namespace {

constexpr std::size_t calls_kept = 48;
constexpr std::size_t longest_cycle = 4;
constexpr std::int64_t quiet_steps = 5;
// A call that comes this long after the last result is polling, not looping.
constexpr std::int64_t polling_gap_ms = 30 * second_ms;

// The name goes into a message outside the fence for untrusted text, so it must be harmless.
std::string plain_name(std::string_view tool) {
  std::string name(tool.substr(0, 60));
  std::ranges::replace_if(name, [](char c) { return !is_alnum(c) && c != '-' && c != '.'; }, '_');
  return name;
}

}  // namespace

Limits limits_for(Sensitivity sensitivity) {
  if (sensitivity == Sensitivity::conservative)
    return {.echoes = 5,
            .rounds = 4,
            .single_rounds = 8,
            .failed_runs = 6,
            .silent_steps = 9,
            .silent_characters = 27'000};
  if (sensitivity == Sensitivity::aggressive)
    return {.echoes = 2,
            .rounds = 2,
            .single_rounds = 3,
            .failed_runs = 3,
            .silent_steps = 4,
            .silent_characters = 12'000};
  return {};
}

std::string_view name_of(Loop loop) {
  constexpr std::array names{"echo", "cycle", "stall", "stuck"};
  return names.at(static_cast<std::size_t>(loop));
}

std::string Finding::description() const {
  if (loop == Loop::stall)
    return times == 1
               ? "a long step held only reasoning, with no answer and no call"
               : fmt::format("{} steps running held only reasoning, with no answer and no call",
                             times);
  if (loop == Loop::stuck)
    return fmt::format("a check failed {} times with the same error, with edits between", times);
  if (loop == Loop::echo)
    return fmt::format("the same {} call failed {} times running", tools.front(), times);
  if (tools.size() == 1)
    return fmt::format("the same {} call was repeated {} times with the same result", tools.front(),
                       times);
  return fmt::format("the same {} calls ({}) were repeated {} times with the same results",
                     tools.size(), join(tools, ", "), times);
}

std::string_view Finding::advice() const {
  if (loop == Loop::stall)
    return "Try a different approach: take one small, concrete step, or say what is in the way.";
  if (loop == Loop::stuck)
    return "The edits have not reached its cause. Find that before you edit again, or say what is "
           "in the way.";
  return "Doing it again is unlikely to help. Work out why, and try a different approach.";
}

bool Finding::is_hushed_by(std::int64_t told_step) const {
  return told_step != 0 && step >= told_step && step <= told_step + quiet_steps;
}

void LoopDetector::begin_step() {
  if (std::exchange(in_step_, true)) return;
  ++step_;
  has_acted_ = false;
  thought_ = 0;
}

void LoopDetector::act() {
  begin_step();
  has_acted_ = true;
  silent_steps_ = longest_silence_ = 0;
}

void LoopDetector::end_step() {
  if (!std::exchange(in_step_, false) || has_acted_) return;
  ++silent_steps_;
  longest_silence_ = std::max(longest_silence_, thought_);
}

// The person may have mended the cause, or may want the same again, so every count starts anew.
void LoopDetector::begin_turn(std::string_view prompt) {
  calls_.clear();
  failures_ = {};
  are_repeats_wanted_ = asks_for_repeats(prompt);
}

void LoopDetector::add_call(const Event& call) {
  // A script is judged by the calls that it makes.
  if (!calls_.empty() && calls_.back().is_script && calls_.back().outcome == Outcome::unknown)
    calls_.pop_back();
  if (calls_.size() == calls_kept) calls_.erase(calls_.begin());
  calls_.push_back(
      {.id = hash_text(call.call_id),
       .signature = signature_of(call),
       .gist = gist_of(call),
       .tool = plain_name(call.tool),
       .time = call.time,
       .step = step_,
       .may_repeat = are_repeats_wanted_ || is_waiting(call),
       .edits = !call.files_edited.empty() || !changes_of_command(call.command).empty(),
       .run = check_run_of(call.command),
       .is_script = call.tool_kind == ToolKind::script});
}

void LoopDetector::add_result(Call& call, const Event& result) {
  call.outcome = result.failed ? Outcome::failed : Outcome::passed;
  call.ended = result.time;
  call.result = digest_of_result(result.text);
  const CheckRun run = std::exchange(call.run, {});
  // In `sed -i ... && make`, it is the check that failed.
  if (call.edits && (!result.failed || !run.checks.empty())) failures_.add_edit();
  call.failed_runs = failures_.add(run, result);
}

std::optional<std::size_t> LoopDetector::add(const Event& event) {
  if (event.kind == EventKind::reasoning) {
    // If the log does not mark where answers end, each piece of reasoning in a row is a step.
    if (!has_usage_ && !has_acted_) end_step();
    begin_step();
    thought_ += static_cast<std::int64_t>(count_characters(event.text));
  } else if (event.kind == EventKind::reply) {
    act();
  } else if (event.kind == EventKind::tool_call) {
    act();
    add_call(event);
  } else if (event.kind != EventKind::todo && event.kind != EventKind::notice) {
    if (event.kind == EventKind::prompt) begin_turn(event.text);
    has_usage_ = has_usage_ || event.kind == EventKind::model_call;
    end_step();
  }
  if (event.kind != EventKind::tool_result) return std::nullopt;
  const auto call =
      std::ranges::find(calls_ | std::views::reverse, hash_text(event.call_id), &Call::id);
  if (call == calls_.rend()) return std::nullopt;
  add_result(*call, event);
  return calls_.rend() - call - 1;
}

// Finds a hook's call among those from the log: by its id, or else as an unanswered call of this
// step with the same gist. If the log does not have it yet, it is added.
std::size_t LoopDetector::place_of(const Event& call) {
  const Hash gist = gist_of(call);
  for (std::size_t left = calls_.size(); left > 0 && !call.call_id.empty(); --left) {
    if (calls_[left - 1].id == hash_text(call.call_id)) return left - 1;
  }
  const auto open = std::ranges::find_if(calls_, [&](const Call& made) {
    return made.gist == gist && made.outcome == Outcome::unknown && made.step == step_;
  });
  if (open != calls_.end()) return static_cast<std::size_t>(open - calls_.begin());

  add(call);
  Call& added = calls_.back();
  // If the log has this command under another tool name, with more arguments than a hook is given,
  // use that signature so that the two compare equal.
  for (const Call& made : calls_) {
    if (made.gist == gist && made.tool != added.tool) added.signature = made.signature;
  }
  return calls_.size() - 1;
}

std::size_t LoopDetector::add(const hosts::HookPayload& payload) {
  const std::size_t place = place_of(payload.call);
  Call& call = calls_[place];
  if (payload.moment != hosts::Moment::after_tool || call.outcome != Outcome::unknown) return place;
  call.run.hides_status = call.run.hides_status || !payload.knows_outcome;
  add_result(call, payload.result);
  if (!payload.knows_text) call.result = 0;
  // If the host does not say whether it failed, assume that it ended like an earlier call with the
  // same arguments and output.
  for (std::size_t at = 0; at < place && !payload.knows_outcome; ++at) {
    if (calls_[at].signature == call.signature && calls_[at].result == call.result &&
        call.result != 0)
      call.outcome = calls_[at].outcome;
  }
  return place;
}

std::optional<Finding> LoopDetector::echo_at(std::size_t place, const Limits& limits) const {
  const Call& call = calls_[place];
  if (call.outcome == Outcome::passed || call.may_repeat) return std::nullopt;
  // A call whose result is not known is expected to fail like the one before it.
  const Hash result = call.result == 0 && place > 0 ? calls_[place - 1].result : call.result;
  const auto echoes = [&](std::size_t at) {
    const Call& other = calls_[at];
    return other.signature == call.signature && other.outcome == Outcome::failed &&
           other.result == result;
  };
  std::size_t count = call.outcome == Outcome::failed ? 1 : 0;
  for (std::size_t at = place; at > 0 && echoes(at - 1); --at) ++count;
  for (std::size_t at = place + 1; at < calls_.size() && echoes(at) && echoes(place); ++at) ++count;
  if (count < limits.echoes) return std::nullopt;
  return Finding{Loop::echo, call.step, static_cast<std::int64_t>(count), {call.tool}};
}

// How many times the `period` calls that end at `last` occur in a row, with the same results.
std::size_t LoopDetector::rounds_until(std::size_t last, std::size_t period) const {
  std::size_t length = 0;
  for (; length <= last; ++length) {
    const std::size_t at = last - length;
    const Call& call = calls_[at];
    if (call.may_repeat || call.result == 0) break;
    if (length > 0 && call.ended != 0 && calls_[at + 1].time - call.ended >= polling_gap_ms) break;
    if (length >= period && (call.signature != calls_[at + period].signature ||
                             call.result != calls_[at + period].result))
      break;
  }
  return length / period;
}

std::optional<Finding> LoopDetector::cycle_at(std::size_t place, const Limits& limits) const {
  const Call& call = calls_[place];
  for (std::size_t period = 1; period <= std::min(longest_cycle, place); ++period) {
    if (call.signature != calls_[place - period].signature) continue;
    const std::size_t last = call.result != 0 ? place : place - 1;
    const std::size_t rounds = rounds_until(last, period);
    if (rounds < (period == 1 ? limits.single_rounds : limits.rounds)) continue;
    // One call, over and over, is not a cycle of two.
    if (period > 1 && rounds_until(last, 1) >= period * rounds) continue;
    Finding finding{Loop::cycle, call.step, static_cast<std::int64_t>(rounds)};
    for (std::size_t at = last + 1 - period; at <= last; ++at)
      finding.tools.push_back(calls_[at].tool);
    return finding;
  }
  return std::nullopt;
}

std::optional<Finding> LoopDetector::loop_at(std::size_t place, const Limits& limits) const {
  // An agent may need more tries, so this is not said again at each of them.
  if (const Call& call = calls_[place];
      call.failed_runs > 0 && call.failed_runs % limits.failed_runs == 0)
    return Finding{Loop::stuck, call.step, call.failed_runs, {call.tool}};
  const std::optional<Finding> echo = echo_at(place, limits);
  return echo ? echo : cycle_at(place, limits);
}

std::optional<Finding> LoopDetector::stall(const Limits& limits) const {
  if (silent_steps_ >= limits.silent_steps) return Finding{Loop::stall, step_, silent_steps_};
  if (longest_silence_ >= limits.silent_characters) return Finding{Loop::stall, step_, 1};
  return std::nullopt;
}

std::optional<Finding> LoopDetector::newest(const Limits& limits) const {
  if (std::optional<Finding> silence = stall(limits)) return silence;
  const bool is_fresh = !calls_.empty() && calls_.back().step + 1 >= step_;
  return is_fresh ? loop_at(calls_.size() - 1, limits) : std::nullopt;
}

}  // namespace annals::guard
