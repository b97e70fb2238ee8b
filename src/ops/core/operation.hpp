// One row of the operation table. Parsing, help, the man page, completions, HTTP routes and MCP
// tools all come from these rows, so a frontend holds no rule of its own.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "ops/context/context.hpp"
#include "ops/core/binding.hpp"
#include "ops/core/parameter.hpp"
#include "ops/core/result.hpp"

namespace annals::ops {

// Whatever destroys, runs a command or writes to a named path is for the command line only,
// where an agent's own permission prompt sees it.
// Over HTTP, one that changes the board takes a POST.
enum class Frontends : std::uint8_t { command_line, all, all_to_write };

// A function and the parameters that fill its arguments. `handler` below makes one.
struct Handler {
  std::span<const Parameter> parameters;
  // Null for a command that starts another frontend.
  Result (*run)(Context& context, const RawArguments& arguments) = nullptr;
};

template <auto run, const auto& parameters>
Result run_with_typed_arguments(Context& context, const RawArguments& arguments) {
  return run(context, parameters.parse(arguments));
}

// `run` takes a Context and the struct of `parameters`, and returns anything that makes a Result.
template <auto run, const auto& parameters>
inline constexpr Handler handler{.parameters = parameters.declared,
                                 .run = run_with_typed_arguments<run, parameters>};

// For a command such as `serve`, whose frontend parses the arguments itself.
template <const auto& parameters>
inline constexpr Handler handled_by_frontend{.parameters = parameters.declared};

// How MCP offers an operation. Every word here costs each agent context, so a tool offers only
// some of the parameters.
struct McpTool {
  std::string_view name;
  std::string_view description;
  // For a tool that stands for a group such as `task`: the second words that its argument "action"
  // chooses from. The first is the default.
  std::string_view actions;
  std::string_view parameters;  // Their names, with spaces between.
  std::string_view fixed_flag;  // One that is always set.
  std::int64_t max_limit = 0;   // If not zero, a larger "limit" is lowered to this.
  std::size_t columns = 0;      // If not zero, the rows of its tables are cut to this width.
  bool only_reads = true;
  bool needs_caller = false;  // Though it only reads, its answer depends on who asks.
  int position = INT32_MAX;   // In the list of tools, lowest first.
};

struct Operation {
  std::string_view name;  // One word, or two.
  std::string_view summary;
  std::string_view examples;  // One a line, without the program's name.
  Frontends frontends = Frontends::command_line;
  bool is_local = false;  // It is about this machine, even where a server is chosen.
  // It runs in `annals-network`, for HTTP, or for iconv, which a static program cannot use.
  bool needs_shared_libraries = false;
  // It only reads the history, so it can answer from what is readable of a damaged one.
  bool survives_damage = false;
  bool streams = false;  // It may print, or let another program print, before it answers.
  Handler handler;
  std::span<const McpTool> tools;

  [[nodiscard]] std::span<const Parameter> parameters() const { return handler.parameters; }
  [[nodiscard]] bool starts_frontend() const { return handler.run == nullptr; }
  // What is offered to read over HTTP never asks, serves or changes anything.
  [[nodiscard]] bool may_be_paged() const { return frontends == Frontends::all && !streams; }
};

// Runs its handler, and again on a salvaged copy if it meets damage that it can survive.
[[nodiscard]] Result perform(const Operation& operation, Context& context,
                             const RawArguments& arguments);

}  // namespace annals::ops
