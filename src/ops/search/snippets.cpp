#include "ops/search/snippets.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace annals::ops {
namespace {

constexpr std::size_t max_snippet_columns = 110;
// Each word brings one more space with it.
constexpr std::string_view snippet_margin = "   ";

// Lays a snippet's pieces out as indented lines, with each run of white space as one space.
class SnippetLines {
 public:
  explicit SnippetLines(const Style& style) : style_(&style) {}

  void add(std::string_view piece, bool is_match) {
    std::string text = safe(piece);
    std::ranges::replace_if(text, is_space, ' ');
    const std::vector<std::string_view> words = split(text, ' ');
    for (const std::string_view& word : words) {
      if (&word != words.data()) end_word();
      word_ += is_match ? style_->match(word) : std::string(word);
      word_width_ += count_characters(word);
    }
  }

  [[nodiscard]] std::string finish() {
    end_word();
    return text_ + "\n";
  }

 private:
  void end_word() {
    if (word_.empty()) return;
    const bool wraps = style_->columns != 0 && width_ > snippet_margin.size() &&
                       width_ + 1 + word_width_ > std::min(style_->columns, max_snippet_columns);
    if (wraps) text_.append("\n").append(snippet_margin);
    text_ += " " + word_;
    width_ = (wraps ? snippet_margin.size() : width_) + 1 + word_width_;
    word_.clear();
    word_width_ = 0;
  }

  const Style* style_;
  std::string text_{snippet_margin};
  std::size_t width_ = snippet_margin.size();
  std::string word_;
  std::size_t word_width_ = 0;
};

}  // namespace

std::string snippet_lines(const search::Snippet& snippet, const Style& style) {
  SnippetLines lines(style);
  std::size_t done = 0;
  for (const Span highlight : snippet.highlights) {
    lines.add(Span{done, highlight.begin}.in(snippet.text), false);
    lines.add(highlight.in(snippet.text), true);
    done = highlight.end;
  }
  lines.add(std::string_view(snippet.text).substr(done), false);
  return lines.finish();
}

}  // namespace annals::ops
