#include "events/changes.hpp"

#include "events/arguments.hpp"

namespace annals {

std::vector<FileChange> changes_of(const Event& call) {
  std::vector<FileChange> changes;
  for (const FileEdit& edit : call.edits) {
    changes.push_back({.kind = edit.kind,
                       .path = edit.path,
                       .before = old_text(call, edit),
                       .after = new_text(call, edit),
                       .moved_to = edit.moved_to});
  }
  if (!changes.empty() || call.kind != EventKind::tool_call) return changes;
  for (const std::string& path : call.files_edited) changes.push_back({.path = path});
  return changes.empty() ? changes_of_command(call.command) : changes;
}

}  // namespace annals
