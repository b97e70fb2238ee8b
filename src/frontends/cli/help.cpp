#include "frontends/cli/help.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "ops/output/layout.hpp"

namespace annals::cli {
namespace {

using ops::Parameter;
using ops::Style;

std::string row(std::string_view name, std::string_view help, const Style& style) {
  return ops::wrapped(fmt::format("  {:<19}  ", name), help, style);
}

std::string section(std::string_view title, std::span<const Parameter> parameters,
                    const Style& style) {
  std::string text = parameters.empty() ? "" : "\n" + style.bold(title) + "\n";
  for (const Parameter& parameter : parameters)
    text += row(parameter.as_typed(), parameter.help, style);
  return text;
}

std::string examples(std::string_view lines, const Style& style) {
  std::string text = style.bold("Examples") + "\n";
  for (const std::string_view line : split(lines, '\n')) text += fmt::format("  annals {}\n", line);
  return text;
}

}  // namespace

std::string help_for(const ops::Operation* operation, const Style& style) {
  const std::string common = section("Flags of every command", ops::common_parameters(), style);
  if (operation == nullptr) {
    std::string text = examples(
        "search connection pool\nsessions --since 1w\nshow last\nresume\n--demo search "
        "connection pool",
        style);
    text += "\nAnnals is the history engine for coding agents.\n";
    for (const ops::OperationGroup& group : ops::operation_groups()) {
      text += "\n" + style.bold(group.title) + "\n";
      for (const ops::Operation* known : group.operations)
        text += row(known->name, known->summary, style);
    }
    return text + common + "\nannals COMMAND --help says more.\n";
  }
  std::string usage = fmt::format("annals {}", operation->name);
  for (const Parameter& parameter : operation->parameters()) {
    if (parameter.is_positional()) usage += " " + parameter.as_typed();
  }
  return fmt::format("{}\n{}.\n\n{}\n  {} [FLAGS]\n{}{}", examples(operation->examples, style),
                     operation->summary, style.bold("Usage"), usage,
                     section("Arguments", operation->parameters(), style), common);
}

}  // namespace annals::cli
