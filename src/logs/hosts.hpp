// The table of hosts: where each keeps its logs, and how they are read.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/environment.hpp"
#include "logs/reader.hpp"

namespace annals::logs {

// Of the files in one folder that hold the same `log`, only the one of highest `rank` is read.
struct Edition {
  std::string_view log;
  std::int64_t rank = 0;
};

struct Host {
  std::string_view name;   // "claude"; stored, and typed in filters.
  std::string_view title;  // "Claude Code"
  // Where its logs are, by its own relocation variable or else under the home folder.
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
};

[[nodiscard]] std::span<const Host> hosts();
// Null if there is none.
[[nodiscard]] const Host* host_named(std::string_view name);
// By content. Null if no host recognises the file; throws if it cannot be read.
[[nodiscard]] const Host* detect_host(const std::string& path);

}  // namespace annals::logs
