// What JavaScript's files are called, and what is in them.
#pragma once

#include "impact/core/outline.hpp"
#include "impact/core/summary.hpp"

namespace annals::impact {

[[nodiscard]] bool is_script(std::string_view path);     // JavaScript or TypeScript.
[[nodiscard]] bool is_component(std::string_view path);  // Markup with scripts in it.
[[nodiscard]] bool is_style(std::string_view path);
[[nodiscard]] bool is_declaration(std::string_view path);
[[nodiscard]] bool is_type_test(std::string_view path);
[[nodiscard]] bool is_named_as_script_test(std::string_view path);

enum class ConfigKind : std::uint8_t {
  none,
  of_folder,   // A manifest, a lockfile or a tool's settings.
  of_runner,   // Code that runs before the tests of its package.
  of_bundler,  // Code that does not.
};
[[nodiscard]] ConfigKind config_kind_of(std::string_view path);

[[nodiscard]] Tokens lex_script(std::string_view source, bool allows_jsx);
void scan_script(std::string_view path, std::string_view source, bool allows_jsx, Notes& notes);
// Components, styles, MDX and GraphQL.
[[nodiscard]] bool is_imported_format(std::string_view path);
void scan_imported_format(std::string_view path, std::string_view text, Notes& notes);
// Its units are the bodies of functions and statements. Nothing if it does not lex.
[[nodiscard]] std::optional<Outline> outline_script(std::string_view source, bool allows_jsx);

}  // namespace annals::impact
