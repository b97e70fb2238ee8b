// What a JavaScript expression is, as far as that can be told without running it.
// A path from the file's own place starts with a slash, which is the top.
#pragma once

#include <map>

#include "impact/core/tokens.hpp"
#include "impact/core/value.hpp"

namespace annals::impact {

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
  void find_constants();
  Value constant(std::string_view name);
  [[nodiscard]] bool is_binding(std::size_t at) const;

  const Tokens* tokens_;
  std::string path_;
  int depth_ = 0;
  std::size_t fuel_ = 0;
  std::map<std::string_view, std::size_t> constants_;  // Where each one's value starts; else zero.
  std::vector<std::uint32_t> parents_;  // One more than the place of each token's group.
};

// JSON, with comments and trailing commas. Unknown if it is not that.
[[nodiscard]] Value read_data(std::string_view text);

}  // namespace annals::impact
