// BERT's uncased WordPiece tokenizer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace annals::inference {

using Token = std::uint32_t;

// What a model reads: [CLS] text [SEP], or [CLS] query [SEP] passage [SEP].
struct Sequence {
  std::vector<Token> tokens;
  std::size_t first_segment = 0;  // The number of tokens before the passage.
};

// Unlike Hugging Face's, it takes "[SEP]" in a text for ordinary characters. Threads may share it.
class Tokenizer {
 public:
  // `vocabulary` has one piece a line, and a piece that continues a word starts with "##".
  explicit Tokenizer(std::string vocabulary);
  Tokenizer(const Tokenizer&) = delete;
  Tokenizer& operator=(const Tokenizer&) = delete;

  // `max_tokens` must leave room for [CLS] and each [SEP].
  [[nodiscard]] Sequence encode(std::string_view text, std::size_t max_tokens) const;
  // The passage is cut first, though not below a quarter of the room.
  [[nodiscard]] Sequence encode_pair(std::string_view query, std::string_view passage,
                                     std::size_t max_tokens) const;

 private:
  using Pieces = std::unordered_map<std::string_view, Token>;

  [[nodiscard]] std::vector<Token> tokenize(std::string_view text, std::size_t max_tokens) const;
  void append_pieces(std::string_view word, std::vector<Token>& tokens) const;
  [[nodiscard]] Token special_token(std::string_view name) const;

  std::string vocabulary_;
  Pieces first_pieces_;
  Pieces later_pieces_;  // Without their "##".
  std::size_t longest_piece_ = 0;
  Token unknown_ = 0;
  Token start_ = 0;
  Token separator_ = 0;
};

}  // namespace annals::inference
