// Tokens of Go and Rust, which differ from each other only in their strings and comments.
#pragma once

#include "impact/core/tokens.hpp"

namespace annals::impact {

struct Dialect {
  bool has_backquotes = false;   // Raw strings, as in Go.
  bool has_hash_quotes = false;  // r#"…"#, as in Rust.
  bool nests_comments = false;
};

[[nodiscard]] Tokens lex_braced(std::string_view source, Dialect dialect);

}  // namespace annals::impact
