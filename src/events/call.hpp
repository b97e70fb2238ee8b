// The structure of a tool call. Its long texts are ranges of the event's own text, so nothing is
// stored twice, and one redaction covers both.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/text_range.hpp"

namespace annals {

// What a tool does, whatever its host calls it. The numbers are stored.
enum class ToolKind : std::uint8_t {
  other = 0,
  shell = 1,
  read = 2,
  write = 3,  // A whole file.
  edit = 4,   // Part of a file.
  remove = 5,
  patch = 6,  // Any number of files.
  subagent = 7,
  todo = 8,      // Replaces the todo list.
  question = 9,  // Waits for the person.
  wait = 10,     // Waits for a process or a subagent.
  script = 11,   // Makes other calls, which are events of their own.
};

[[nodiscard]] std::string_view name_of(ToolKind kind);
[[nodiscard]] std::optional<ToolKind> tool_kind_named(std::string_view name);

// One value of a call's arguments. They are listed depth first, from the object that holds them:
//
//   {"path": "a", "edits": [{"old": "x"}]}   object(4)  text  list(2)  object(1)  text
struct Argument {
  // The numbers are stored. A literal is a number, true or false.
  enum class Type : std::uint8_t { null = 0, text = 1, literal = 2, object = 3, list = 4 };

  Type type = Type::null;
  std::string name;             // Empty in a list.
  std::size_t descendants = 0;  // Of an object or a list.
  TextRange value;              // Of a text or a literal.

  bool operator==(const Argument&) const = default;
};

// One change that a call asks for. Whether it was made is up to the call's result.
struct FileEdit {
  // The numbers are stored.
  enum class Kind : std::uint8_t { replace = 0, write = 1, remove = 2, move = 3 };

  Kind kind = Kind::replace;
  std::string path;      // As the call names it.
  std::string moved_to;  // Of a move.
  TextRange before;      // Empty for an insertion, or if the call does not say.
  TextRange after;
  // `after` holds the lines of a patch, each behind its sign, and so stands for both texts.
  bool is_hunk = false;

  bool operator==(const FileEdit&) const = default;
};

[[nodiscard]] std::string_view name_of(FileEdit::Kind kind);
[[nodiscard]] std::optional<FileEdit::Kind> edit_kind_named(std::string_view name);

}  // namespace annals
