#include "base/pattern.hpp"

#include <fmt/core.h>
#include <re2/filtered_re2.h>
#include <re2/re2.h>

#include <array>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"

namespace annals {
namespace {

// Finds the parenthesis at fault, as RE2 blames the whole expression.
std::size_t unbalanced_parenthesis(std::string_view expression) {
  std::vector<std::size_t> open;
  bool in_class = false;
  for (std::size_t i = 0; i < expression.size(); ++i) {
    const char c = expression[i];
    if (c == '\\') {
      ++i;
    } else if (in_class || c == '[') {
      in_class = c != ']';
    } else if (c == '(') {
      open.push_back(i);
    } else if (c == ')') {
      if (open.empty()) return i;
      open.pop_back();
    }
  }
  return open.empty() ? 0 : open.back();
}

std::size_t fault_offset(std::string_view expression, const RE2& failed) {
  switch (failed.error_code()) {
    case RE2::ErrorMissingParen:
    case RE2::ErrorUnexpectedParen:
      return unbalanced_parenthesis(expression);
    case RE2::ErrorTrailingBackslash:
      return expression.size() - 1;
    default:
      const std::size_t offset = expression.find(failed.error_arg());
      return offset == std::string_view::npos ? 0 : offset;
  }
}

Error pattern_error(std::string_view expression, const RE2& failed) {
  const std::size_t column =
      count_characters(expression.substr(0, fault_offset(expression, failed)));
  return {ErrorCode::bad_input,
          fmt::format("bad regular expression at column {}: {}\n  {}\n  {}^", column + 1,
                      failed.error().substr(0, failed.error().find(": ")), expression,
                      std::string(column, ' ')),
          "the syntax is RE2's, which has no lookaround or backreferences; "
          "put \\ before a character to match it as it is"};
}

TextRange span_in(std::string_view text, re2::StringPiece piece) {
  const auto begin = static_cast<std::size_t>(piece.data() - text.data());
  return {begin, begin + piece.size()};
}

}  // namespace

Pattern::Pattern(std::string_view expression, bool ignore_case) {
  RE2::Options options;
  options.set_log_errors(false);
  options.set_case_sensitive(!ignore_case);
  compiled_ = std::make_shared<const RE2>("(?m)" + std::string(expression), options);
  // Compiled again alone, so that the fault is found in the user's own text.
  if (!compiled_->ok()) throw pattern_error(expression, RE2(std::string(expression), options));
}

std::string Pattern::quote(std::string_view text) { return RE2::QuoteMeta(std::string(text)); }

bool Pattern::is_in(std::string_view text) const {
  return RE2::PartialMatch({text.data(), text.size()}, *compiled_);
}

std::optional<TextRange> Pattern::find(std::string_view text, std::size_t from) const {
  re2::StringPiece match;
  if (!compiled_->Match({text.data(), text.size()}, from, text.size(), RE2::UNANCHORED, &match,
                        1)) {
    return std::nullopt;
  }
  return span_in(text, match);
}

std::optional<Pattern::Match> Pattern::find_with_group(std::string_view text,
                                                       std::size_t from) const {
  std::array<re2::StringPiece, 2> groups;
  const int count = compiled_->NumberOfCapturingGroups() > 0 ? 2 : 1;
  if (!compiled_->Match({text.data(), text.size()}, from, text.size(), RE2::UNANCHORED,
                        groups.data(), count)) {
    return std::nullopt;
  }
  const re2::StringPiece group = groups[1].data() != nullptr ? groups[1] : groups[0];
  return Match{span_in(text, groups[0]), span_in(text, group)};
}

std::string Pattern::replace(std::string_view text, std::string_view replacement,
                             bool is_whole) const {
  // RE2 writes a group as \1, not $1, and needs a backslash doubled.
  std::string rewrite;
  for (std::size_t at = 0; at < replacement.size(); ++at) {
    const char next = at + 1 < replacement.size() ? replacement[at + 1] : '\0';
    const bool is_group = replacement[at] == '$' && next >= '0' && next <= '9' &&
                          next - '0' <= compiled_->NumberOfCapturingGroups();
    rewrite.append(replacement[at] == '\\' ? 2 : 1, is_group ? '\\' : replacement[at]);
  }
  std::string result(text);
  if (is_whole) {
    RE2::Extract({text.data(), text.size()}, *compiled_, rewrite, &result);
  } else {
    RE2::Replace(&result, *compiled_, rewrite);
  }
  return result;
}

RequiredLiterals::RequiredLiterals(std::string_view expression, bool ignore_case, int shortest)
    : filter_(std::make_shared<re2::FilteredRE2>(shortest)) {
  RE2::Options options;
  options.set_log_errors(false);
  options.set_case_sensitive(!ignore_case);
  int id = 0;
  if (filter_->Add(std::string(expression), options, &id) == RE2::NoError)
    filter_->Compile(&literals_);
}

bool RequiredLiterals::suffice(const std::vector<int>& held) const {
  if (literals_.empty()) return true;
  std::vector<int> patterns;
  filter_->AllPotentials(held, &patterns);
  return !patterns.empty();
}

}  // namespace annals
