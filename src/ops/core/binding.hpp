// Binds parameters to the members of a struct, so that a handler gets typed arguments:
//
//   struct GreetArguments {
//     std::string name;
//     std::optional<std::int64_t> times;
//   };
//   constexpr auto greet_parameters = parameters_of<GreetArguments>(
//       positional<&GreetArguments::name>("name", "NAME", "whom to greet", Use::required),
//       option<&GreetArguments::times>("times", "N", "how often"));
//
// The member's type decides the parameter's, and so what help, MCP and the page say of it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "ops/core/parameter.hpp"

namespace annals::ops {

// One overload for each type that a member may have. A member whose parameter was not given keeps
// its default. One that holds a single value takes the last.
void read_values(std::span<const std::string> values, bool& member);
void read_values(std::span<const std::string> values, std::string& member);
void read_values(std::span<const std::string> values, std::optional<std::string>& member);
void read_values(std::span<const std::string> values, std::vector<std::string>& member);
void read_values(std::span<const std::string> values, std::int64_t& member);
void read_values(std::span<const std::string> values, std::optional<std::int64_t>& member);
void read_values(std::span<const std::string> values, std::vector<std::int64_t>& member);
void read_values(std::span<const std::string> values, std::optional<Duration>& member);
void read_values(std::span<const std::string> values, Period& member);

template <class Value, class... Candidates>
inline constexpr bool is_any_of = (std::is_same_v<Value, Candidates> || ...);

template <class Struct, class Value>
constexpr Type parameter_type(Value Struct::* /*member*/) {
  if (is_any_of<Value, bool>) return Type::flag;
  if (is_any_of<Value, std::int64_t, std::optional<std::int64_t>, std::vector<std::int64_t>>)
    return Type::count;
  if (is_any_of<Value, std::optional<Duration>>) return Type::duration;
  return is_any_of<Value, Period> ? Type::time : Type::text;
}

template <class Struct, class Value>
constexpr bool holds_several(Value Struct::* /*member*/) {
  return is_any_of<Value, std::vector<std::string>, std::vector<std::int64_t>>;
}

template <auto member>
struct BoundParameter {
  Parameter parameter;
};

// --name
template <auto member>
constexpr BoundParameter<member> flag(std::string_view name, std::string_view help) {
  static_assert(parameter_type(member) == Type::flag, "a flag's member is a bool");
  return {{.name = name, .type = Type::flag, .help = help}};
}

// --name VALUE. It may be repeated if its member is a vector.
template <auto member>
constexpr BoundParameter<member> option(std::string_view name, std::string_view placeholder,
                                        std::string_view help,
                                        Use use = holds_several(member) ? Use::repeatable
                                                                        : Use::option) {
  static_assert(parameter_type(member) != Type::flag, "a bool is bound by flag()");
  return {{.name = name,
           .type = parameter_type(member),
           .placeholder = placeholder,
           .help = help,
           .use = use}};
}

// A bare word on the command line. Over MCP and HTTP it goes by its name.
template <auto member>
constexpr BoundParameter<member> positional(std::string_view name, std::string_view placeholder,
                                            std::string_view help, Use use) {
  return option<member>(name, placeholder, help, use);
}

template <class Arguments, auto... members>
struct ParameterList {
  std::array<Parameter, sizeof...(members)> declared;

  // Cannot fail, because RawArguments::add() has checked each value.
  [[nodiscard]] Arguments parse([[maybe_unused]] const RawArguments& raw) const {
    Arguments arguments;
    [[maybe_unused]] std::size_t next = 0;
    (read_values(raw.values(declared[next++].name), arguments.*members), ...);
    return arguments;
  }
};

// In the order of the help. A member may be one of a base of `Arguments`.
template <class Arguments, auto... members>
constexpr ParameterList<Arguments, members...> parameters_of(BoundParameter<members>... bound) {
  return {{bound.parameter...}};
}

struct NoArguments {};
inline constexpr auto no_parameters = parameters_of<NoArguments>();

template <auto member>
inline constexpr auto dry_run_parameter =
    flag<member>("dry-run", "say what would happen, and change nothing");

}  // namespace annals::ops
