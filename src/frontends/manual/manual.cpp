#include "frontends/manual/manual.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/text.hpp"
#include "ops/operations.hpp"

namespace annals::manual {
namespace {

using ops::Parameter;

// Text stays text: no request, no escape, and hyphens and quotes that can be pasted into a shell.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text) {
    switch (c) {
      case '\\':
        escaped += "\\e";
        break;
      case '-':
        escaped += "\\-";
        break;
      case '\'':
        escaped += "\\(aq";
        break;
      case '"':
        escaped += "\\(dq";
        break;
      case '~':
        escaped += "\\(ti";
        break;
      default:
        escaped += c;
    }
  }
  return escaped;
}

std::string roff_parameters(std::span<const Parameter> parameters) {
  std::string text;
  for (const Parameter& parameter : parameters)
    text += fmt::format(".TP\n.B {}\n{}\n", roff(parameter.as_typed()), roff(parameter.help));
  return text;
}

std::string roff_commands() {
  std::string text;
  for (const ops::Operation* operation : ops::operations()) {
    text += fmt::format(".SS annals {}\n{}.\n{}.PP\n.RS 4\n", operation->name,
                        roff(operation->summary), roff_parameters(operation->parameters()));
    for (const std::string_view example : split(operation->examples, '\n'))
      text += fmt::format("$ annals {}\n.br\n", roff(example));
    text += ".RE\n";
  }
  return text;
}

std::string_view kind_of(const Parameter& parameter) {
  const bool is_path =
      std::ranges::any_of(std::array{"FILE", "PATH", "DIR", "RUN"}, [&](const char* name) {
        return contains(parameter.placeholder, name) &&
               (parameter.name != "run" || parameter.is_positional());
      });
  if (parameter.is_positional()) return is_path ? "paths" : "";
  if (parameter.type == ops::Type::flag) return "flag";
  return is_path ? "path" : "value";
}

void add_words(std::vector<std::string>& lines, std::string_view command,
               std::span<const Parameter> parameters) {
  for (const Parameter& parameter : parameters) {
    if (const std::string_view kind = kind_of(parameter); !kind.empty())
      lines.push_back(fmt::format("{}|{}|{}{}|{}", command, kind,
                                  parameter.is_positional() ? "" : "--", parameter.name,
                                  parameter.help));
  }
}

std::string word_table() {
  std::vector<std::string> lines;
  std::set<std::string_view> first_words;
  for (const ops::Operation* operation : ops::operations()) {
    const std::vector<std::string_view> name = split(operation->name, ' ');
    if (first_words.insert(name[0]).second)
      lines.push_back(fmt::format("annals|command|{}|{}", name[0],
                                  name.size() == 1 ? operation->summary : "A group of commands"));
    if (name.size() == 2)
      lines.push_back(fmt::format("annals {}|command|{}|{}", name[0], name[1], operation->summary));
    add_words(lines, fmt::format("annals {}", operation->name), operation->parameters());
  }
  add_words(lines, "any", ops::common_parameters());
  return shell_quoted(join(lines, "\n"));
}

}  // namespace

std::string filled(std::string text) {
  const auto fill = [&text](std::string_view marker, std::string_view content) {
    if (const std::size_t at = text.find(marker); at != std::string::npos)
      text.replace(at, marker.size(), content);
  };
  fill("@VERSION@", ANNALS_VERSION);
  fill("@COMMANDS@\n", roff_commands());
  fill("@FLAGS@\n", roff_parameters(ops::common_parameters()));
  fill("'@WORDS@'", word_table());
  return text;
}

}  // namespace annals::manual
