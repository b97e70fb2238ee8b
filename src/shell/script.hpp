// The one parser of shell command lines, in bash's syntax. Nothing is expanded or run.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace annals::shell {

struct Word {
  std::string text;       // Without quotes and escapes. An expansion stands as it was written.
  std::size_t begin = 0;  // Of the word in the source, with its quotes.
  std::size_t end = 0;
  bool is_quoted = false;  // In whole or in part.
  bool expands = false;    // It holds a variable or a substitution, so its value is not known.
};

struct Redirection {
  std::string descriptor;  // The "2" of "2>&1". Empty where the operator implies it.
  std::string op;          // "<", ">", ">>", ">&", "&>", "<<", "<<<" and the like.
  Word target;             // For a here-document, its delimiter.
  Word document;           // The lines of a here-document.
};

// A simple command. The redirections of a loop or a group make one that has no words.
struct Command {
  std::vector<Word> assignments;  // NAME=VALUE, before the program.
  std::vector<Word> words;
  std::vector<Redirection> redirections;
  // The position in the script of the last command before the "|" that this one reads.
  std::optional<std::size_t> piped_from;
  bool is_captured = false;  // Its output goes into a pipe or a substitution.
  // Where `cd` has led: empty for the starting folder, and nothing if that cannot be told.
  std::optional<std::string> folder;
};

struct Script {
  // In every branch and function. A substitution comes before the command that holds it.
  std::vector<Command> commands;
  bool is_well_formed = true;
};

// Takes any text, in linear time. Past a mistake, it reads on as well as it can.
[[nodiscard]] Script parse(std::string_view source);

}  // namespace annals::shell
