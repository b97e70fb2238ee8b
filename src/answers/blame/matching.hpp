// Finds the text of a change in a file as it is now. Both are squeezed first, so they match
// however a formatter has indented, wrapped or quoted them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "events/changes.hpp"

namespace annals::answers {

// Lines that are squeezed and joined. A blank one, or one of only punctuation, is empty.
class SqueezedLines {
 public:
  explicit SqueezedLines(const std::vector<std::string_view>& lines);

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] std::size_t count() const { return starts_.size() - 1; }
  [[nodiscard]] std::size_t begin_of(std::size_t line) const { return starts_[line]; }
  [[nodiscard]] std::size_t end_of(std::size_t line) const { return starts_[line + 1]; }
  [[nodiscard]] std::string_view line(std::size_t line) const;
  [[nodiscard]] std::size_t line_at(std::size_t offset) const;

 private:
  std::string text_;
  std::vector<std::size_t> starts_{0};
};

// For each line of `after`, whether `before` lacks it.
[[nodiscard]] std::vector<bool> added_lines(const std::vector<std::string_view>& before,
                                            const std::vector<std::string_view>& after);

// A line of the file that a change may have written.
struct LineMatch {
  // The weakest first.
  enum class Evidence : std::uint8_t {
    part_of_line,  // The change wrote some words of it.
    repeated,      // The matching text is also elsewhere in the file.
    distinct,
  };

  std::size_t line = 0;
  Evidence evidence = Evidence::part_of_line;
  std::size_t bytes = 0;  // Of the whole stretch of text that matches around it.
};

class LineMatcher {
 public:
  explicit LineMatcher(const std::vector<std::string_view>& lines);

  [[nodiscard]] const SqueezedLines& file() const { return file_; }
  [[nodiscard]] bool is_unique(std::size_t line) const { return is_unique_[line]; }
  // Only lines that the change added, and not those that it quotes to show the place.
  [[nodiscard]] std::vector<LineMatch> match(const FileChange& change) const;

 private:
  class Placement;

  // A stretch that the change and the file share, and that cannot be made longer.
  struct Run {
    std::size_t in_change = 0;
    std::size_t in_file = 0;
    std::size_t bytes = 0;
  };

  [[nodiscard]] std::size_t bucket_of(std::string_view text) const;
  [[nodiscard]] std::vector<Run> runs_of(const SqueezedLines& change) const;
  [[nodiscard]] bool holds_a_unique_line(const Run& run) const;

  SqueezedLines file_;
  std::vector<bool> is_unique_;  // By line.
  // A hash table of the file's offsets, by the bytes that follow each. Zero ends a chain, so an
  // offset is stored plus one.
  std::vector<std::uint32_t> chain_starts_;
  std::vector<std::uint32_t> chain_links_;
};

}  // namespace annals::answers
