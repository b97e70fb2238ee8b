#include "agent/known_fix.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "answers/fixes.hpp"
#include "base/text.hpp"
#include "history/import/placement.hpp"
#include "shell/invocation.hpp"

namespace annals::agent {
namespace {

constexpr std::size_t steps_told = 5;

// Whether the command only reads, and so cannot have been part of a fix.
bool only_looks(const shell::Command& command) {
  const std::span words = shell::unwrap(command).words;
  const auto writes = [](const shell::Redirection& one) {
    return contains(one.op, ">") && one.op != ">&" && one.target.text != "/dev/null";
  };
  if (words.empty() || std::ranges::any_of(command.redirections, writes)) return false;
  const std::string_view program = file_name(words[0].text);
  const std::string_view first = words.size() > 1 ? std::string_view(words[1].text) : "";
  if (program == "git") return is_one_of(first, {"status", "diff", "log", "show"});
  const auto acts = [](const shell::Word& word) {
    return is_one_of(word.text, {"-delete", "-exec"});
  };
  if (program == "find") return std::ranges::none_of(words, acts);
  return (program == "sed" && first == "-n") ||
         is_one_of(program, {"ls", "cat", "head", "tail", "grep", "rg", "pwd", "wc", "which", "cd",
                             "echo", "sort"});
}

bool changes_nothing(const std::string& line) {
  return std::ranges::all_of(shell::parse(line).commands, only_looks);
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

std::string known_fix(const history::ErrorLine& error, const verify::Worktree& worktree,
                      const Stop& stop) try {
  if (!exists(history::Store::path_in(worktree.store))) return {};
  history::Store store(worktree.store, *worktree.config, 100);
  const db::Transaction snapshot = store.db().snapshot();
  const history::Scope scope =
      history::scope_of(store, history::WorkspaceResolver(store).place(worktree.top).workspace);
  const std::vector<answers::Fix> fixes = answers::find_fixes(store, {scope, error, 1, true, stop});
  if (fixes.empty()) return {};
  answers::Fix fix = fixes.front();
  std::erase_if(fix.commands, changes_nothing);
  if (!fix.has_steps()) return {};
  return fmt::format("In session {}, `{}` failed with it, and passed after the agent:{}{}",
                     one_line(history::short_id(store, fix.session), 60),
                     one_line(fix.command, 160), last_few("edited", fix.files),
                     last_few("ran", fix.commands));
} catch (const Error& fault) {
  // A hook goes without the fix rather than fail.
  if (fault.code() == ErrorCode::busy || fault.code() == ErrorCode::damaged) return {};
  throw;
}

}  // namespace annals::agent
