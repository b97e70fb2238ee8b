#include "impact/core/summary.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "impact/core/language.hpp"
#include "impact/core/paths.hpp"

namespace annals::impact {

void Notes::add(Link link, std::string text, const char* place) {
  const auto offset = static_cast<std::size_t>(place - content_.data());
  const auto [first, end] = std::minmax(offset, counted_);
  const auto lines = std::ranges::count(content_.substr(first, end - first), '\n');
  line_ += offset > counted_ ? lines : -lines;
  counted_ = offset;
  summary_.push_back({link, std::move(text), line_});
}

void Notes::add(Link link, std::string text, const Tokens& tokens, std::size_t at) {
  add(link, std::move(text), tokens.source.data() + tokens.offset_of(at));
}

void Notes::add_fault_of(const Tokens& tokens) {
  if (tokens.fault != std::string_view::npos)
    add(Link::hidden_file, "it does not lex", tokens.source.data() + tokens.fault);
}

void Notes::add_hints(std::string_view text) {
  if (text.size() > max_name_bytes) return;
  const std::string_view extension = extension_of(text);
  const bool is_only_extension = extension.size() == text.size() || contains(text, "*");
  if (is_only_extension && is_among(extension, {".md", ".mdx", ".rst"}))
    add(Link::hint, std::string(extension), std::to_address(text.begin()));
  if ((contains(text, "doc") || contains(text, ".github")) && !text.starts_with('/') &&
      (extension.empty() || is_only_extension || text.ends_with(".github")) &&
      text.find_first_of(" \n:") == std::string_view::npos) {
    for (const std::string_view name : split(text, '/')) {
      if (is_among(name, {"doc", "docs", "documentation", ".github"}))
        add(Link::hint, std::string(name) + "/", std::to_address(text.begin()));
    }
  }
}

void Notes::add_mention(std::string_view text) {
  if (text.size() > max_name_bytes) return;
  add_hints(text);
  const std::string_view extension = extension_of(text);
  if (extension.size() < 2 || extension.size() > 8 || extension.size() == text.size() ||
      !is_alpha(extension[1]) || text.find_first_of(" \n\t:*<{") != std::string_view::npos)
    return;
  add(Link::mention, std::string(text), std::to_address(text.begin()));
}

Summary scan(std::string_view path, std::string_view content) {
  Notes notes(content);
  if (const Language* language = language_scanning(path)) language->scan(path, content, notes);
  return notes.take();
}

}  // namespace annals::impact
