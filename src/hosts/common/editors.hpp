// Where VS Code and the editors that are built on it keep a user's data.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/os/environment.hpp"

namespace annals::hosts {

// The folder that holds a folder for each desktop editor.
#ifdef __APPLE__
inline constexpr std::string_view editors_variable = "VSCODE_APPDATA";
inline constexpr std::string_view editors_under_home = "Library/Application Support";
#else
inline constexpr std::string_view editors_variable = "XDG_CONFIG_HOME";
inline constexpr std::string_view editors_under_home = ".config";
#endif

// The "User" folders that exist, of desktop editors and of their servers for remote work.
[[nodiscard]] std::vector<std::string> editor_user_folders(const Environment& environment);

// "/a b" for "file:///a%20b", and for a remote's "vscode-remote://ssh-remote+host/a%20b".
[[nodiscard]] std::string path_of_uri(std::string_view uri);

// The project of a folder in workspaceStorage. Empty if it is not known.
[[nodiscard]] std::string project_of_storage(std::string_view folder);

}  // namespace annals::hosts
