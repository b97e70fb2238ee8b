#include "hosts/settings/toml_file.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "base/config.hpp"
#include "base/text.hpp"

namespace annals::hosts {

toml::table parse_toml_settings(std::string_view text, const std::string& path) try {
  return toml::parse(shallow_toml(text, path));
} catch (const toml::parse_error& error) {
  throw unusable(path, fmt::format("line {}: {}", error.source().begin.line, error.description()));
}

void cut_toml_table(std::string& text, const toml::table& table) {
  const std::size_t first = table.source().begin.line;
  std::size_t last = first;
  for (const auto& [key, value] : table)
    last = std::max<std::size_t>(last, value.source().end.line);
  cut_lines(text, first - 1, last);
}

void finish_toml_edit(SettingsEdit& edit, const std::string& text) {
  const SettingsEdit backup = begin_edit(backup_path(edit.path));
  edit.after = backup.before && trim(*backup.before) == trim(text) ? backup.before : text;
  if (text.empty() && edit.after != backup.before && !std::filesystem::is_symlink(edit.path))
    edit.after.reset();
}

}  // namespace annals::hosts
