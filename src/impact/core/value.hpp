// A tool's settings as a tree, whatever they were written in. A part may be unknown.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash.hpp"

namespace annals::impact {

struct Value {
  enum class Kind : std::uint8_t { unknown, absent, text, regex, list, object, truth };

  Kind kind = Kind::unknown;
  std::string text;  // Also a number's or a false one's, where it was read from TOML.
  std::vector<std::string> keys;
  std::vector<Value> items;  // Or an object's values.
  bool is_partial = false;   // An object with members that are not known.

  [[nodiscard]] bool is_text() const { return kind == Kind::text; }
  [[nodiscard]] bool is_object() const { return kind == Kind::object; }
  [[nodiscard]] bool is_set() const { return kind != Kind::absent; }
  [[nodiscard]] bool is_false() const { return kind == Kind::absent && text == "false"; }
  // Of a key that is there twice, the last.
  [[nodiscard]] const Value& operator[](std::string_view key) const;
  // A list's items, or else this value alone, if it is set.
  [[nodiscard]] std::vector<Value> as_list() const;
  // Those of as_list() that are texts.
  [[nodiscard]] std::vector<std::string> texts() const;
  [[nodiscard]] bool is_all_texts() const { return texts().size() == as_list().size(); }
  [[nodiscard]] Hash hash(Hash seed = 0) const;
};

// These are unknown if the text is not of that format.
[[nodiscard]] Value read_json(std::string_view text);
[[nodiscard]] Value read_yaml(std::string_view text);
// Throws `bad_input`.
[[nodiscard]] Value read_toml(std::string_view text);
// The keys of one section of an INI file, such as "[pytest]". Absent if there is none.
[[nodiscard]] Value read_ini(std::string_view text, std::string_view heading);

}  // namespace annals::impact
