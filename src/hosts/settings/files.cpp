#include "hosts/settings/files.hpp"

#include <fmt/core.h>

#include <algorithm>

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

}  // namespace

SettingsEdit begin_edit(const std::string& path) {
  if (!exists(path)) return {.path = path};
  const std::string text = read_file(path, max_settings_bytes);
  return {.path = path, .before = text, .after = text};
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

std::string bom_of(std::string_view text) {
  return std::string(text.substr(0, text.size() - without_bom(text).size()));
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
  start = std::max(start, bom_of(text).size());
  text.erase(start, stop - start);
}

}  // namespace annals::hosts
