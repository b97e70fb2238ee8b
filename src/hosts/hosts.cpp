#include "hosts/hosts.hpp"

#include <array>

#include "hosts/host_rows.hpp"

namespace annals::hosts {

std::span<const Host> all() {
  static const std::array table = {claude_host(),  codex_host(),        dsh_host(),
                                   gemini_host(),  opencode_host(),     pi_host(),
                                   copilot_host(), aider_host(),        cursor_host(),
                                   cline_host(),   commandagent_host(), annals_format_host()};
  return table;
}

std::vector<std::string> folders_of(const Host& host, const Environment& environment) {
  return host.folders != nullptr ? host.folders(environment) : std::vector<std::string>();
}

const Host* host_named(std::string_view name) {
  for (const Host& host : all()) {
    if (host.name == name) return &host;
  }
  return nullptr;
}

const Host* detect_host(const std::string& path) {
  for (const Host& host : all()) {
    if (host.recognises(path)) return &host;
  }
  return nullptr;
}

std::vector<std::string> folders_in(const std::string& host_folder,
                                    std::initializer_list<const char*> names) {
  std::vector<std::string> folders;
  if (host_folder.empty()) return folders;
  for (const char* name : names) folders.push_back(host_folder + "/" + name);
  return folders;
}

}  // namespace annals::hosts
