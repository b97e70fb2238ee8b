// Settings in JSON with comments and trailing commas, as editors and several hosts allow.
#pragma once

#include "hosts/settings/files.hpp"

namespace annals::hosts {

// With spaces in their place, so that everything else keeps its offset.
[[nodiscard]] std::string without_comments(std::string_view text);

// Changes only the members that differ. `text` holds `before`.
[[nodiscard]] std::string edited_in_place(std::string text, const Json& before, const Json& after);

}  // namespace annals::hosts
