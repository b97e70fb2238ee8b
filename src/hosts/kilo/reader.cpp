// Kilo Code: OpenCode's database, under another name.
#include <fmt/format.h>

#include "hosts/common/database.hpp"
#include "hosts/kilo/host.hpp"
#include "hosts/opencode/database.hpp"
#include "hosts/opencode/host.hpp"

namespace annals::hosts::kilo {
namespace {

constexpr std::string_view host_name = "kilo";

bool is_log_name(std::string_view name) {
  return name.starts_with("kilo") && name.ends_with(".db");
}

std::vector<std::string> folders(const Environment& environment) {
  std::vector<std::string> all =
      folders_in(environment.folder("XDG_DATA_HOME", ".local/share"), {"kilo"});
  const std::string own = all.empty() ? "" : all.front();
  const std::string_view named = environment.get("KILO_DB");
  if (named.starts_with('/')) all.emplace_back(named);
  if (own.empty()) return all;
  if (!named.empty() && !named.starts_with('/') && named != ":memory:")
    all.push_back(fmt::format("{}/{}", own, named));
  // Its first releases kept OpenCode's name for the file.
  if (const std::string old = own + "/opencode.db"; exists(old) && !exists(own + "/kilo.db"))
    all.push_back(old);
  return all;
}

}  // namespace

Host host() {
  return {
      .name = host_name,
      .title = "Kilo Code",
      .version = 1,
      .tools = opencode::tools,
      .settings = &settings,
      .folders = folders,
      .is_log_name = is_log_name,
      // Only its place tells it from OpenCode's.
      .recognises =
          [](const std::string& path) {
            return (is_log_name(file_name(path)) || file_name(parent_folder(path)) == "kilo") &&
                   opencode::is_database(path);
          },
      .open = [](const std::string& path,
                 const Cursor& cursor) { return opencode::open_database(host_name, path, cursor); },
      .resume_command = "kilo --session",
      .may_hold_logs = [](std::string_view /*name*/, int /*depth*/) { return false; },
      .stamp_of_all = stamp_with_wal,
      .finds_edits = true,
  };
}

}  // namespace annals::hosts::kilo
