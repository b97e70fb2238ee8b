// For TOML settings, which are edited as text so that their comments stay.
#pragma once

#include <toml++/toml.h>

#include "hosts/settings/files.hpp"

namespace annals::hosts {

// Throws `bad_input`, naming `path`.
[[nodiscard]] toml::table parse_toml_settings(std::string_view text, const std::string& path);
// In bytes, of a place that the parser gave for `text`.
[[nodiscard]] std::size_t offset_of(std::string_view text, toml::source_position place);
// Cuts the heading and the keys of a table that was parsed from `text`.
void cut_toml_table(std::string& text, const toml::table& table);
// Makes `text` the file's new content. Undoing gives back the bytes of the backup.
void finish_toml_edit(SettingsEdit& edit, const std::string& text);

}  // namespace annals::hosts
