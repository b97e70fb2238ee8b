#include "team/naming.hpp"

#include "base/text.hpp"

namespace annals::team {

Choice choose_server(std::string_view named, const Environment& environment, const Config& config) {
  if (named.empty()) named = trim(environment.get("ANNALS_DB"));
  if (named.empty()) named = config.team.db;
  if (to_lower(named) == "local") return {};
  return {std::string(named), named == config.team.db ? config.team.replica : ""};
}

std::string without_password(const std::string& url) {
  const std::size_t scheme_end = url.find("://");
  // If the password may be in a parameter, whose name may be percent-encoded, show nothing.
  if ((contains(url, "password") && contains(url, "=")) ||
      contains(url.substr(std::min(url.find('?'), url.size())), "%"))
    return "URL";
  const std::size_t user_end = url.rfind('@');
  if (scheme_end == std::string::npos || user_end == std::string::npos) return url;
  return url.substr(0, std::min(url.find(':', scheme_end + 1), user_end)) + url.substr(user_end);
}

Workspace workspace_on_server(const Config& config, const std::string& root,
                              const std::string& remote) {
  for (const auto& [folder, name] : config.team.workspaces) {
    if (folder == root) return {name, remote};
  }
  return {remote.empty() ? root : remote, remote};
}

}  // namespace annals::team
