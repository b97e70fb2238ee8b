#include "hosts/hosts.hpp"

#include <array>

#include "hosts/aider/host.hpp"
#include "hosts/annals_format/host.hpp"
#include "hosts/antigravity/host.hpp"
#include "hosts/claude/host.hpp"
#include "hosts/cline/host.hpp"
#include "hosts/codex/host.hpp"
#include "hosts/commandagent/host.hpp"
#include "hosts/copilot/host.hpp"
#include "hosts/cursor_ide/host.hpp"
#include "hosts/dsh/host.hpp"
#include "hosts/gemini/host.hpp"
#include "hosts/goose/host.hpp"
#include "hosts/grok/host.hpp"
#include "hosts/hermes/host.hpp"
#include "hosts/kilo/host.hpp"
#include "hosts/kimi/host.hpp"
#include "hosts/kiro/host.hpp"
#include "hosts/openclaw/host.hpp"
#include "hosts/opencode/host.hpp"
#include "hosts/pi/host.hpp"
#include "hosts/qwen/host.hpp"
#include "hosts/roo/host.hpp"
#include "hosts/vscode/host.hpp"

namespace annals::hosts {

std::span<const Host> all() {
  // A log that the user names goes to the first that recognises it.
  static const std::array table = {
      claude::host(),
      codex::host(),
      dsh::host(),
      gemini::host(),
      kilo::host(),
      opencode::host(),
      openclaw::host(),
      pi::host(),
      copilot::host(),
      aider::host(),
      cursor_ide::cli_host_without_editor_sessions(),
      cursor_ide::host(),
      roo::host(),
      cline::host(),
      hermes::host(),
      goose::host(),
      vscode::host(),
      qwen::host(),
      kimi::host(),
      grok::host(),
      antigravity::host(),
      kiro::host(),
      commandagent::host(),
      annals_format::host(),
  };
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

ToolKind kind_of_tool(std::string_view host, std::string_view tool) {
  if (const Host* own = host_named(host); own != nullptr && !own->tools.empty())
    return kind_of(own->tools, tool);
  for (const Host& any : all()) {
    if (const ToolKind kind = kind_of(any.tools, tool); kind != ToolKind::other) return kind;
  }
  return ToolKind::other;
}

}  // namespace annals::hosts
