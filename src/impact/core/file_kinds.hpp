// Which files are code, which are data, and which have no behaviour to test.
// A text file of a kind that is not known here counts as code.
#pragma once

#include <string_view>

#include "impact/core/tree.hpp"

namespace annals::impact {

// Of a language with tools of its own, such as Go: its manifests, and those or its source.
[[nodiscard]] bool is_foreign_manifest(std::string_view path);
[[nodiscard]] bool is_foreign(std::string_view path);

// What a project's code or tools may read.
[[nodiscard]] bool is_data(std::string_view path);
[[nodiscard]] bool is_fixture(std::string_view path);

// Prose, pictures and other assets, and the files of editors, agents and other tools. Code is never
// that, wherever it lies. It reads the start of the file.
[[nodiscard]] bool needs_no_test(const Tree& tree, FileId file);

}  // namespace annals::impact
