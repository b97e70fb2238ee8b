#include "hosts/settings/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "base/os/files.hpp"
#include "base/text.hpp"

namespace annals::hosts {
namespace {

constexpr std::int64_t max_settings_bytes = std::int64_t{64} << 20;

std::size_t start_of_line(std::string_view text, std::size_t line) {
  std::size_t at = 0;
  for (; line > 0 && at < text.size(); --line)
    at = std::min(text.find('\n', at), text.size() - 1) + 1;
  return at;
}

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

SettingsEdit begin_edit(const std::string& path) {
  if (!exists(path)) return {path};
  const std::string text = read_file(path, max_settings_bytes);
  return {path, text, text};
}

Error unusable(const std::string& path, std::string_view reason) {
  return {ErrorCode::bad_input, fmt::format("{} cannot be edited: {}", path, reason),
          "nothing was changed; mend the file, or add Annals by hand as docs/agents.md shows"};
}

std::string backup_path(const std::string& path) { return path + ".annals-backup"; }

void describe_lines(SettingsEdit& edit, std::string_view before, std::string_view after) {
  std::vector<std::string_view> removed = split(before, '\n');
  std::vector<std::string_view> added = split(after, '\n');
  const auto [old_start, new_start] = std::ranges::mismatch(removed, added);
  removed.erase(removed.begin(), old_start);
  added.erase(added.begin(), new_start);
  for (; !removed.empty() && !added.empty() && removed.back() == added.back(); added.pop_back())
    removed.pop_back();
  for (const auto& [sign, lines] : {std::pair('-', &removed), {'+', &added}}) {
    for (const std::string_view line : *lines) {
      if (!trim(line).empty())
        edit.changes.push_back(fmt::format("{} {}", sign, line.substr(0, line.find('\r'))));
    }
  }
}

std::string with_line_ends_of(std::string_view like, std::string_view text) {
  if (!contains(like, "\r\n")) return std::string(text);
  const std::vector<std::string_view> lines = split(text, '\n');
  return join({lines.begin(), lines.end()}, "\r\n");
}

void append_block(std::string& text, std::string_view block) {
  const char* gap = text.ends_with('\n') ? "\n" : "\n\n";
  text += with_line_ends_of(text, (text.empty() ? "" : gap) + std::string(block));
}

void cut_lines(std::string& text, std::size_t first, std::size_t end) {
  const std::size_t stop = start_of_line(text, end);
  std::size_t start = start_of_line(text, first);
  if (first > 0 && trim(split(text, '\n').at(first - 1)).empty())
    start = start_of_line(text, first - 1);
  start = std::max(start, text.size() - without_bom(text).size());
  text.erase(start, stop - start);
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
