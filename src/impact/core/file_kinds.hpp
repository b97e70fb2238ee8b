// Which files are code, which are data, and which have no behaviour to test.
// A text file of a kind that is not known here counts as code.
#pragma once

#include <string_view>

#include "impact/core/tree.hpp"

namespace annals::impact {

// Of a compiled language, or one that Annals does not know: its manifests, and those or its source.
// A test in another language that reads such a file does not judge it.
[[nodiscard]] bool is_foreign_manifest(std::string_view path);
[[nodiscard]] bool is_foreign(std::string_view path);

// Of any language, or of all.
[[nodiscard]] bool is_configuration(std::string_view path);
// Configuration that is not code: also a tool's settings in JSON or TOML.
[[nodiscard]] bool is_manifest_or_lockfile(std::string_view path);
// Annals' own settings, and variables: they hold for every language.
[[nodiscard]] bool is_common_configuration(std::string_view path);

// What a project's code or tools may read.
[[nodiscard]] bool is_data(std::string_view path);
[[nodiscard]] bool is_fixture(std::string_view path);
// A test, or a helper that lies with the tests.
[[nodiscard]] bool is_test_code(std::string_view path);

// Prose in any place. A program may still read it, as it does a prompt or a help text.
[[nodiscard]] bool is_documentation(std::string_view path);
// The project's own documents, and the settings of CI, linters and editors. A test may check
// these, but the code under test does not read them unless it names them.
[[nodiscard]] bool is_auxiliary(std::string_view path);

// Prose, pictures and other assets, and the files of editors, agents and other tools. Code is never
// that, wherever it lies, unless it is a linter's settings. It reads the start of the file.
[[nodiscard]] bool needs_no_test(const Tree& tree, FileId file);

}  // namespace annals::impact
