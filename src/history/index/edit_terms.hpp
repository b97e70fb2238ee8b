// How the word index lists changes to files: by the file's name, by its folders, and by each line
// that they wrote.
#pragma once

#include <optional>

#include "history/index/derived_terms.hpp"

namespace annals::history {

// Of the calls that may have changed this file, and of edit tools' results. Logs name one file by
// many paths, so only its name and its innermost folder count.
[[nodiscard]] std::vector<Term> terms_for_edits(std::string_view path);
// Of the calls that may have changed a file under this folder; for "", any file.
[[nodiscard]] Term term_for_edits_under(std::string_view folder);
// Of the results that show a file of this name.
[[nodiscard]] Term term_for_reads(std::string_view path);

// Without what formatters add, drop or change: white space, quotes, commas, semicolons and
// parentheses.
void append_squeezed(std::string& squeezed, std::string_view line);
// Of the calls that wrote this line. Nothing for one too short to tell much.
[[nodiscard]] std::optional<Term> term_for_line(std::string_view squeezed);

void add_edit_terms(const Event& event, std::vector<Term>& terms);

}  // namespace annals::history
