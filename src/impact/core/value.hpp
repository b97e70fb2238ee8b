// What a JavaScript expression is, as far as that can be told without running it. This also reads
// JSON with comments. A path from the file's own place starts with a slash, which is the top.
#pragma once

#include <map>
#include <optional>

#include "impact/core/tokens.hpp"

namespace annals::impact {

struct Value {
  enum class Kind : std::uint8_t { unknown, absent, text, regex, list, object, truth };

  Kind kind = Kind::unknown;
  std::string text;
  std::vector<std::string> keys;
  std::vector<Value> items;  // Or an object's values.
  bool is_partial = false;   // An object with members that are not known.

  [[nodiscard]] bool is_text() const { return kind == Kind::text; }
  [[nodiscard]] bool is_object() const { return kind == Kind::object; }
  [[nodiscard]] bool is_set() const { return kind != Kind::absent; }
  // Of a key that is there twice, the last.
  [[nodiscard]] const Value& operator[](std::string_view key) const;
  // A list's items, or else this value alone, if it is set.
  [[nodiscard]] std::vector<Value> as_list() const;
  // Those of as_list() that are texts.
  [[nodiscard]] std::vector<std::string> texts() const;
};

class Evaluator {
 public:
  // `tokens` must outlive this.
  Evaluator(const Tokens& tokens, std::string_view path)
      : tokens_(&tokens), path_("/" + std::string(path)) {}

  // Of the expression that starts at this token.
  [[nodiscard]] Value at(std::size_t start);

 private:
  Value whole(std::size_t at);
  Value operand(std::size_t& at);
  Value primary(std::size_t& at);
  Value named(std::size_t& at);
  Value of_template(std::size_t open);
  Value list(std::size_t open);
  Value object(std::size_t open);
  Value call(std::string_view function, std::size_t open);
  Value constant(std::string_view name);
  [[nodiscard]] bool is_binding(std::size_t at) const;

  const Tokens* tokens_;
  std::string path_;
  int depth_ = 0;
  std::size_t fuel_ = 0;
  std::map<std::string_view, std::size_t> constants_;  // Where each one's value starts; else zero.
  std::vector<std::uint32_t> parents_;  // One more than the place of each token's group.
};

// Unknown if it is not JSON.
[[nodiscard]] Value read_data(std::string_view text);

}  // namespace annals::impact
