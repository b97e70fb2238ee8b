// A query's words, as the parser takes them. Private to src/graph.
#pragma once

#include "graph/syntax.hpp"

namespace annals::graph {

struct Word {
  enum class Sort : std::uint8_t { end, name, quoted_name, mark, number, text, parameter };
  Sort sort = Sort::end;
  std::string text;
  std::size_t offset = 0;
  std::size_t end = 0;
};

class Words {
 public:
  explicit Words(std::string_view query);

  [[nodiscard]] const Word& peek(std::size_t ahead = 0) const {
    return words_[std::min(at_ + ahead, words_.size() - 1)];
  }
  const Word& next();
  // A mark, or a keyword in lower case.
  [[nodiscard]] bool sees(std::string_view word, std::size_t ahead = 0) const;
  bool take(std::string_view word);
  void expect(std::string_view word);
  [[nodiscard]] bool sees_name(std::size_t ahead = 0) const {
    return peek(ahead).sort == Word::Sort::name || peek(ahead).sort == Word::Sort::quoted_name;
  }
  std::string take_name();
  // From that offset up to the last word taken.
  [[nodiscard]] std::string text_since(std::size_t offset) const;

  [[nodiscard]] Error error(std::string_view reason) const {
    return error_at(query_, peek().offset, reason);
  }
  [[nodiscard]] Error expected(std::string_view what) const;
  [[nodiscard]] Error unsupported(std::string_view what) const {
    return error(std::string(what) + " not supported");
  }

 private:
  std::size_t read_word(std::size_t at);
  std::size_t read_quoted(std::size_t at, std::string& text) const;

  std::string_view query_;
  std::vector<Word> words_;
  std::size_t at_ = 0;
};

}  // namespace annals::graph
