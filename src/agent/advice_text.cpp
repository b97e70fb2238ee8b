#include "agent/advice_text.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/text.hpp"
#include "events/event.hpp"
#include "redact/output.hpp"

namespace annals::agent {
namespace {

std::int64_t tokens_in(std::string_view text) {
  return (std::ssize(text) + bytes_a_token - 1) / bytes_a_token;
}

}  // namespace

std::string fenced(std::string_view text) {
  return redact::escape_for(trim(text), redact::Destination::model, SIZE_MAX);
}

bool AdviceText::add_finding(const std::string& text) { return add_leaving(0, text); }

bool AdviceText::add(const std::string& text) { return add_leaving(max_tokens_ / 5, text); }

bool AdviceText::add_recalled(std::string_view introduction, const std::string& lines) {
  const std::string text = fmt::format("{} {}", introduction, fenced(lines));
  const std::int64_t room = tokens_left() - max_tokens_ * 2 / 5;
  if (tokens_in(text) > room || !add(text)) return false;
  recall_tokens_ += tokens_in(text);
  return true;
}

void AdviceText::replace_with_denial(std::string reason) { text_ = std::move(reason); }

AddedTokens AdviceText::tokens() const {
  return {.in_all = tokens_in(text_), .of_recall = recall_tokens_};
}

bool AdviceText::add_leaving(std::int64_t reserved_tokens, const std::string& text) {
  const std::string paragraph = (text_.empty() ? "" : "\n\n") + text;
  if (tokens_in(paragraph) > tokens_left() - reserved_tokens) return false;
  *tokens_used_ += tokens_in(paragraph);
  text_ += paragraph;
  return true;
}

}  // namespace annals::agent
