// What Annals knows of one host: where it keeps its logs, how they are read, its hooks and its
// settings. Each host's folder defines one.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/os/environment.hpp"
#include "base/os/files.hpp"
#include "hosts/common/reader.hpp"
#include "hosts/common/tools.hpp"

namespace annals::hosts {

// Of the files in one folder that hold the same `log`, only the one of highest `rank` is read.
struct Edition {
  std::string_view log;
  std::int64_t rank = 0;
};

struct HookProtocol;
struct Settings;

struct Host {
  std::string_view name;   // "claude"; stored, and typed in filters.
  std::string_view title;  // "Claude Code"
  // Raise it with any change to the events that its reader makes. The logs that are still on disk
  // are then read again, which repairs their sessions.
  std::int64_t version = 1;
  Tools tools;
  const HookProtocol* hooks = nullptr;  // Null if it has none.
  const Settings* settings = nullptr;   // Null if it has neither hooks nor MCP.

  // Where its logs are, by its own relocation variable or else under the home folder. A variable
  // may also name a single log. Null if it has no usual place.
  std::vector<std::string> (*folders)(const Environment& environment);
  // Whether a file of this name in those folders is a log.
  bool (*is_log_name)(std::string_view name);
  // Whether the file is one of its logs, by content.
  bool (*recognises)(const std::string& path);
  std::unique_ptr<Reader> (*open)(const std::string& path, const Cursor& cursor);
  // Followed by a session's id, this continues the session. Empty if the host has no such command.
  std::string_view resume_command;
  // For a name that is_log_name() accepts. Null if the host never keeps a log in two files.
  Edition (*edition_of)(std::string_view name) = nullptr;

  // Whether logs may be in a folder of this name; `depth` is 1 just below one of `folders`.
  // Null: in any.
  bool (*may_hold_logs)(std::string_view name, int depth) = nullptr;

  // For a log that is spread over several files: a stamp that changes when any of them does.
  FileStamp (*stamp_of_all)(const std::string& path, FileStamp own) = nullptr;

  // The name of the log that it keeps in each project's own folder, if it does; with a slash at
  // its end, a folder of them.
  std::string_view log_in_workspace;

  // Its reader finds what was edited in place, and so keeps its cursor when the file has not grown.
  bool finds_edits = false;
  // It never takes a record out of a log. So where a newer reader makes fewer events of one, the
  // others were misreadings.
  bool only_appends = false;
  // Set to the session's id in the commands that it runs.
  std::string_view session_variable;
  // Another host that may have the same sessions. What was forgotten there is forgotten here too.
  std::string_view shares_sessions_with;
};

// The named folders inside a host's own. None if that is unknown.
[[nodiscard]] inline std::vector<std::string> folders_in(const std::string& host_folder,
                                                         std::initializer_list<const char*> names) {
  std::vector<std::string> folders;
  if (host_folder.empty()) return folders;
  for (const char* name : names) folders.push_back(host_folder + "/" + name);
  return folders;
}

}  // namespace annals::hosts
