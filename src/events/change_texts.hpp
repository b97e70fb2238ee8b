// Reads the changes that a text describes: a patch, a script for sed, or a program. None is run.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "events/changes.hpp"

namespace annals {

// One for each hunk of a unified diff.
[[nodiscard]] std::vector<FileChange> changes_in_diff(std::string_view diff);
// One, with no path, for each substitution or insertion of a script for sed or `perl -p`.
[[nodiscard]] std::vector<FileChange> changes_in_sed_script(std::string_view script);
// Of a program in Python, JavaScript or the like that writes a file: its string literals. The path
// is known only if it names just one file.
[[nodiscard]] std::vector<FileChange> changes_in_program(std::string_view source);

// With \n and \t as their characters, and any other escaped character as itself.
[[nodiscard]] std::string without_backslashes(std::string_view text);

}  // namespace annals
