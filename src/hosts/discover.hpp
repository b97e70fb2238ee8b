// Finds logs without opening any. This runs before every answer, so it costs one stat a log.
#pragma once

#include <string>
#include <vector>

#include "base/os/files.hpp"
#include "hosts/hosts.hpp"

namespace annals::hosts {

struct Source {
  std::string path;
  FileStamp stamp;
  const Host* host = nullptr;  // Null until detect_host() has been asked.
};

struct Discovery {
  std::vector<Source> sources;
  std::vector<std::string> errors;  // One message a folder that could not be listed.
};

// Adds the logs below one of a host's own folders. Files that a newer one supersedes are left out.
void discover_host_folder(const Host& host, const std::string& folder, Discovery& found);

// Adds the log that the host keeps in a project's folder, if there is one.
void discover_in_workspace(const Host& host, const std::string& workspace, Discovery& found);

// Adds a file that the user named, or what may be a log of any host below a named folder.
void discover_path(const std::string& path, Discovery& found);

}  // namespace annals::hosts
