#include "guard/check_failures.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "guard/fingerprint.hpp"
#include "guard/steady_text.hpp"

namespace annals::guard {
namespace {

constexpr std::size_t failures_kept = 32;
constexpr std::size_t failures_told_apart = 16;  // In one run.
constexpr std::size_t judged_bytes = std::size_t{256} << 10;

std::string hashed_pieces(std::string_view text, char separator) {
  if (text.empty() || text == "*") return std::string(text);
  std::vector<std::string> pieces;
  for (const std::string_view piece : split(text, separator))
    pieces.push_back(fmt::format("{:04x}", static_cast<std::uint16_t>(hash_text(piece))));
  return join(pieces, {&separator, 1});
}

HashedCheck hashed(Check check) {
  check.suite = hashed_pieces(check.suite, ',');
  check.folder = hashed_pieces(check.folder, '/');
  for (std::string& target : check.targets) target = hashed_pieces(target, '/');
  for (std::string& name : check.names) name = hashed_pieces(name, '|');
  check.rewrites = false;
  return {std::move(check)};
}

// Which of a line's checks failed is not known, so to repeat any of them is enough.
bool repeats_any(const std::vector<HashedCheck>& later, const std::vector<HashedCheck>& earlier) {
  return std::ranges::any_of(earlier, [&](const HashedCheck& old) {
    return std::ranges::any_of(
        later, [&](const HashedCheck& one) { return covers(one.check, old.check); });
  });
}

bool only_summarises(std::string_view output) {
  return std::ranges::all_of(split(output, '\n'), [](std::string_view line) {
    return trim(line).empty() || is_summary(line) || is_progress(line);
  });
}

}  // namespace

CheckRun check_run_of(std::string_view command) {
  CheckRun run;
  for (Check& check : checks_in(command)) run.checks.push_back(hashed(std::move(check)));
  if (run.checks.empty()) return run;
  run.hides_status = command.find_first_of("|;\n") != std::string_view::npos;
  run.is_filtered =
      std::ranges::any_of(shell::invocations(command), [](const shell::Invocation& one) {
        return one.reads_pipe && !is_one_of(one.program, {"tail", "tee", "cat"});
      });
  return run;
}

std::vector<CheckFailures::Failure> CheckFailures::failures_in(std::string_view output) {
  std::vector<Failure> shown;
  Hash sum = 0;
  for (const Diagnostic& diagnostic : diagnostics_in(output)) {
    const std::string line = diagnostic.path + " " + without_incidental_times(diagnostic.text) +
                             " " + without_incidental_times(diagnostic.detail);
    Hash id = hash_text(without_places(line));
    // To mend one of several errors that read the same is progress too.
    while (std::ranges::count(shown, id, &Failure::id) > 0) ++id;
    shown.push_back({.id = id, .kind = diagnostic.kind});
    sum += id;
  }
  if (shown.size() > failures_told_apart) return {{.id = sum, .kind = shown.front().kind}};
  if (shown.empty() && !only_summarises(output)) return {{.id = digest_of_result(output)}};
  return shown;
}

void CheckFailures::judge(std::string_view output, bool has_failed, bool is_filtered) {
  const Hash key = hash_text(output, (has_failed ? 1 : 0) + (is_filtered ? 2 : 0));
  if (judgement_.key == key) return;
  judgement_ = {.key = key};
  if (has_failed || shows_failure(output)) {
    judgement_.verdict = Verdict::failed;
    judgement_.shown = failures_in(output);
  } else if (!is_filtered || shows_success(output)) {
    judgement_.verdict = Verdict::passed;
  }
}

std::int64_t CheckFailures::add(const CheckRun& run, const Event& result) {
  if (run.checks.empty()) return 0;
  if (result.failed || run.hides_status) {
    std::string_view output = trim(result.text);
    output.remove_prefix(output.size() - std::min(output.size(), judged_bytes));
    judge(output, result.failed, run.is_filtered);
    if (judgement_.verdict == Verdict::failed) return count(run, judgement_.shown);
    if (judgement_.verdict == Verdict::unknown) return 0;
  }
  std::erase_if(failures_, [&](const Failure& old) { return repeats_any(run.checks, old.checks); });
  return 0;
}

std::int64_t CheckFailures::count(const CheckRun& run, const std::vector<Failure>& shown) {
  // Only errors of its own kind show that one has gone: a build that breaks hides the tests'.
  const auto is_mended = [&](const Failure& old) {
    return std::ranges::count(shown, old.kind, &Failure::kind) > 0 &&
           std::ranges::count(shown, old.id, &Failure::id) == 0 &&
           repeats_any(run.checks, old.checks);
  };
  const bool has_advanced = std::erase_if(failures_, is_mended) > 0;
  std::int64_t most_runs = 0;
  for (Failure failure : shown) {
    const auto old = std::ranges::find(failures_, failure.id, &Failure::id);
    const bool goes_on = old != failures_.end() && !has_advanced;
    const bool was_edited = !goes_on || old->edits_before != edits_;
    failure.runs = (goes_on ? old->runs : 0) + (was_edited ? 1 : 0);
    failure.edits_before = edits_;
    failure.checks = run.checks;
    if (was_edited) most_runs = std::max(most_runs, failure.runs);
    if (old != failures_.end()) failures_.erase(old);
    if (failures_.size() == failures_kept) failures_.erase(failures_.begin());
    failures_.push_back(std::move(failure));
  }
  return most_runs;
}

}  // namespace annals::guard
