#include "profile/habits.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "history/index/error_text.hpp"
#include "hosts/common/content.hpp"

namespace annals::profile {
namespace {

constexpr std::size_t habits_listed = 5;
constexpr std::int64_t commands_of_a_kind = 3;
constexpr std::int64_t rarest_variant = 10;  // One pass to so many of the usual command.
constexpr std::size_t command_characters = 70;
constexpr std::size_t error_characters = 160;
// Reading a file twice is ordinary work.
constexpr std::int64_t least_reads = 4;

// Returns whether `other` is now the one kept.
bool keep_latest(Evidence& kept, const Evidence& other) {
  const bool is_later = kept.session == 0 || other.time >= kept.time;
  if (is_later) kept = other;
  return is_later;
}

// Costs are all zero where no model has a price, so the size decides then.
auto weight_of(const Habit& habit) { return std::tuple(habit.usd, habit.bytes, habit.times); }

// Among errors and commands, what many sessions share says most about the project.
auto spread_of(const Habit& habit) {
  return std::tuple(habit.sessions.size(), habit.passes, habit.times, habit.usd);
}

template <class Tally, class Test, class Rank>
std::vector<Habit> ranked_habits(const Tally& tally, Test matters, Rank rank) {
  std::vector<Habit> habits;
  for (const auto& [key, habit] : tally) {
    if (matters(habit)) habits.push_back(habit);
  }
  std::ranges::stable_sort(habits, std::greater(), rank);
  return habits;
}

std::vector<Habit> first_habits(std::vector<Habit> habits) {
  habits.resize(std::min(habits.size(), habits_listed));
  return habits;
}

// Whether a command adds little to a more usual one: it is rare beside it, or checks a part of it.
bool is_variant_of(const Habit& command, const Habit& usual) {
  const Check& own = command.check;
  if (own.kind != usual.check.kind || command.workspace != usual.workspace) return false;
  if (own.folder != usual.check.folder) return false;
  return command.passes * rarest_variant < usual.passes ||
         (own.suite == usual.check.suite && own.rewrites == usual.check.rewrites &&
          covers(usual.check, own));
}

// A few of each kind, so that many ways to test do not crowd out the one way to build.
std::vector<Habit> usual_commands(std::vector<Habit> commands) {
  const auto kind_of = [](const Habit& command) { return command.check.kind; };
  std::vector<Habit> kept;
  for (Habit& command : commands) {
    const bool is_variant = std::ranges::any_of(
        kept, [&](const Habit& usual) { return is_variant_of(command, usual); });
    if (!is_variant && std::ranges::count(kept, kind_of(command), kind_of) < commands_of_a_kind)
      kept.push_back(std::move(command));
  }
  std::ranges::stable_sort(kept, {}, kind_of);
  return kept;
}

// Git reports it as a failure, but it is no mistake, and nothing would prevent it.
bool is_merge_conflict(std::string_view output) {
  return output.starts_with("CONFLICT (") || contains(output, "\nCONFLICT (");
}

// The same error turns up in many files, so naming one of them would mislead.
std::string_view without_place(const history::ErrorLine& error) {
  const std::string_view text = error.text;
  const std::size_t end = text.find(": ");
  const bool has_place =
      !error.path.empty() && text.starts_with(error.path) && end != std::string_view::npos;
  return has_place ? text.substr(end + 2) : text;
}

}  // namespace

Evidence HabitCounter::Sighting::evidence() const {
  return {.session = session->id, .seq = call.result_seq, .time = call.result->time};
}

Habit& HabitCounter::Sighting::count_in(Tally& tally, const std::string& identity) const {
  Habit& habit = tally[{session->workspace_path, identity}];
  if (habit.times++ == 0) {
    habit.subject = identity;
    habit.workspace = session->workspace_path;
  }
  habit.sessions.insert(owner);
  return habit;
}

void HabitCounter::add_error(const Sighting& seen) {
  if (is_merge_conflict(seen.call.result->text)) return;
  // Only the first, or one failure would fill the list.
  const std::vector<history::ErrorLine> errors = history::errors_in(seen.call.result->text);
  if (errors.empty() || !errors.front().is_specific()) return;
  // Amid passing tests, a loose message is most likely one that a test logged on purpose.
  if (errors.front().kind == Diagnostic::Kind::message && is_noisy(seen.call.result->text)) return;
  Habit& habit = seen.count_in(errors_, errors.front().identity());
  habit.usd += seen.making_usd;
  habit.ms += working_ms(seen.call).value_or(0);
  if (!keep_latest(habit.evidence, seen.evidence())) return;
  habit.subject = one_line(without_place(errors.front()), error_characters);
  habit.command = one_line(seen.call.request->command, command_characters);
}

void HabitCounter::add_result(const Sighting& seen) {
  const Event& request = *seen.call.request;
  const std::int64_t bytes = std::ssize(seen.call.result->text);
  const bool is_file = request.files_read.size() == 1 && !seen.call.result->failed &&
                       (request.tool_kind == ToolKind::read || !request.command.empty());
  const std::string path = is_file ? path_from(seen.session->root, request.files_read.front()) : "";
  const auto add_to = [&](Tally& tally) -> Habit& {
    Habit& habit = seen.count_in(tally, is_file ? path : label_of(request));
    habit.is_file = is_file;
    habit.usd += seen.resending_usd;
    habit.bytes += bytes;
    return habit;
  };
  if (is_file) {
    Habit& habit = add_to(reads_);
    habit.largest_bytes = std::max(habit.largest_bytes, bytes);
    keep_latest(habit.evidence, seen.evidence());
  }
  if (bytes < large_result_bytes) return;
  if (Habit& habit = add_to(large_results_); bytes > habit.largest_bytes) {
    habit.largest_bytes = bytes;
    habit.evidence = seen.evidence();
  }
}

void HabitCounter::add_commands(const Sighting& seen, const std::vector<CheckCommand>& checks) {
  const annals::Verdict verdict = verdict_of(seen.call.request->command, *seen.call.result);
  // Of several checks in one line, the log does not tell which failed, or how long each took.
  const bool is_alone = checks.size() == 1;
  if (verdict == annals::Verdict::unknown || (verdict == annals::Verdict::failed && !is_alone))
    return;
  const std::optional<std::int64_t> ms = working_ms(seen.call);
  for (const CheckCommand& check : checks) {
    if (check.text.empty()) continue;
    Habit& habit = seen.count_in(commands_, check.text);
    habit.check = check.check;
    if (is_alone) habit.ms += ms.value_or(0);
    if (verdict != annals::Verdict::passed) continue;
    ++habit.passes;
    if (is_alone && ms) habit.passing_ms.push_back(static_cast<double>(*ms));
    keep_latest(habit.evidence, seen.evidence());
  }
}

void HabitCounter::add(const history::Session& session, history::SessionId owner, const Run& run,
                       const CallCosts& costs) {
  for (const Call& call : calls_of(run)) {
    if (hosts::was_declined(*call.result)) continue;
    const Sighting seen{.session = &session,
                        .owner = owner,
                        .call = call,
                        .making_usd = costs.of_making(call),
                        .resending_usd = costs.of_resending(call)};
    add_result(seen);
    if (call.request->command.empty()) continue;
    const std::vector<CheckCommand> checks = check_commands_in(call.request->command, session.root);
    if (!checks.empty()) add_commands(seen, checks);
    if (call.result->failed || (!checks.empty() && shows_failure(call.result->text)))
      add_error(seen);
  }
}

Habits HabitCounter::habits() const {
  const auto comes_back = [](const Habit& error) { return error.sessions.size() > 1; };
  const auto is_reread = [](const Habit& file) { return file.times >= least_reads; };
  const auto works = [](const Habit& command) { return command.passes > 1; };
  Habits habits{.errors = first_habits(ranked_habits(errors_, comes_back, spread_of)),
                .reads = first_habits(ranked_habits(reads_, is_reread, weight_of)),
                .commands = usual_commands(ranked_habits(commands_, works, spread_of))};
  // A file is named once.
  const auto is_new = [&](const Habit& result) {
    return std::ranges::none_of(habits.reads, [&](const Habit& file) {
      return file.subject == result.subject && file.workspace == result.workspace;
    });
  };
  habits.large_results = first_habits(ranked_habits(large_results_, is_new, weight_of));
  return habits;
}

}  // namespace annals::profile
