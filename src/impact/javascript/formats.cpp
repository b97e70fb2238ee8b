// What the files refer to that JavaScript imports, and that are not JavaScript.
#include <algorithm>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/javascript/syntax.hpp"

namespace annals::impact {
namespace {

void scan_quoted_paths(std::string_view text, Notes& notes) {
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, text.find_first_of("\"'()"));
    notes.add_mention(piece);
    text.remove_prefix(std::min(piece.size() + 1, text.size()));
  }
}

// A quoted attribute may hold ">", as Vue's `generic` does.
std::size_t end_of_tag(std::string_view text, std::size_t at) {
  for (at = text.find_first_of(">\"'", at); at < text.size() && text[at] != '>';
       at = text.find_first_of(">\"'", at + 1))
    at = std::min(text.find(text[at], at + 1), text.size());
  return std::min(at, text.size());
}

// Its markup can name files too, as in src="./logic.ts" or {#await import("./x.js")}.
void scan_component(std::string_view path, std::string_view text, Notes& notes) {
  for (std::size_t start = text.find("<script"); start != std::string_view::npos;
       start = text.find("<script")) {
    const std::size_t body = std::min(end_of_tag(text, start) + 1, text.size());
    const std::string_view tag = text.substr(start, body - start);
    const std::size_t end =
        tag.ends_with("/>") ? body : std::min(text.find("</script", body), text.size());
    scan_quoted_paths(text.substr(0, body), notes);
    scan_script(path, text.substr(body, end - body), contains(tag, "sx\"") || contains(tag, "sx'"),
                notes);
    text.remove_prefix(end);
  }
  scan_quoted_paths(text, notes);
}

// Its code stands first, between two lines of dashes.
void scan_astro(std::string_view path, std::string_view text, Notes& notes) {
  if (const std::size_t start = text.find("---"); trim(without_bom(text)).starts_with("---")) {
    const std::size_t end = std::min(text.find("\n---", start), text.size());
    scan_script(path, text.substr(start + 3, end - start - 3), false, notes);
    text.remove_prefix(end);
  }
  scan_component(path, text, notes);
}

// A paragraph that starts with `import` or `export` is code, unless it is an example.
void scan_mdx(std::string_view path, std::string_view text, Notes& notes) {
  bool is_example = false;
  const char* code = nullptr;
  const auto end_code = [&](const char* end) {
    if (code != nullptr) scan_script(path, {code, end}, true, notes);
    code = nullptr;
  };
  for (const std::string_view line : split(text, '\n')) {
    if (trim(line).empty() && line.data() != nullptr) end_code(line.data());
    if (trim(line).starts_with("```")) is_example = !is_example;
    if (code == nullptr && !is_example && starts_with_one_of(line, {"import ", "export "}))
      code = line.data();
  }
  end_code(text.data() + text.size());
}

// The texts in quotes between an at-rule or a directive and the end of its statement.
std::vector<std::string_view> names_after(std::string_view text, std::string_view keyword) {
  std::vector<std::string_view> names;
  for (std::size_t at = text.find(keyword); at != std::string_view::npos;
       at = text.find(keyword, at)) {
    at += keyword.size();
    while (true) {
      const std::size_t open = text.find_first_of("\"';\n{", at);
      at = std::min(open, text.size());
      if (at == text.size() || (text[open] != '"' && text[open] != '\'')) break;
      const std::size_t close = std::min(text.find(text[open], open + 1), text.size());
      names.push_back(text.substr(open + 1, close - open - 1));
      at = std::min(text.find_first_not_of(", \t\r\n", close + 1), text.size());
      if (!contains(text.substr(close, at - close), ",")) break;
    }
  }
  return names;
}

// Sass leaves out a file's extension, and the underscore of a partial. Its load paths and aliases
// are not known here, so any file whose path ends so may be meant.
void add_style(std::string_view name, Notes& notes) {
  const char* place = name.data();
  if (name.starts_with('@') || name.starts_with('~'))
    name.remove_prefix(std::min(name.find('/'), name.size() - 1) + 1);
  if (name.empty() || contains(name, ":")) return;
  const std::string partial = joined(folder_of(name), "_" + std::string(file_name(name)));
  for (const std::string& stem :
       {std::string(name), partial, std::string(name) + "/index", std::string(name) + "/_index"}) {
    if (is_style(stem)) {
      notes.add(Link::tail, stem, place);
      continue;
    }
    for (const char* extension : {".scss", ".sass", ".less", ".styl", ".css"})
      notes.add(Link::tail, stem + extension, place);
  }
}

void scan_style_imports(std::string_view text, Notes& notes) {
  for (const std::string_view rule : {"@use", "@forward", "@import", "@require", "load-css("}) {
    for (const std::string_view name : names_after(text, rule)) add_style(name, notes);
  }
}

}  // namespace

bool is_imported_format(std::string_view path) {
  return is_component(path) || is_style(path) ||
         is_among(extension_of(path), {".mdx", ".graphql", ".gql"});
}

void scan_imported_format(std::string_view path, std::string_view text, Notes& notes) {
  if (path.ends_with(".mdx")) {
    scan_mdx(path, text, notes);
  } else if (path.ends_with(".astro")) {
    scan_astro(path, text, notes);
  } else if (is_component(path)) {
    scan_component(path, text, notes);
  } else if (is_style(path)) {
    scan_quoted_paths(text, notes);
  } else {
    for (const std::string_view keyword : {"#import", "# import"}) {
      for (const std::string_view name : names_after(text, keyword))
        notes.add(Link::tail, std::string(name), std::to_address(name.begin()));
    }
  }
  if (is_style(path) || is_component(path))
    scan_style_imports(text.substr(is_style(path) ? 0 : std::min(text.find("<style"), text.size())),
                       notes);
}

}  // namespace annals::impact
