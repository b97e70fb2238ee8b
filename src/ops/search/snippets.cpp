#include "ops/search/snippets.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "ops/output/layout.hpp"

namespace annals::ops {
namespace {

constexpr std::size_t max_snippet_columns = 110;

// Each run of white space becomes one space, also across pieces.
void add_snippet_piece(std::string& line, std::string_view piece, const Style& match_style) {
  std::string text = safe(piece);
  std::ranges::replace_if(text, is_space, ' ');
  const std::vector<std::string_view> words = split(text, ' ');
  for (const std::string_view& word : words) {
    if (&word != words.data() && !line.empty() && !line.ends_with(' ')) line += ' ';
    line += match_style.match(word);
  }
}

}  // namespace

std::string snippet_lines(const search::Snippet& snippet, const Style& style) {
  const Style plain;
  std::string line;
  std::size_t done = 0;
  for (const TextRange highlight : snippet.highlights) {
    add_snippet_piece(line, TextRange{done, highlight.begin}.in(snippet.text), plain);
    add_snippet_piece(line, highlight.in(snippet.text), style);
    done = highlight.end;
  }
  add_snippet_piece(line, std::string_view(snippet.text).substr(done), plain);
  return wrapped("    ", trim(line),
                 {.columns = std::min(style.columns, max_snippet_columns), .wraps = style.wraps});
}

}  // namespace annals::ops
