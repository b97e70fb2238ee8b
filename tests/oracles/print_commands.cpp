// Prints what the shell parser makes of each NUL-ended command line of its input, as a line of
// JSON.
#include <iostream>
#include <nlohmann/json.hpp>

#include "shell/script.hpp"

namespace {

using annals::shell::Word;
using nlohmann::json;

json encode(const std::vector<Word>& words) {
  json list = json::array();
  for (const Word& word : words) list.push_back({word.begin, word.end, word.text});
  return list;
}

json encode(const annals::shell::Command& command) {
  json redirections = json::array();
  for (const annals::shell::Redirection& one : command.redirections)
    redirections.push_back({one.target.begin, one.target.end});
  return {{"assignments", encode(command.assignments)},
          {"words", encode(command.words)},
          {"redirections", redirections},
          {"reads_pipe", command.piped_from.has_value()},
          {"is_captured", command.is_captured}};
}

}  // namespace

int main() try {
  for (std::string line; std::getline(std::cin, line, '\0');) {
    const annals::shell::Script script = annals::shell::parse(line);
    json commands = json::array();
    for (const annals::shell::Command& command : script.commands)
      commands.push_back(encode(command));
    std::cout << json{{"is_well_formed", script.is_well_formed}, {"commands", commands}} << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
