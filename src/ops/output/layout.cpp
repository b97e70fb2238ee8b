#include "ops/output/layout.hpp"

#include <utf8proc.h>

#include <algorithm>

#include "base/text.hpp"

namespace annals::ops {
namespace {

constexpr std::size_t narrowest_text = 16;
constexpr std::string_view tab_as_spaces = "    ";

// A character, or one of a Style's escape sequences.
struct Glyph {
  std::string_view bytes;
  std::size_t width = 0;
};

// Takes it off the front of `text`, which must not be empty.
Glyph take_glyph(std::string_view& text) {
  std::size_t size = 1;
  std::size_t width = 1;
  if (text.front() == '\x1B') {
    const char last = text.starts_with("\x1B]") ? '\\' : 'm';
    size = std::min(text.find(last), text.size() - 1) + 1;
    width = 0;
  } else if (!is_ascii(text.front())) {
    const Character character = first_character(text);
    size = character.bytes;
    width =
        static_cast<std::size_t>(utf8proc_charwidth(static_cast<utf8proc_int32_t>(character.code)));
  }
  const Glyph glyph{.bytes = text.substr(0, size), .width = width};
  text.remove_prefix(size);
  return glyph;
}

// Tab stops would move with the margin.
std::string without_tabs(std::string_view text) {
  std::string spaced;
  for (const char& c : text) spaced += c == '\t' ? tab_as_spaces : std::string_view(&c, 1);
  return spaced;
}

// Fills lines with words. Each line ends its own colour and link, as a pager may show it alone.
class LineFiller {
 public:
  LineFiller(std::size_t indent, std::size_t room) : indent_(indent), room_(room) {}

  void add(std::size_t spaces, std::string_view word) {
    const std::size_t width = display_width(word);
    const bool fits_here = used_ + spaces + width <= room_;
    if (!fits_here && (width <= room_ || used_ + spaces >= room_)) {
      if (used_ > 0) break_line();
    } else {
      text_.append(spaces, ' ');
      used_ += spaces;
    }
    while (!word.empty()) add(take_glyph(word));
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void add(const Glyph& glyph) {
    if (used_ + glyph.width > room_) break_line();
    if (glyph.bytes.starts_with("\x1B[")) colour_ = glyph.bytes == colour_end ? "" : glyph.bytes;
    if (glyph.bytes.starts_with("\x1B]")) link_ = glyph.bytes == link_end ? "" : glyph.bytes;
    text_ += glyph.bytes;
    used_ += glyph.width;
  }

  void break_line() {
    if (!link_.empty()) text_ += link_end;
    if (!colour_.empty()) text_ += colour_end;
    text_.append("\n").append(indent_, ' ').append(colour_).append(link_);
    used_ = 0;
  }

  std::size_t indent_;
  std::size_t room_;
  std::size_t used_ = 0;
  std::string text_;
  std::string colour_;  // The sequences that are in force.
  std::string link_;
};

}  // namespace

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += take_glyph(text).width;
  return width;
}

std::string cut_to_width(std::string_view text, std::size_t width) {
  if (display_width(text) <= width) return std::string(text);
  std::string kept;
  for (std::size_t used = 0;;) {
    const Glyph glyph = take_glyph(text);
    used += glyph.width;
    if (used >= width) break;
    kept += glyph.bytes;
  }
  kept.erase(kept.find_last_not_of(' ') + 1);
  return kept + "…";
}

std::string wrapped(std::string_view margin, std::string_view text, const Style& style) {
  if (!style.wraps) return std::string(margin).append(text) + "\n";
  const std::size_t indent = display_width(margin);
  LineFiller filler(indent, std::max(style.columns, indent + narrowest_text) - indent);
  const std::string spaced = without_tabs(text);
  std::size_t spaces = 0;
  for (const std::string_view word : split(spaced, ' ')) {
    if (!word.empty()) filler.add(spaces, word);
    spaces = word.empty() ? spaces + 1 : 1;
  }
  return std::string(margin) + filler.text() + "\n";
}

}  // namespace annals::ops
