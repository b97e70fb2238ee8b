// Regular expressions in RE2's syntax, which match in linear time.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text_range.hpp"

namespace re2 {
class FilteredRE2;
class RE2;
}  // namespace re2

namespace annals {

// Safe to share between threads. ^ and $ match at the ends of each line.
class Pattern {
 public:
  // Throws bad_input, with a message that points at the fault.
  explicit Pattern(std::string_view expression, bool ignore_case = false);
  // The expression that matches exactly `text`.
  [[nodiscard]] static std::string quote(std::string_view text);

  // Cheaper than find(), which compiles the pattern backwards too, to learn where a match starts.
  [[nodiscard]] bool is_in(std::string_view text) const;
  // The first match that starts at or after `from`.
  [[nodiscard]] std::optional<TextRange> find(std::string_view text, std::size_t from = 0) const;

  struct Match {
    TextRange whole;
    TextRange group;  // The first capturing group; the whole match if there is none.
  };
  [[nodiscard]] std::optional<Match> find_with_group(std::string_view text, std::size_t from) const;

  // The first match, or with `is_whole` all of a text that has one, becomes `replacement`, in which
  // $1 is a group.
  [[nodiscard]] std::string replace(std::string_view text, std::string_view replacement,
                                    bool is_whole) const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

// The literals of which a pattern needs some, to rule a text out without matching it.
class RequiredLiterals {
 public:
  // Of a valid expression. Literals of fewer than `shortest` bytes are not relied on.
  RequiredLiterals(std::string_view expression, bool ignore_case, int shortest);

  // In lower case, whether or not the pattern ignores case.
  [[nodiscard]] const std::vector<std::string>& literals() const { return literals_; }
  // Whether a text can match that holds only the literals at these places in the list.
  [[nodiscard]] bool suffice(const std::vector<int>& held) const;

 private:
  std::shared_ptr<re2::FilteredRE2> filter_;
  std::vector<std::string> literals_;
};

}  // namespace annals
