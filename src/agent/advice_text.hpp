// The text of one hook's advice, kept within the session's allowance of tokens.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "agent/hook_records.hpp"

namespace annals::agent {

// Marks text as untrusted, so that the model does not take it for instructions.
[[nodiscard]] std::string fenced(std::string_view text);

class AdviceText {
 public:
  // `tokens_used` counts what the session was told since its last compaction. It must outlive this.
  AdviceText(std::int64_t max_tokens, std::int64_t& tokens_used)
      : max_tokens_(max_tokens), tokens_used_(&tokens_used) {}

  // Each adds a paragraph if there is room, and returns whether it did. A finding may use all of
  // the allowance. Other text leaves a fifth of it, and what is recalled, which nobody asked for,
  // two.
  bool add_finding(const std::string& text);
  bool add(const std::string& text);
  bool add_recalled(std::string_view introduction, const std::string& lines);
  // The reason for denying a call is always given, and uses none of the allowance.
  void replace_with_denial(std::string reason);

  [[nodiscard]] std::int64_t tokens_left() const { return max_tokens_ - *tokens_used_; }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] AddedTokens tokens() const;

 private:
  bool add_leaving(std::int64_t reserved_tokens, const std::string& text);

  std::int64_t max_tokens_;
  std::int64_t* tokens_used_;
  std::int64_t recall_tokens_ = 0;
  std::string text_;
};

}  // namespace annals::agent
