// Edits to settings files that keep everything else in them. Private to src/setup.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "setup/setup.hpp"

namespace annals::setup {

using Json = nlohmann::ordered_json;

// With `before` and `after` as the file is now.
[[nodiscard]] Edit begin_edit(const std::string& path);
[[nodiscard]] Error unusable(const std::string& path, std::string_view reason);
[[nodiscard]] std::string backup_path(const std::string& path);
// Of one run of lines that was added, removed or replaced.
void describe_lines(Edit& edit, std::string_view before, std::string_view after);
// With the line ends that `like` has.
[[nodiscard]] std::string with_line_ends_of(std::string_view like, std::string_view text);
// After a blank line. cut_lines() undoes it.
void append_block(std::string& text, std::string_view block);
// From 0, and without the last.
void cut_lines(std::string& text, std::size_t first, std::size_t end);

[[nodiscard]] Json read_json(const std::string& path);
// Keeps the order of keys, the indent, the line ends and a byte order mark.
[[nodiscard]] Edit edit_json(const std::string& path, const std::function<void(Json&)>& change);

struct Server {
  std::string program;
  std::vector<std::string> arguments;
  Json variables = Json::object();  // For hosts that clear its environment.
};

[[nodiscard]] Edit edit_codex_config(const std::string& path, const Server& server,
                                     const SetupRequest& request, bool& is_store_writable);
[[nodiscard]] Edit edit_dsh_patch(const std::string& path, const Server& server,
                                  const std::string& hooks_file, const SetupRequest& request);

}  // namespace annals::setup
