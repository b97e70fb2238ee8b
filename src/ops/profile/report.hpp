// Headings, sentences and tables, for a terminal or as Markdown. Any of them may hold stored text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ops/output/text.hpp"

namespace annals::ops {

class Report {
 public:
  using Rows = std::vector<std::vector<std::string>>;

  Report(const Style& style, bool is_markdown) : style_(&style), is_markdown_(is_markdown) {}

  void heading(std::string_view text);
  void line(std::string_view text);
  void item(std::string_view text);
  // More about the last item, on a line of its own.
  void detail(std::string_view text);
  // As table() takes them. One with only its heading is left out.
  void rows(const Rows& cells, std::string_view alignment);
  [[nodiscard]] TextOutput output() const { return {text_}; }

 private:
  [[nodiscard]] std::string escaped(std::string_view text) const;
  // Escaped and, on a terminal, broken between words. Later lines begin with `indent`.
  [[nodiscard]] std::string fitted(std::string_view text, std::string_view indent) const;

  const Style* style_;
  bool is_markdown_;
  std::string text_;
};

// Half up.
[[nodiscard]] std::string percent(std::int64_t part, std::int64_t whole);
[[nodiscard]] std::string bar(std::int64_t part, std::int64_t whole);
// "prompt_layout" as "prompt layout".
[[nodiscard]] std::string in_words(std::string_view name);

}  // namespace annals::ops
