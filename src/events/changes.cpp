#include "events/changes.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "events/arguments.hpp"

namespace annals {

namespace {

// Edit tools spell that flag in many ways, all with this word in them.
bool replaces_all(const Event& call) {
  return std::ranges::any_of(ArgumentView(call).children(), [](const ArgumentView& argument) {
    return argument.text() == "true" && contains(to_lower(argument.name()), "all");
  });
}

}  // namespace

std::vector<FileChange> changes_of(const Event& call) {
  std::vector<FileChange> changes;
  changes.reserve(call.edits.size());
  const bool is_everywhere = !call.edits.empty() && replaces_all(call);
  for (const FileEdit& edit : call.edits) {
    changes.push_back({.kind = edit.kind,
                       .path = edit.path,
                       .before = old_text(call, edit),
                       .after = new_text(call, edit),
                       .moved_to = edit.moved_to,
                       .is_everywhere = is_everywhere});
  }
  if (!changes.empty() || call.kind != EventKind::tool_call) return changes;
  for (const std::string& path : call.files_edited) changes.push_back({.path = path});
  return changes.empty() ? changes_of_command(call.command) : changes;
}

}  // namespace annals
