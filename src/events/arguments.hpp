// Reads and sets a call's arguments and edits.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "events/event.hpp"

namespace annals {

// One of a call's arguments, valid while the call is unchanged. As with json::Value, a missing
// member gives an empty view and never an error.
class ArgumentView {
 public:
  ArgumentView() = default;
  // The object that holds them all. It does not exist if their structure is not known.
  explicit ArgumentView(const Event& call);

  [[nodiscard]] bool exists() const { return type() != Argument::Type::null; }
  [[nodiscard]] Argument::Type type() const;
  [[nodiscard]] std::string_view name() const;
  [[nodiscard]] TextRange range() const;
  [[nodiscard]] std::string_view text() const;  // Of a literal too.

  // The members of an object, or the items of a list.
  [[nodiscard]] std::vector<ArgumentView> children() const;
  [[nodiscard]] ArgumentView operator[](std::string_view name) const;
  // The first of these members that exists.
  [[nodiscard]] ArgumentView first_of(std::span<const std::string_view> names) const;
  [[nodiscard]] ArgumentView first_of(std::initializer_list<std::string_view> names) const {
    return first_of(std::span(names));
  }

 private:
  const Event* call_ = nullptr;
  std::size_t index_ = 0;
};

// Gives the call its arguments and, unless it has one, the text that is searched and shown: a
// "name: value" line for each. Anything but an object becomes the one argument "input".
void set_arguments(Event& call, json::Value arguments);
// For a call whose text is "input: " and then its one argument.
void set_text_as_input(Event& call);
// The range of `piece` in the call's text. If no argument equals it, it is appended to
// `unsearched_text`.
[[nodiscard]] TextRange range_for(Event& call, std::string_view piece);

// What an edit replaces, and by what.
[[nodiscard]] std::string old_text(const Event& call, const FileEdit& edit);
[[nodiscard]] std::string new_text(const Event& call, const FileEdit& edit);

}  // namespace annals
