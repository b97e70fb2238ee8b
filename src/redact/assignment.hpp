// A secret-like name and what joins it to a value, in shell, configuration, prose or code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "redact/names.hpp"
#include "redact/scan.hpp"

namespace annals::redact {

enum class Joint : std::uint8_t {
  flag,    // --name value, --name=value
  equals,  // name=value
  spaced,  // name = value, name := value, name => value
  colon,   // name: value
  markup,  // <name>value</name>
  loose,   // name value, name is value, name:value, ("name", "value")
};

struct Assignment {
  Span name;
  NameMeaning meaning;
  Joint joint = Joint::equals;
  std::size_t value_begin = 0;
};

// The assignment to the name that holds `offset`, if the name may be that of a secret.
// Reads no further than the lookaround.
[[nodiscard]] std::optional<Assignment> read_assignment(const Scan& scan, std::size_t offset);

// Whether an unquoted value is code that yields the secret: a call, a variable or a type.
[[nodiscard]] bool is_code(const Scan& scan, const Assignment& assignment, Span value);

}  // namespace annals::redact
