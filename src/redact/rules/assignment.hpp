// A secret-like name and what joins it to a value, in shell, configuration, prose or code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "redact/names.hpp"
#include "redact/scan.hpp"
#include "redact/values.hpp"

namespace annals::redact {

enum class Joint : std::uint8_t {
  flag,      // --name value, --name=value
  equals,    // name=value
  spaced,    // name = value, name := value, name => value
  colon,     // name: value
  field,     // The value has a line or a field of its own: `name: NAME`, then `value: value`.
  block,     // name: |, and the lines below
  markup,    // <name>value</name>
  compared,  // name == "value"
  loose,     // name value, name is value, name:value, ("name", "value"), | name | value |
};

struct Link {
  Joint joint = Joint::equals;
  std::size_t value_begin = 0;
};

struct Assignment {
  TextRange name;
  NameMeaning meaning;
  Joint joint = Joint::equals;
  std::size_t value_begin = 0;
};

// The assignment to the name that holds `offset`, if the name may be that of a secret.
// Reads no further than a few lines of the usual length.
[[nodiscard]] std::optional<Assignment> read_assignment(const Scan& scan, std::size_t offset);

// As in ${NAME:-default}.
[[nodiscard]] bool is_in_expansion(const Scan& scan, TextRange name);

// Links that reach past something else, in distant_values.cpp.

// From a name that is itself a value or a heading to the `value` or `default` that goes with it,
// as in manifests, XML, Terraform and CloudFormation.
[[nodiscard]] std::optional<Link> link_to_value_field(const Scan& scan, TextRange name);
// From <name> to what the element holds.
[[nodiscard]] std::optional<Link> link_into_element(const Scan& scan, TextRange name);
// From a sign that ends its line to the value below it.
[[nodiscard]] std::optional<Link> link_to_next_line(const Scan& scan, TextRange name,
                                                    std::size_t from);
// From the end of an expression to the string after ||, ??, `or` and the like.
[[nodiscard]] std::optional<Link> link_to_fallback(const Scan& scan, std::size_t from);
// From the start of SecretStr("…") or getenv("NAME", "…") to that string.
[[nodiscard]] std::optional<Link> link_into_call(const Scan& scan, std::size_t from);

// Whether the value is the secret itself, and not code that yields it or text about it.
[[nodiscard]] bool is_secret(const Scan& scan, const Assignment& assignment, const Value& value);
// Whether an unquoted value is a call, an index, a member or another expression.
[[nodiscard]] bool is_expression(const Scan& scan, TextRange value);

}  // namespace annals::redact
