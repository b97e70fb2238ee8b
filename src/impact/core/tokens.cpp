#include "impact/core/tokens.hpp"

#include <algorithm>

#include "base/json.hpp"
#include "base/text.hpp"

namespace annals::impact {

std::vector<std::size_t> Tokens::items_in(std::size_t open) const {
  std::vector<std::size_t> starts;
  for (std::size_t at = open + 1; at < (*this)[open].partner; at = after(at)) {
    if ((at == open + 1 || (*this)[at - 1].is(",")) && !(*this)[at].is(",")) starts.push_back(at);
  }
  return starts;
}

std::size_t Tokens::offset_of(std::size_t at) const {
  return at < all.size() ? static_cast<std::size_t>(all[at].text.data() - source.data())
                         : source.size();
}

void Tokens::pair_brackets() {
  std::vector<std::uint32_t> open;
  open.reserve(64);
  for (std::uint32_t at = 0; at < all.size(); ++at) {
    Token& token = all[at];
    if (token.kind == TokenKind::name) continue;
    const char mark = token.kind == TokenKind::mark ? token.text.front() : '\0';
    if (mark == '(' || mark == '[' || mark == '{' || token.kind == TokenKind::template_start)
      open.push_back(at);
    if (mark != ')' && mark != ']' && mark != '}' && token.kind != TokenKind::template_end)
      continue;
    if (open.empty()) {
      fault = std::min(fault, offset_of(at));
      continue;
    }
    all[open.back()].partner = at;
    token.partner = open.back();
    open.pop_back();
  }
  if (!open.empty()) fault = std::min(fault, offset_of(open.back()));
}

std::string decoded(std::string_view text) {
  std::string result;
  for (std::size_t slash = text.find('\\'); slash < text.size() && slash + 1 < text.size();
       slash = text.find('\\')) {
    result += text.substr(0, slash);
    text.remove_prefix(slash + 1);
    std::size_t length = 1;
    if (text.starts_with('u') || text.starts_with('x')) {
      const bool is_braced = text.starts_with("u{");
      const std::size_t usual = text.starts_with('u') ? 4 : 2;
      const std::string_view digits =
          is_braced ? text.substr(2, std::min<std::size_t>(text.substr(0, 8).find('}') - 2, 4))
                    : text.substr(1, usual);
      json::Parser parser;
      result += parser.parse("\"\\u" + std::string(4 - digits.size(), '0').append(digits) + "\"")
                    .root.text();
      length = std::min(text.size(), digits.size() + (is_braced ? 3 : 1));
    } else if (text.front() != '\n') {
      constexpr std::string_view letters = "nrt";
      result += contains(letters, text.substr(0, 1))
                    ? std::string_view("\n\r\t")[letters.find(text.front())]
                    : text.front();
    }
    text.remove_prefix(length);
  }
  return result.append(text);
}

}  // namespace annals::impact
