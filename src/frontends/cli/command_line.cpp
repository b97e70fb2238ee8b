#include "frontends/cli/command_line.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/flags.hpp"
#include "base/text.hpp"
#include "team/naming.hpp"

namespace annals::cli {
namespace {

using ops::Parameter;
using ops::Use;

// Adds the flags to `arguments`, and returns the other words.
std::vector<std::string> take_flags(std::vector<std::string> words, std::span<const Parameter> own,
                                    FlagsEnd end, ops::RawArguments& arguments) {
  std::vector<const Parameter*> parameters;
  std::vector<Flag> flags;
  for (const std::span<const Parameter> group : {own, ops::common_parameters()}) {
    for (const Parameter& parameter : group) {
      if (parameter.is_positional()) continue;
      parameters.push_back(&parameter);
      flags.push_back({std::string(parameter.name), parameter.type != ops::Type::flag});
    }
  }
  return parse_flags(std::move(words), flags, end, [&](std::size_t flag, std::string value) {
    arguments.add(*parameters[flag], std::move(value));
  });
}

Error unknown_command(const std::vector<std::string>& words) {
  std::vector<std::string_view> names;
  std::vector<std::string> group;
  for (const ops::Operation* operation : ops::operations()) {
    names.push_back(operation->name.substr(0, operation->name.find(' ')));
    if (operation->name.starts_with(words[0] + " "))
      group.emplace_back(operation->name.substr(words[0].size() + 1));
  }
  if (!group.empty()) {
    return {ErrorCode::usage, fmt::format("\"{}\" needs one of its commands", words[0]),
            fmt::format("annals {} {}", words[0], join(group, " | "))};
  }
  const std::string_view meant = closest(words[0], names);
  return {ErrorCode::usage, fmt::format("there is no command \"{}\"", words[0]),
          meant.empty() ? "annals --help lists them"
                        : fmt::format("did you mean \"annals {}\"?", meant)};
}

// Takes the operation's name off the front of `words`.
const ops::Operation* take_operation(std::vector<std::string>& words,
                                     ops::RawArguments& arguments) {
  std::vector<std::string> rest(words.begin() + 1, words.end());
  const ops::Operation* operation = ops::operation_named(words[0]);
  const bool is_group = std::ranges::any_of(
      ops::operations(),
      [&words](const ops::Operation* known) { return known->name.starts_with(words[0] + " "); });
  if (is_group) {
    // "board" is a command itself, and its flags may come before a second word.
    ops::RawArguments early = arguments;
    std::vector<std::string> after = take_flags(
        rest, operation != nullptr ? operation->parameters() : std::span<const Parameter>(),
        FlagsEnd::at_first_word, early);
    const bool is_argument =
        operation != nullptr && !after.empty() &&
        ops::operation_named(words[0] + " " + after[0]) == nullptr &&
        std::ranges::any_of(operation->parameters(), &Parameter::is_positional);
    if (operation == nullptr || (!after.empty() && !is_argument)) {
      arguments = std::move(early);
      if (after.empty() && arguments.has("help")) return nullptr;
      operation = ops::operation_named(words[0] + " " + (after.empty() ? "list" : after[0]));
      rest.assign(after.begin() + (after.empty() ? 0 : 1), after.end());
    }
  }
  if (operation == nullptr) throw unknown_command(words);
  words = std::move(rest);
  return operation;
}

// "--vs A B" becomes "--vs A --vs B".
std::vector<std::string> with_lists_spelled_out(const std::vector<std::string>& words,
                                                const ops::Operation& operation) {
  std::vector<std::string> spelled;
  std::string list;
  bool has_ended = false;
  for (const std::string& word : words) {
    has_ended = has_ended || word == "--";
    if (word.starts_with('-') || has_ended) {
      const bool starts_list =
          std::ranges::any_of(operation.parameters(), [&](const Parameter& parameter) {
            return parameter.use == Use::list &&
                   word.substr(0, word.find('=')) == fmt::format("--{}", parameter.name);
          });
      list = starts_list && !has_ended ? word.substr(0, word.find('=')) : "";
    } else if (!list.empty() && spelled.back() != list) {
      spelled.push_back(list);
    }
    spelled.push_back(word);
  }
  return spelled;
}

void assign_positionals(const std::vector<std::string>& words, const ops::Operation& operation,
                        ops::RawArguments& arguments) {
  auto word = words.begin();
  for (const Parameter& parameter : operation.parameters()) {
    if (!parameter.is_positional()) continue;
    const bool takes_rest = parameter.use == Use::one_or_more || parameter.use == Use::any_number;
    for (bool wants = true; wants && word != words.end(); wants = takes_rest)
      arguments.add(parameter, *word++);
  }
  if (word == words.end()) return;
  throw Error(ErrorCode::usage,
              fmt::format("\"{}\" was not expected", team::without_password(std::string(*word))),
              contains(*word, "://") ? "a server is named by --db URL" : "");
}

}  // namespace

void parse_command_line(std::span<char*> words, Invocation& invocation) {
  ops::RawArguments& arguments = invocation.arguments;
  std::vector<std::string> rest =
      take_flags({words.begin(), words.end()}, {}, FlagsEnd::at_first_word, arguments);
  if (!rest.empty() && rest.front() == "help") {
    arguments.add({.name = "help"}, "");
    rest.erase(rest.begin());
  }
  if (rest.empty() && (arguments.has("help") || arguments.has("version"))) return;
  if (rest.empty()) rest = {"status"};
  invocation.operation = take_operation(rest, arguments);
  if (invocation.operation == nullptr) return;
  const ops::Operation& operation = *invocation.operation;
  assign_positionals(take_flags(with_lists_spelled_out(rest, operation), operation.parameters(),
                                FlagsEnd::at_double_dash, arguments),
                     operation, arguments);
  if (!arguments.has("help") && !arguments.has("version"))
    arguments.require_complete(operation.parameters());
}

}  // namespace annals::cli
