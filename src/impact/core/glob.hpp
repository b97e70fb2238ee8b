// Path patterns as test runners write them: **, *, ?, [a-z], {a,b}, (a|b) and +(a|b) with its kin.
#pragma once

#include <vector>

#include "base/pattern.hpp"
#include "impact/core/tree.hpp"

namespace annals::impact {

// Matches whole paths. "!(...)" matches any name. Throws `bad_input`.
[[nodiscard]] Pattern compile_glob(std::string_view glob);
// As a glob that matches only itself.
[[nodiscard]] std::string escaped_for_glob(std::string_view path);
// It also matches all that lies under a match.
[[nodiscard]] std::string with_contents(std::string_view glob);
// The folder that holds all matches.
[[nodiscard]] std::string fixed_folder_of(std::string_view glob);
[[nodiscard]] bool matches_any(const std::vector<Pattern>& patterns, std::string_view path);
// Of a glob from `folder`, for paths from the top with a slash before them.
[[nodiscard]] Pattern glob_from(std::string_view folder, std::string_view glob);
// `glob` is from the top.
void add_matches(const Tree& tree, const std::string& glob, std::vector<FileId>& files);

}  // namespace annals::impact
