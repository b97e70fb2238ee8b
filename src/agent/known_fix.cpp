#include "agent/known_fix.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <span>

#include "agent/hook_history.hpp"
#include "answers/command_line.hpp"
#include "answers/fixes.hpp"
#include "base/text.hpp"

namespace annals::agent {
namespace {

constexpr std::size_t steps_told = 5;

std::string first_few(const char* verb, const std::vector<std::string>& items) {
  std::string lines;
  for (const std::string& item : std::span(items).first(std::min(items.size(), steps_told)))
    lines += fmt::format("\n- {} {}", verb, one_line(item, 160));
  if (items.size() > steps_told)
    lines += fmt::format("\n- {} {} others", verb, items.size() - steps_told);
  return lines;
}

Hash key_of_error(const history::ErrorLine& error) { return hash_text(error.identity()); }

std::string which_error(const history::ErrorLine& matched,
                        const std::vector<history::ErrorLine>& errors) {
  if (errors.size() == 1) return "this error";
  const auto found = std::ranges::find(errors, matched.identity(), &history::ErrorLine::identity);
  return fmt::format("error {} of the {} different ones in this output", found - errors.begin() + 1,
                     errors.size());
}

std::string how_it_was_fixed(history::Store& store, const answers::Fix& fix) {
  return fmt::format("In session {} at #{}, `{}` failed with it, and passed after the agent:{}{}",
                     one_line(history::short_id(store, fix.failure.session), 60), fix.failure.seq,
                     one_line(fix.failure.command, 160), first_few("edited", fix.files),
                     first_few("ran", fix.commands));
}

}  // namespace

bool reports_failure(const Event& call, const Event& result) {
  if (call.command.empty()) return false;
  const answers::CommandLine command(call.command);
  return (result.failed || !command.checks.empty()) && command.failed_in(result);
}

std::optional<KnownFix> known_fix(std::string_view output, const std::vector<Hash>& told,
                                  const verify::Worktree& worktree, const Stop& stop) {
  const std::vector<history::ErrorLine> errors = history::errors_in(output);
  answers::FixRequest request{.limit = 1, .is_strict = true, .stop = stop};
  for (const history::ErrorLine& error : errors) {
    if (std::ranges::count(told, key_of_error(error)) > 0) return std::nullopt;
    if (error.is_specific()) request.errors.push_back(error);
  }
  if (request.errors.empty()) return std::nullopt;

  std::optional<KnownFix> known;
  read_history(worktree, [&](history::Store& store, const history::Scope& scope) {
    request.scope = scope;
    const answers::FixReport report = answers::find_fixes(store, request);
    if (!report.matched || report.fixes.empty() || !report.fixes[0].has_steps()) return;
    known = KnownFix{.error = key_of_error(*report.matched),
                     .which = which_error(*report.matched, errors),
                     .how = how_it_was_fixed(store, report.fixes[0])};
  });
  return known;
}

}  // namespace annals::agent
