// Edits to settings files that keep everything else in them.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "hosts/settings/plan.hpp"

namespace annals::hosts {

using Json = nlohmann::ordered_json;

// With `before` and `after` as the file is now.
[[nodiscard]] SettingsEdit begin_edit(const std::string& path);
[[nodiscard]] Error unusable(const std::string& path, std::string_view reason);
[[nodiscard]] std::string backup_path(const std::string& path);
// Of one run of lines that was added, removed or replaced.
void describe_lines(SettingsEdit& edit, std::string_view before, std::string_view after);
// The byte order mark that `text` starts with, if any.
[[nodiscard]] std::string bom_of(std::string_view text);
// With the line ends that `like` has.
[[nodiscard]] std::string with_line_ends_of(std::string_view like, std::string_view text);
// After a blank line. cut_lines() undoes it.
void append_block(std::string& text, std::string_view block);
// From 0, and without the last.
void cut_lines(std::string& text, std::size_t first, std::size_t end);

[[nodiscard]] Json read_json(const std::string& path);
// Keeps comments, the order of keys, the indent, the line ends and a byte order mark.
[[nodiscard]] SettingsEdit edit_json(const std::string& path,
                                     const std::function<void(Json&)>& change);

struct McpServer {
  std::string program;
  std::vector<std::string> arguments;
  Json variables = Json::object();  // For hosts that clear its environment.
};

}  // namespace annals::hosts
