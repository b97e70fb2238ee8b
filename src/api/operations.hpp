// The operation table. Parsing, help and JSON all come from it; a frontend holds no logic.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "api/arguments.hpp"
#include "api/context.hpp"
#include "api/results.hpp"

namespace annals::api {

// Whatever destroys, runs a command or writes to a named path is for the command line only,
// where an agent's own permission prompt sees it.
// Over HTTP, one that changes the board takes a POST.
enum class Frontends : std::uint8_t { command_line, all, all_to_write };

struct Operation {
  std::string_view name;  // One word, or two.
  std::string_view summary;
  std::string_view examples;  // One a line, without the program's name.
  std::span<const Parameter> parameters;
  Frontends frontends = Frontends::command_line;
  bool is_local = false;  // It is about this machine, even where a server is chosen.
  // It only reads the history, so it can answer from what is readable of a damaged one.
  bool survives_damage = false;
  // Null for a command that starts another frontend.
  Result (*run)(Context& context, const Arguments& arguments) = nullptr;
};

// Runs its handler, and again on a salvaged copy if it meets damage that it can survive.
[[nodiscard]] Result perform(const Operation& operation, Context& context,
                             const Arguments& arguments);

[[nodiscard]] std::span<const Operation* const> operations();
// Null if there is none.
[[nodiscard]] const Operation* operation_named(std::string_view name);
// Those that every operation takes.
[[nodiscard]] std::span<const Parameter> common_parameters();

}  // namespace annals::api
