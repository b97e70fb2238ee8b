#include "insight/known_fix.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "history/placement.hpp"
#include "recall/fixes.hpp"

namespace annals::insight {
namespace {

constexpr std::size_t steps_told = 5;

bool only_looks(const std::string& command) {
  const auto starts_so = [&](const std::string& start) {
    return (command + " ").starts_with(start + " ");
  };
  return command.find_first_of(";&>") == std::string::npos &&
         std::ranges::any_of(
             std::array{"ls", "cat", "head", "tail", "grep", "rg", "find", "pwd", "wc", "which",
                        "sed -n", "git status", "git diff", "git log", "git show"},
             starts_so);
}

std::string last_few(const char* verb, const std::vector<std::string>& items) {
  std::string lines = items.size() > steps_told
                          ? fmt::format("\n- {} {} others", verb, items.size() - steps_told)
                          : "";
  for (const std::string& item : std::span(items).last(std::min(items.size(), steps_told)))
    lines += fmt::format("\n- {} {}", verb, one_line(item, 160));
  return lines;
}

}  // namespace

std::string known_fix(const history::ErrorLine& error, const Worktree& worktree,
                      const Stop& stop) try {
  if (!exists(history::Store::path_in(worktree.store))) return {};
  history::Store store(worktree.store, *worktree.config, 100);
  const db::Transaction snapshot = store.db().snapshot();
  const history::Scope scope =
      history::scope_of(store, history::Placer(store).place(worktree.top).workspace);
  const std::vector<recall::Fix> fixes = recall::find_fixes(store, {scope, error, 1, true, stop});
  if (fixes.empty()) return {};
  recall::Fix fix = fixes.front();
  std::erase_if(fix.commands, only_looks);
  if (!fix.has_steps()) return {};
  return fmt::format("In session {}, `{}` failed with it, and passed after the agent:{}{}",
                     one_line(history::short_id(store, fix.session), 60),
                     one_line(fix.command, 160), last_few("edited", fix.files),
                     last_few("ran", fix.commands));
} catch (const Error& fault) {
  if (fault.code() == ErrorCode::busy) return {};
  throw;
}

}  // namespace annals::insight
