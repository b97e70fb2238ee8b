#include "hosts/settings/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "base/os/files.hpp"
#include "hosts/settings/files.hpp"

namespace annals::hosts {
namespace {

void stage(std::deque<AtomicFile>& drafts, const std::string& path, std::string_view content) {
  make_private_folder(std::string(parent_folder(path)));
  AtomicFile& draft = drafts.emplace_back(path);
  draft.write(content);
  draft.prepare();
}

}  // namespace

std::string SettingsEdit::description() const {
  std::string text = fmt::format("  {}{}\n", path, before ? "" : " (new)");
  for (const std::string& change : changes) text += "    " + change + "\n";
  return text;
}

void carry_out(std::vector<HostPlan>& plans) {
  for (const HostPlan& plan : plans) {
    for (const SettingsEdit& edit : plan.edits) {
      if (begin_edit(edit.path).before == edit.before) continue;
      throw Error(ErrorCode::conflict, edit.path + " has changed meanwhile; nothing was written",
                  "try again");
    }
  }
  // No file changes until all are on the disk.
  std::deque<AtomicFile> drafts;
  std::vector<std::string> removed;
  for (HostPlan& plan : plans) {
    for (SettingsEdit& edit : plan.edits) {
      if (edit.before) stage(drafts, edit.backup = backup_path(edit.path), *edit.before);
      if (edit.after) stage(drafts, edit.path, *edit.after);
      if (!edit.after) removed.push_back(edit.path);
    }
  }
  for (AtomicFile& draft : drafts) draft.commit();
  std::ranges::for_each(removed, remove_tree);
}

}  // namespace annals::hosts
