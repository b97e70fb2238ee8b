#include "history/index/edit_terms.hpp"

#include <fmt/core.h>

#include <array>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "events/changes.hpp"

namespace annals::history {
namespace {

constexpr std::size_t shortest_listed_line = 16;
// The terms of lines share their first bits, so that the lines of a whole file are looked up in a
// few neighbouring pages of the index.
constexpr int line_prefix_bits = 6;

constexpr std::array<bool, 256> squeezed_out = [] {
  std::array<bool, 256> table{};
  for (const char c : std::string_view(" \t\r\n\f\v\"'`,;()"))
    table[static_cast<unsigned char>(c)] = true;
  return table;
}();

// A folder of "" stands for one that is not known, and "*" for any.
Term edit_term(std::string_view folder, std::string_view path) {
  return exact_term(fmt::format("@edit {}/{}", folder, file_name(path)));
}

std::string_view last_folder_in(std::string_view path) {
  const std::string_view folder =
      contains(path, "/") ? file_name(path.substr(0, path.rfind('/'))) : "";
  return folder == "." || folder == ".." ? "" : folder;
}

void add_path_terms(std::string_view path, std::vector<Term>& terms) {
  if (path.empty()) return;
  terms.insert(terms.end(), {edit_term("*", path), edit_term(last_folder_in(path), path),
                             term_for_edits_under("")});
  std::vector<std::string_view> folders = split(path, '/');
  folders.pop_back();
  for (const std::string_view folder : folders) terms.push_back(term_for_edits_under(folder));
  // A relative path starts in a folder that it does not name.
  if (!path.starts_with('/')) terms.push_back(term_for_edits_under("."));
}

void add_line_terms(std::string_view text, std::vector<Term>& terms) {
  std::string squeezed;
  for (const std::string_view line : split(text, '\n')) {
    squeezed.clear();
    append_squeezed(squeezed, line);
    if (const std::optional<Term> term = term_for_line(squeezed)) terms.push_back(*term);
  }
}

}  // namespace

std::vector<Term> terms_for_edits(std::string_view path) {
  const std::string_view folder = last_folder_in(path);
  if (folder.empty()) return {edit_term("*", path)};
  return {edit_term(folder, path), edit_term("", path)};
}

Term term_for_edits_under(std::string_view folder) {
  return exact_term(fmt::format("@under {}", file_name(folder)));
}

Term term_for_reads(std::string_view path) {
  return exact_term(fmt::format("@read {}", file_name(path)));
}

void append_squeezed(std::string& squeezed, std::string_view line) {
  std::size_t size = squeezed.size();
  squeezed.resize(size + line.size());
  // Without a branch, which would be mispredicted at every word.
  for (const char c : line) {
    squeezed[size] = c;
    size += squeezed_out[static_cast<unsigned char>(c)] ? 0 : 1;
  }
  squeezed.resize(size);
}

std::optional<Term> term_for_line(std::string_view squeezed) {
  if (squeezed.size() < shortest_listed_line) return std::nullopt;
  return std::max<Term>(exact_term(squeezed) >> line_prefix_bits, 1);
}

void add_edit_terms(const Event& event, std::vector<Term>& terms) {
  if (event.kind == EventKind::tool_result) {
    for (const std::string& path : event.files_read) terms.push_back(term_for_reads(path));
    for (const std::string& path : event.files_edited) add_path_terms(path, terms);
  }
  for (const FileChange& change : changes_of(event)) {
    add_path_terms(change.path, terms);
    add_path_terms(change.moved_to, terms);
    add_line_terms(change.after, terms);
  }
  // A call that an older release stored has only its text.
  if (event.kind == EventKind::tool_call && event.edits.empty() && !event.files_edited.empty())
    add_line_terms(event.text, terms);
}

}  // namespace annals::history
