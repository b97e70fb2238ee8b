#include "insight/known_fix.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "history/placement.hpp"
#include "recall/fixes.hpp"

namespace annals::insight {
namespace {

constexpr std::size_t steps_told = 5;

std::string last_few(const char* verb, const std::vector<std::string>& items) {
  std::string lines;
  for (const std::string& item : std::span(items).last(std::min(items.size(), steps_told)))
    lines += fmt::format("\n- {} {}", verb, one_line(item, 160));
  return lines;
}

}  // namespace

std::string known_fix(const recall::ErrorLine& error, const Worktree& worktree,
                      const Stop& stop) try {
  if (!exists(worktree.store + "/history.db")) return {};
  history::Store store(worktree.store, *worktree.config, 100);
  const db::Transaction snapshot = store.db().snapshot();
  const history::Scope scope =
      history::scope_of(store, history::Placer(store).place(worktree.top).workspace);
  const std::vector<recall::Fix> fixes = recall::find_fixes(store, {scope, error, 1, true, stop});
  if (fixes.empty() || !fixes.front().has_steps()) return {};
  const recall::Fix& fix = fixes.front();
  return fmt::format("In session {}, `{}` failed with it, and passed after the agent:{}{}",
                     one_line(history::short_id(store, fix.session), 60),
                     one_line(fix.command, 160), last_few("edited", fix.files),
                     last_few("ran", fix.commands));
} catch (const Error& fault) {
  if (fault.code() == ErrorCode::busy) return {};
  throw;
}

}  // namespace annals::insight
