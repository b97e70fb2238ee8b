#include "impact/javascript/test_script.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "impact/core/paths.hpp"
#include "shell/invocation.hpp"

namespace annals::impact {
namespace {

using Words = std::vector<std::string>;

// The runner may be the argument of any program, as in `c8 mocha` or `node bin/jest.js`.
bool names_runner(const Words& words, Runner runner) {
  if (is_among(words.front(), {"echo", "printf", "rm", "rimraf", "mkdir"})) return false;
  const auto any_word_has = [&](std::string_view part) {
    return std::ranges::any_of(words,
                               [&](const std::string& word) { return contains(word, part); });
  };
  return any_word_has(name_of(runner)) && (runner != Runner::node || any_word_has("--test"));
}

// Both `--flag VALUE` and `--flag=VALUE`.
Words values_of(const Words& words, std::initializer_list<std::string_view> flags) {
  Words values;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string_view word = words[at];
    const std::size_t equals = word.find('=');
    if (!is_among(word.substr(0, equals), flags)) continue;
    if (equals != std::string_view::npos) {
      values.emplace_back(word.substr(equals + 1));
    } else if (at + 1 < words.size()) {
      values.push_back(words[at + 1]);
    }
  }
  return values;
}

// Flags for Node in a variable, and the command lines that `concurrently` is given.
Words lines_inside(const shell::Command& command) {
  constexpr std::string_view node_options = "NODE_OPTIONS=";
  const std::span<const shell::Word> program = shell::unwrap(command).words;
  const bool takes_lines = !program.empty() && program.front().text == "concurrently";
  Words lines;
  for (const std::vector<shell::Word>* words : {&command.assignments, &command.words}) {
    for (const shell::Word& word : *words) {
      if (word.text.starts_with(node_options)) {
        lines.push_back("node " + word.text.substr(node_options.size()));
      } else if (takes_lines && word.is_quoted) {
        lines.push_back(word.text);
      }
    }
  }
  return lines;
}

}  // namespace

TestScript::TestScript(std::string_view script) {
  const auto add_steps = [&](std::string_view line, const std::string& folder) {
    for (shell::Invocation& invocation : shell::invocations(line)) {
      Step step{.folder = joined(folder, invocation.folder.value_or("")),
                .words = std::move(invocation.arguments)};
      step.words.insert(step.words.begin(), invocation.program);
      steps_.push_back(std::move(step));
    }
  };
  add_steps(script, "");
  for (const shell::Command& command : shell::parse(script).commands) {
    for (const std::string& line : lines_inside(command))
      add_steps(line, command.folder.value_or(""));
  }
}

bool TestScript::starts(Runner runner) const {
  return std::ranges::any_of(steps_,
                             [&](const Step& step) { return names_runner(step.words, runner); });
}

Runner TestScript::runner() const {
  for (const Runner runner :
       {Runner::vitest, Runner::jest, Runner::mocha, Runner::playwright, Runner::node}) {
    if (starts(runner)) return runner;
  }
  return Runner::unknown;
}

std::vector<TestScript::File> TestScript::settings_of(Runner runner) const {
  std::vector<File> files;
  for (const auto& [folder, words] : steps_) {
    if (!names_runner(words, runner)) continue;
    for (const std::string& name : values_of(words, {"--config", "-c"}))
      files.push_back({folder, name});
  }
  return files;
}

std::vector<TestScript::File> TestScript::loaded_files() const {
  std::vector<File> files;
  for (const auto& [folder, words] : steps_) {
    for (const std::string& name :
         values_of(words, {"--require", "-r", "--import", "--loader", "--config", "-c"}))
      files.push_back({folder, name});
  }
  return files;
}

}  // namespace annals::impact
