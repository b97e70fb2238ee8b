#include "inference/tokenizer.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/error.hpp"
#include "base/text.hpp"

namespace annals::inference {
namespace {

using CodePoint = utf8proc_int32_t;

enum class Role : std::uint8_t { dropped, space, own_word, in_word };

// Han characters. Kana and Hangul are not among them, and form words like any letters.
bool is_ideograph(CodePoint code) {
  constexpr std::array<std::pair<CodePoint, CodePoint>, 6> blocks{{{0x3400, 0x4DBF},
                                                                   {0x4E00, 0x9FFF},
                                                                   {0xF900, 0xFAFF},
                                                                   {0x20000, 0x2A6DF},
                                                                   {0x2A700, 0x2CEAF},
                                                                   {0x2F800, 0x2FA1F}}};
  return std::ranges::any_of(
      blocks, [&](const auto& block) { return code >= block.first && code <= block.second; });
}

Role role_of(CodePoint code) {
  constexpr CodePoint replacement_character = 0xFFFD;
  if (code == '\t' || code == '\n' || code == '\r') return Role::space;
  if (code == replacement_character) return Role::dropped;
  // Symbols such as $ and + count as punctuation, but only in ASCII.
  if (code > ' ' && code <= '~')
    return is_alnum(static_cast<char>(code)) ? Role::in_word : Role::own_word;
  switch (utf8proc_category(code)) {
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_CF:
    case UTF8PROC_CATEGORY_CO:
    case UTF8PROC_CATEGORY_MN:  // Accents, once decomposed.
      return Role::dropped;
    case UTF8PROC_CATEGORY_ZS:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
      return Role::space;
    case UTF8PROC_CATEGORY_PC:
    case UTF8PROC_CATEGORY_PD:
    case UTF8PROC_CATEGORY_PS:
    case UTF8PROC_CATEGORY_PE:
    case UTF8PROC_CATEGORY_PI:
    case UTF8PROC_CATEGORY_PF:
    case UTF8PROC_CATEGORY_PO:
      return Role::own_word;
    default:
      return is_ideograph(code) ? Role::own_word : Role::in_word;
  }
}

void append_lower_case(CodePoint code, std::string& word) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const utf8proc_ssize_t size = utf8proc_encode_char(utf8proc_tolower(code), bytes.data());
  word.append(bytes.begin(), bytes.begin() + size);
}

// Visits each word, in lower case and without accents, for as long as `wants_more()`.
void for_each_word(std::string_view text, const auto& wants_more, const auto& visit) {
  std::string word;
  const auto end_word = [&] {
    if (!word.empty()) visit(word);
    word.clear();
  };
  while (!text.empty() && wants_more()) {
    const Character character = first_character(text);
    text.remove_prefix(character.bytes);
    std::array<CodePoint, 8> parts{};  // No canonical decomposition has more than four.
    const utf8proc_ssize_t count =
        utf8proc_decompose_char(static_cast<CodePoint>(character.code), parts.data(), parts.size(),
                                UTF8PROC_DECOMPOSE, nullptr);
    for (const CodePoint code : std::span(parts).first(std::max<utf8proc_ssize_t>(count, 0))) {
      const Role role = role_of(code);
      if (role == Role::space || role == Role::own_word) end_word();
      if (role == Role::in_word || role == Role::own_word) append_lower_case(code, word);
      if (role == Role::own_word) end_word();
    }
  }
  end_word();
}

}  // namespace

Tokenizer::Tokenizer(std::string vocabulary) : vocabulary_(std::move(vocabulary)) {
  const std::vector<std::string_view> pieces = split(vocabulary_, '\n');
  first_pieces_.reserve(pieces.size());
  for (Token token = 0; token < pieces.size(); ++token) {
    const std::string_view piece = pieces[token];
    if (piece.starts_with("##")) {
      later_pieces_.emplace(piece.substr(2), token);
    } else {
      first_pieces_.emplace(piece, token);
    }
    longest_piece_ = std::max(longest_piece_, piece.size());
  }
  unknown_ = special_token("[UNK]");
  start_ = special_token("[CLS]");
  separator_ = special_token("[SEP]");
}

Token Tokenizer::special_token(std::string_view name) const {
  const auto piece = first_pieces_.find(name);
  if (piece == first_pieces_.end())
    throw Error(ErrorCode::damaged, fmt::format("the model's vocabulary lacks {}", name));
  return piece->second;
}

// Takes the longest piece each time. A word that cannot be covered so is unknown as a whole.
void Tokenizer::append_pieces(std::string_view word, std::vector<Token>& tokens) const {
  constexpr std::size_t max_word_characters = 100;
  if (count_characters(word) > max_word_characters) {
    tokens.push_back(unknown_);
    return;
  }
  const std::size_t tokens_before = tokens.size();
  for (const Pieces* pieces = &first_pieces_; !word.empty(); pieces = &later_pieces_) {
    auto piece = pieces->end();
    for (auto size = std::min(word.size(), longest_piece_); size > 0 && piece == pieces->end();
         --size) {
      piece = pieces->find(word.substr(0, size));
    }
    if (piece == pieces->end()) {
      tokens.resize(tokens_before);
      tokens.push_back(unknown_);
      return;
    }
    tokens.push_back(piece->second);
    word.remove_prefix(piece->first.size());
  }
}

std::vector<Token> Tokenizer::tokenize(std::string_view text, std::size_t max_tokens) const {
  std::vector<Token> tokens;
  for_each_word(
      text, [&] { return tokens.size() < max_tokens; },
      [&](std::string_view word) { append_pieces(word, tokens); });
  tokens.resize(std::min(tokens.size(), max_tokens));
  return tokens;
}

Sequence Tokenizer::encode(std::string_view text, std::size_t max_tokens) const {
  Sequence sequence{.tokens = tokenize(text, max_tokens - 2)};
  sequence.tokens.insert(sequence.tokens.begin(), start_);
  sequence.tokens.push_back(separator_);
  sequence.first_segment = sequence.tokens.size();
  return sequence;
}

Sequence Tokenizer::encode_pair(std::string_view query, std::string_view passage,
                                std::size_t max_tokens) const {
  const std::size_t room = max_tokens - 3;
  std::vector<Token> second = tokenize(passage, room);
  // Without this, a long query would give every passage the same score.
  const std::size_t kept_for_passage = std::min(second.size(), room / 4);
  Sequence sequence = encode(query, max_tokens - 1 - kept_for_passage);
  second.resize(std::min(second.size(), max_tokens - 1 - sequence.tokens.size()));
  sequence.tokens.insert(sequence.tokens.end(), second.begin(), second.end());
  sequence.tokens.push_back(separator_);
  return sequence;
}

}  // namespace annals::inference
