// Path patterns as test runners write them: **, *, ?, [a-z], {a,b}, (a|b) and +(a|b) with its kin.
#pragma once

#include <vector>

#include "base/pattern.hpp"

namespace annals::impact {

// Matches whole paths. "!(...)" matches any name. Throws `bad_input`.
[[nodiscard]] Pattern compile_glob(std::string_view glob);
// As a glob that matches only itself.
[[nodiscard]] std::string escaped_for_glob(std::string_view path);
// The folder that holds all matches.
[[nodiscard]] std::string fixed_folder_of(std::string_view glob);
[[nodiscard]] bool matches_any(const std::vector<Pattern>& patterns, std::string_view path);

}  // namespace annals::impact
