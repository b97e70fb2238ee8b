#include "impact/core/summary.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "impact/core/paths.hpp"

namespace annals::impact {
namespace {

bool is_style(std::string_view path) {
  return is_among(extension_of(path), {".css", ".scss", ".sass", ".less"});
}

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

}  // namespace

void Notes::add(Link link, std::string text, const char* place) {
  const auto offset = static_cast<std::size_t>(place - content_.data());
  const auto lines =
      std::ranges::count(content_.substr(std::min(offset, counted_),
                                         std::max(offset, counted_) - std::min(offset, counted_)),
                         '\n');
  line_ += offset > counted_ ? lines : -lines;
  counted_ = offset;
  summary_.push_back({link, std::move(text), line_});
}

void Notes::add_fault_of(const Tokens& tokens) {
  if (tokens.fault != std::string_view::npos)
    add(Link::hidden_file, "it does not lex", tokens.source.data() + tokens.fault);
}

void Notes::add_mention(std::string_view text) {
  if (text.size() > 200) return;
  const std::string_view extension = extension_of(text);
  if (extension.size() < 2 || extension.size() > 8 || extension.size() == text.size() ||
      !is_alpha(extension[1]) || text.find_first_of(" \n\t:*<{") != std::string_view::npos)
    return;
  add(Link::mention, std::string(text), std::to_address(text.begin()));
}

bool is_scanned(std::string_view path) { return is_source(path) || is_style(path); }

Summary scan(std::string_view path, std::string_view content) {
  Notes notes(content);
  if (is_script(path)) {
    scan_script(path, content, !path.ends_with("ts"), notes);
  } else if (is_style(path)) {
    scan_quoted_paths(content, notes);
  } else if (is_python(path) || path.ends_with(".pyi")) {
    scan_python(content, notes);
  } else {
    scan_component(path, content, notes);
  }
  return notes.take();
}

}  // namespace annals::impact
