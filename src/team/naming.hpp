// Which server a request is for, and what a workspace is called there.
#pragma once

#include <string>
#include <string_view>

#include "base/config.hpp"
#include "base/hash.hpp"

namespace annals::team {

struct Choice {
  std::string url;      // Empty: this machine's store.
  std::string replica;  // For reading history. May be empty.
};

// `named` comes before ANNALS_DB, and that before the user's configuration. "local" is no server.
[[nodiscard]] Choice choose_server(std::string_view named, const Environment& environment,
                                   const Config& config);
// As it may be shown.
[[nodiscard]] std::string without_password(const std::string& url);

struct Workspace {
  std::string name;
  std::string remote;  // May be empty.

  [[nodiscard]] Hash id() const { return hash_text(name); }
};

// By its configured name, else its normalised remote, else its path.
[[nodiscard]] Workspace workspace_on_server(const Config& config, const std::string& root,
                                            const std::string& remote);

}  // namespace annals::team
