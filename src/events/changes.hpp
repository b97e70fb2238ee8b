// The changes to files that a call asks for, through an edit tool or through the shell.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "events/event.hpp"

namespace annals {

struct FileChange {
  using Kind = FileEdit::Kind;

  Kind kind = Kind::replace;
  // As the call names it, after any `cd`. Empty if a variable or a script decides it.
  std::string path;
  // Either may begin and end in the middle of a line. Both are empty if the call does not say.
  std::string before;
  std::string after;
  std::string moved_to;
  bool is_everywhere = false;  // It replaces each occurrence, as sed does.

  bool operator==(const FileChange&) const = default;
};

// In the order in which they apply. Whether they were made is up to the call's result.
[[nodiscard]] std::vector<FileChange> changes_of(const Event& call);

// Those that can be read from a command line: text that it redirects into a file, `sed -i` and
// `perl -i`, patches, `mv`, `rm`, and the texts of an inline script that writes a file.
[[nodiscard]] std::vector<FileChange> changes_of_command(std::string_view line);
// Whether its last command changes a file, so that its exit status is that of the change.
[[nodiscard]] bool ends_with_a_change(std::string_view line);

}  // namespace annals
