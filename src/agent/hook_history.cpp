#include "agent/hook_history.hpp"

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "history/import/placement.hpp"

namespace annals::agent {

void read_history(const verify::Worktree& worktree,
                  const std::function<void(history::Store&, const history::Scope&)>& read) try {
  constexpr std::int64_t patience_ms = 100;
  if (!exists(history::Store::path_in(worktree.store))) return;
  history::Store store(worktree.store, *worktree.config, patience_ms);
  const db::Transaction snapshot = store.db().snapshot();
  const history::Placement here = history::WorkspaceResolver(store).place(worktree.top);
  read(store, history::scope_of(store, here.workspace));
} catch (const Error& fault) {
  if (fault.code() != ErrorCode::busy && fault.code() != ErrorCode::damaged) throw;
}

}  // namespace annals::agent
