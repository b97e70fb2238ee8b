#include "base/os/environment.hpp"

#include <unistd.h>

#include <array>
#include <utility>

#ifdef __APPLE__
extern char** environ;
#endif

namespace annals {

Environment::Environment(std::vector<std::string> entries) : entries_(std::move(entries)) {}

Environment Environment::of_process() {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  return Environment(std::move(entries));
}

std::string_view Environment::get(std::string_view name) const {
  for (const std::string_view entry : entries_) {
    if (entry.starts_with(name) && entry.substr(name.size()).starts_with('=')) {
      return entry.substr(name.size() + 1);
    }
  }
  return {};
}

std::string Environment::folder(std::string_view variable, std::string_view under_home) const {
  if (const std::string_view value = get(variable); !value.empty()) return expand_home(value);
  if (get("HOME").empty()) return {};
  return expand_home(under_home.empty() ? "~" : "~/" + std::string(under_home));
}

std::string Environment::expand_home(std::string_view path) const {
  std::string_view home = get("HOME");
  if (home.empty() || (path != "~" && !path.starts_with("~/"))) return std::string(path);
  if (home.ends_with('/')) home.remove_suffix(1);
  return std::string(home).append(path.substr(1));
}

std::string Environment::temporary_folder() const {
  const std::string_view chosen = get("TMPDIR");
  return std::string(chosen.empty() ? "/tmp" : chosen);
}

std::string machine_name() {
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "";
}

}  // namespace annals
