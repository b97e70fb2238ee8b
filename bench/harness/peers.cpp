#include "harness/peers.hpp"

#include <fmt/core.h>

#include <array>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "harness/timing.hpp"

namespace annals::bench {
namespace {

std::string peers_folder() {
  const Environment environment = Environment::of_process();
  const std::string_view named = environment.get("ANNALS_PEERS");
  return named.empty() ? environment.folder("XDG_CACHE_HOME", ".cache") + "/annals-peers"
                       : std::string(named);
}

}  // namespace

std::span<const Peer> peers() {
  static constexpr auto table = std::to_array<Peer>({{"ripgrep", "rg"},
                                                     {"agentsview", "agentsview"},
                                                     {"ccusage", "ccusage"},
                                                     {"backlog", "backlog"},
                                                     {"node", "node"},
                                                     {"jest", "jest"},
                                                     {"vitest", "vitest"},
                                                     {"ladybug", "ladybug"},
                                                     {"neo4j", "neo4j"},
                                                     {"onnxruntime", "onnxruntime"},
                                                     {"postgres", "pg_config"}});
  return table;
}

InstalledPeer find_peer(const Peer& peer, const std::string& home) {
  const std::string installed = fmt::format("{}/bin/{}", peers_folder(), peer.program);
  const std::string path = exists(installed) ? installed : std::string(peer.program);
  try {
    const std::string output =
        time_process({{path, "--version"}, scratch_environment(home), home}, home).output;
    return {path, std::string(trim(split(output, '\n').front()))};
  } catch (const Error&) {
    return {"", std::string(unavailable)};
  }
}

Environment scratch_environment(const std::string& home) {
  return Environment({"HOME=" + home, fmt::format("PATH={}", Environment::of_process().get("PATH")),
                      "TZ=UTC", "DO_NOT_TRACK=1", "AGENTSVIEW_TELEMETRY_ENABLED=0",
                      "AGENTSVIEW_DISABLE_UPDATE_CHECK=1", "AGENTSVIEW_NO_DAEMON=1"});
}

std::string store_in(const std::string& home) { return home + "/.local/share/annals"; }

}  // namespace annals::bench
