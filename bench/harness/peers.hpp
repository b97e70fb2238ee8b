// The other programs that lanes measure against.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/os/environment.hpp"

namespace annals::bench {

struct Peer {
  std::string_view name;
  std::string_view program;  // Below the folder that scripts/peers installs in, or on PATH.
};

// In place of a version.
constexpr std::string_view unavailable = "unavailable";

struct InstalledPeer {
  std::string path;  // Empty if it is unavailable.
  std::string version;
};

[[nodiscard]] std::span<const Peer> peers();
// `home` is a scratch folder.
[[nodiscard]] InstalledPeer find_peer(const Peer& peer, const std::string& home);

// For Annals and its peers alike: only this home, and no telemetry or update checks.
[[nodiscard]] Environment scratch_environment(const std::string& home);
// Where Annals keeps its store in that environment.
[[nodiscard]] std::string store_in(const std::string& home);

}  // namespace annals::bench
