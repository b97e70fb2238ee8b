#include "agent/known_fix.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <span>

#include "answers/command_line.hpp"
#include "answers/fixes.hpp"
#include "base/text.hpp"
#include "history/import/placement.hpp"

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

}  // namespace

bool reports_failure(const Event& call, const Event& result) {
  if (call.command.empty()) return false;
  const answers::CommandLine command(call.command);
  return (result.failed || !command.checks.empty()) && command.failed_in(result);
}

std::optional<KnownFix> known_fix(std::string_view output, const std::vector<Hash>& told,
                                  const verify::Worktree& worktree, const Stop& stop) try {
  const std::vector<history::ErrorLine> errors = history::errors_in(output);
  answers::FixRequest request{.limit = 1, .is_strict = true, .stop = stop};
  for (const history::ErrorLine& error : errors) {
    if (std::ranges::count(told, key_of_error(error)) > 0) return std::nullopt;
    if (error.is_specific()) request.errors.push_back(error);
  }
  if (request.errors.empty() || !exists(history::Store::path_in(worktree.store)))
    return std::nullopt;

  history::Store store(worktree.store, *worktree.config, 100);
  const db::Transaction snapshot = store.db().snapshot();
  request.scope =
      history::scope_of(store, history::WorkspaceResolver(store).place(worktree.top).workspace);
  const answers::FixReport report = answers::find_fixes(store, request);
  if (!report.matched || report.fixes.empty() || !report.fixes[0].has_steps()) return std::nullopt;

  const answers::Fix& fix = report.fixes[0];
  const auto matched =
      std::ranges::find(errors, report.matched->identity(), &history::ErrorLine::identity);
  return KnownFix{
      .error = key_of_error(*report.matched),
      .which = errors.size() == 1 ? "this error"
                                  : fmt::format("error {} of the {} different ones in this output",
                                                matched - errors.begin() + 1, errors.size()),
      .how =
          fmt::format("In session {} at #{}, `{}` failed with it, and passed after the agent:{}{}",
                      one_line(history::short_id(store, fix.failure.session), 60), fix.failure.seq,
                      one_line(fix.failure.command, 160), first_few("edited", fix.files),
                      first_few("ran", fix.commands))};
} catch (const Error& fault) {
  // A hook goes without the fix rather than fail.
  if (fault.code() == ErrorCode::busy || fault.code() == ErrorCode::damaged) return std::nullopt;
  throw;
}

}  // namespace annals::agent
