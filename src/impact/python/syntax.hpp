// What is in Python's files.
#pragma once

#include "impact/core/outline.hpp"
#include "impact/core/summary.hpp"

namespace annals::impact {

[[nodiscard]] inline bool is_python(std::string_view path) { return path.ends_with(".py"); }
[[nodiscard]] bool is_named_as_python_test(std::string_view path);
[[nodiscard]] bool is_python_configuration(std::string_view path);

[[nodiscard]] Tokens lex_python(std::string_view source);
void scan_python(std::string_view source, Notes& notes);
// The imports of the examples in a text. They count as imports of types: only a doctest runs them.
void scan_doctests(std::string_view text, Notes& notes);
// Its units are the bodies of functions. Nothing if it does not lex.
[[nodiscard]] std::optional<Outline> outline_python(std::string_view source);

}  // namespace annals::impact
