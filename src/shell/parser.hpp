// The parser's state. Words hold commands and commands hold words, so one class reads both:
// words in words.cpp, and commands in grammar.cpp.
#pragma once

#include <algorithm>
#include <initializer_list>

#include "shell/script.hpp"

namespace annals::shell {

class Parser {
 public:
  Parser(std::string_view source, std::size_t begin) : source_(source), at_(begin) {}

  [[nodiscard]] Script read_script();
  [[nodiscard]] Word read_word();

 private:
  // Counts one level of nesting while it lives. Past the limit, the rest of the source is dropped.
  class Level {
   public:
    explicit Level(Parser& parser);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --parser_->depth_; }

   private:
    Parser* parser_;
  };

  // A here-document, whose lines start after the next line end.
  struct PendingDocument {
    std::size_t begin = 0;  // Of its delimiter, which tells it from the others.
    std::string delimiter;
    bool strips_tabs = false;
    bool is_literal = false;
    std::optional<std::size_t> command;  // Set once the command is in the script.
  };

  [[nodiscard]] bool at_end() const { return at_ >= source_.size(); }
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < source_.size() ? source_[at_ + ahead] : '\0';
  }
  [[nodiscard]] bool sees(std::string_view text) const {
    return source_.substr(std::min(at_, source_.size())).starts_with(text);
  }
  void advance(std::size_t bytes = 1) { at_ = std::min(at_ + bytes, source_.size()); }
  bool take(std::string_view text);
  void expect(std::string_view text);

  // words.cpp
  [[nodiscard]] bool ends_word(std::size_t at) const;
  [[nodiscard]] bool sees_arithmetic() const;
  void read_piece(Word& word);
  void read_escape(Word& word);
  void read_single_quoted(Word& word);
  void read_ansi_quoted(Word& word);
  void read_double_quoted(Word& word);
  bool read_expansion(Word& word);
  void skip_enclosed(char open, char close);
  void mark_captured_from(std::size_t first);
  void read_backquoted();
  void read_substitution();
  void read_documents();
  [[nodiscard]] Word read_document(const PendingDocument& pending);

  // grammar.cpp
  [[nodiscard]] bool sees_keyword(std::string_view keyword) const;
  bool take_keyword(std::initializer_list<std::string_view> keywords);
  [[nodiscard]] bool sees_closer() const;
  void skip_blanks();
  void skip_blank_lines();
  void read_to_end();
  void read_list();
  void read_pipeline();
  void read_command();
  bool read_compound();
  void read_loop_head();
  void read_case();
  void read_condition();
  void read_simple_command();
  bool read_redirection(Command& command);
  void add(Command command);
  void change_folder(const Command& command);

  std::string_view source_;  // Shortened while a part of it is read by itself.
  std::size_t at_;
  int depth_ = 0;
  Script script_;
  std::vector<PendingDocument> documents_;
  std::optional<std::string> folder_{std::in_place};
};

}  // namespace annals::shell
