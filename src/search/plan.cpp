#include "search/plan.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace annals::search {
namespace {

constexpr std::size_t snippet_bytes = 220;
constexpr std::size_t min_context_bytes = 50;
constexpr std::size_t max_focus_bytes = 1000;
constexpr std::size_t max_cut_word_bytes = 20;
constexpr std::string_view ellipsis = "…";

TextRange window_around(std::string_view text, TextRange focus) {
  const std::size_t spare = snippet_bytes - std::min(snippet_bytes, focus.end - focus.begin);
  // A third of the spare room goes before the focus, and the rest after it.
  const std::size_t before = std::min(focus.begin, std::max(spare / 3, min_context_bytes));
  const std::size_t after = std::max(spare - std::min(spare, before), min_context_bytes);
  TextRange window{character_start(text, focus.begin - before),
                   character_start(text, focus.end + after)};

  const std::size_t first_space = window.in(text).find_first_of(" \n");
  if (window.begin > 0 && first_space < std::min(max_cut_word_bytes, before)) {
    window.begin += first_space + 1;
  }
  const std::size_t last_space = window.in(text).find_last_of(" \n");
  if (window.end < text.size() && last_space != std::string_view::npos &&
      window.begin + last_space + max_cut_word_bytes > window.end) {
    window.end = window.begin + last_space;
  }
  return window;
}

}  // namespace

Snippet make_snippet(std::string_view text, TextRange focus, std::span<const TextRange> matches) {
  focus.end = std::min(focus.end, focus.begin + max_focus_bytes);
  const TextRange window = window_around(text, focus);
  Snippet snippet{std::string(window.begin > 0 ? ellipsis : "")};
  const std::size_t shift = snippet.text.size();
  snippet.text.append(window.in(text)).append(window.end < text.size() ? ellipsis : "");
  for (const TextRange match : matches) {
    const TextRange shown{std::max(match.begin, window.begin), std::min(match.end, window.end)};
    if (shown.begin >= shown.end) continue;
    snippet.highlights.push_back(
        {shown.begin - window.begin + shift, shown.end - window.begin + shift});
  }
  return snippet;
}

Hit make_hit(const history::BlockHeader& block, std::size_t slot, const Event& event,
             Snippet snippet) {
  return {.session = block.session,
          .seq = block.seq_at(slot),
          .kind = event.kind,
          .time = event.time,
          .tool = event.tool,
          .failed = event.failed,
          .snippet = std::move(snippet)};
}

}  // namespace annals::search
