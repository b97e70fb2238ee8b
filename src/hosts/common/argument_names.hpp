// How tools spell the arguments that name a file and its texts. The first that a call has counts.
#pragma once

#include <array>
#include <span>
#include <string_view>

namespace annals::hosts {

using Names = std::span<const std::string_view>;

inline constexpr auto path_names = std::to_array<std::string_view>(
    {"file_path", "filePath", "notebook_path", "absolute_path", "target_file", "path"});
inline constexpr auto old_text_names =
    std::to_array<std::string_view>({"old_string", "oldString", "old_str", "oldText", "old_text"});
inline constexpr auto new_text_names = std::to_array<std::string_view>(
    {"new_string", "newString", "new_str", "newText", "new_text", "new_source", "insert_text"});
inline constexpr auto content_names =
    std::to_array<std::string_view>({"content", "contents", "file_text", "new_text"});

}  // namespace annals::hosts
