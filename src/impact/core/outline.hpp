// A file as its parts, so that two versions show which parts changed.
#pragma once

#include <functional>
#include <optional>

#include "base/hash.hpp"
#include "impact/core/tokens.hpp"

namespace annals::impact {

// A function's body, a block in one, or a package in a lockfile.
struct Unit {
  std::string name;
  // Of its own text, and of all that encloses it. It stays the same while the unit means the same.
  Hash key = 0;
  std::size_t begin = 0;  // In bytes, with a function's heading where coverage counts that.
  std::size_t end = 0;
};

// The first unit is the file's top level. A unit comes after those that enclose it.
using Outline = std::vector<Unit>;

// For a file with no parts.
[[nodiscard]] Outline single_unit(Hash key);

// A unit, by its tokens. Those of the bodies inside it do not count towards its key.
struct Body {
  std::string name;
  std::size_t first = 0;
  std::size_t last = 0;     // Past it.
  std::size_t heading = 0;  // The token at which the unit's bytes begin.
  Hash hoisted = 0;         // Of what in it acts on the enclosing unit, though it never runs.
};

// `bodies` are in the order of the text. `hash_of` gives what a token adds to a key, or zero.
[[nodiscard]] Outline outline_of(const Tokens& tokens, const std::vector<Body>& bodies,
                                 const std::function<Hash(std::size_t)>& hash_of);

// The text between a token and the one before: space, comments and quotes.
[[nodiscard]] std::string_view gap_before(const Tokens& tokens, std::size_t at);

}  // namespace annals::impact
