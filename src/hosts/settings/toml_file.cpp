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

std::size_t offset_of(std::string_view text, toml::source_position place) {
  std::size_t at = bom_of(text).size();
  for (std::size_t line = 1; line < place.line; ++line) at = text.find('\n', at) + 1;
  return at + first_characters(text.substr(at), place.column - 1).size();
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
