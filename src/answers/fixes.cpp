#include "answers/fixes.hpp"

#include <algorithm>
#include <span>

#include "answers/fix_trail.hpp"
#include "base/text.hpp"
#include "history/index/failure_terms.hpp"

namespace annals::answers {
namespace {

constexpr std::int64_t max_entries_back_to_a_call = 300;
constexpr std::size_t max_errors_looked_up = 8;

// The command of the call that this result answers; empty if it is not found.
std::string command_of(history::Transcript& transcript, std::int64_t result) {
  const std::string id = transcript.at(result).event.call_id;
  for (std::int64_t at = result - 1;
       at >= std::max<std::int64_t>(0, result - max_entries_back_to_a_call); --at) {
    if (transcript.kind_at(at) == EventKind::tool_call && transcript.at(at).event.call_id == id)
      return transcript.at(at).event.command;
  }
  return {};
}

// Nothing if the output holds the error's words, but failed for another reason.
std::optional<Clues> clues_in(std::string_view output, const history::ErrorLine& error,
                              bool is_strict) {
  const std::vector<Diagnostic> diagnostics = diagnostics_in(output);
  std::optional<Clues> clues;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (!error.is_in(diagnostic.text + "\n" + diagnostic.detail)) continue;
    history::ErrorLine line = history::error_line_of(diagnostic);
    if (is_strict && line.identity() != error.identity()) continue;
    if (!clues) clues = Clues{.error = std::move(line)};
    if (!diagnostic.path.empty()) clues->paths.push_back(diagnostic.path);
  }
  if (clues) return clues;
  if (is_strict && history::main_error_in(output).identity() != error.identity())
    return std::nullopt;
  // Tests that pass log errors too.
  const bool is_only_logged = !diagnostics.empty() && !diagnostics_in(error.text).empty() &&
                              error.kind == Diagnostic::Kind::message && is_noisy(output);
  return is_only_logged ? std::nullopt : std::optional(Clues{.error = error});
}

std::string near_match_of(const history::ErrorLine& stored, const history::ErrorLine& asked) {
  if (asked.detail.empty() && !stored.detail.empty()) return stored.text + ": " + stored.detail;
  return stored.objects == asked.objects ? "" : stored.text;
}

void add_session(history::Store& store, const history::Findings& failures,
                 const FixRequest& request, const history::ErrorLine& error, FixReport& report) {
  const history::Session session = history::load_session(store, failures.session);
  if (request.is_strict && history::is_from_elsewhere(store, session)) return;
  history::Transcript transcript(store, session.id);
  std::optional<Sighting> last_seen;
  std::int64_t fixed_at = 0;  // The same error before this place belongs to that fix.
  for (const std::int64_t position : failures.positions) {
    if (request.stop.requested()) break;
    if (position < fixed_at) continue;
    const Event result = transcript.at(position).event;
    if (!error.is_in(result.text)) continue;
    const CommandLine command(command_of(transcript, position));
    const bool has_failed = command.failed_in(result);
    if (!has_failed && !result.failed) continue;
    const std::optional<Clues> clues = clues_in(result.text, error, request.is_strict);
    if (!clues) continue;
    last_seen = {.session = session,
                 .seq = transcript.seq_at(position),
                 .time = result.time,
                 .command = command.text.empty() ? result.tool : command.text,
                 .near_match = near_match_of(clues->error, error)};
    if (!has_failed) continue;
    std::optional<Trail> trail = follow_failure(transcript, {.sighting = *last_seen,
                                                             .position = position,
                                                             .command = command,
                                                             .output = result.text,
                                                             .clues = *clues});
    if (!trail) continue;
    fixed_at = trail->end;
    report.fixes.push_back(std::move(trail->fix));
  }
  if (last_seen) report.seen.push_back(std::move(*last_seen));
}

FixReport report_on(history::Store& store, const FixRequest& request,
                    const history::ErrorLine& error) {
  FixReport report{.matched = error};
  for (const history::Findings& failures :
       history::find_entries(store, request.scope, history::terms_for_failures(error))) {
    const auto found = std::ranges::count_if(report.fixes, &Fix::has_steps);
    if (static_cast<std::size_t>(found) >= request.limit || request.stop.requested()) break;
    add_session(store, failures, request, error, report);
  }
  std::ranges::stable_sort(report.fixes, std::greater(), [](const Fix& fix) {
    return std::pair(fix.has_steps(), fix.failure.time);
  });
  std::ranges::stable_sort(report.seen, std::greater(), &Sighting::time);
  report.fixes.resize(std::min(report.fixes.size(), request.limit));
  report.seen.resize(report.fixes.empty() ? std::min(report.seen.size(), request.limit) : 0);
  return report;
}

// 3: a fix. 2: a pass on a plain retry. 1: a sighting.
int worth_of(const FixReport& report) {
  if (report.fixes.empty()) return report.seen.empty() ? 0 : 1;
  return report.fixes.front().has_steps() ? 3 : 2;
}

}  // namespace

FixReport find_fixes(history::Store& store, const FixRequest& request) {
  FixReport best;
  for (const history::ErrorLine& error :
       std::span(request.errors).first(std::min(request.errors.size(), max_errors_looked_up))) {
    FixReport report = report_on(store, request, error);
    if (!best.matched || worth_of(report) > worth_of(best)) best = std::move(report);
    if (!best.fixes.empty() && best.fixes.front().has_steps()) break;
  }
  return best;
}

}  // namespace annals::answers
