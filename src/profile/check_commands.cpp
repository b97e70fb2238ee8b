#include "profile/check_commands.hpp"

#include <algorithm>

#include "base/os/files.hpp"
#include "base/text.hpp"

namespace annals::profile {
namespace {

constexpr std::size_t longest_command_bytes = 120;

std::string_view source_of(const shell::Command& command, std::string_view line) {
  const std::size_t begin =
      (command.assignments.empty() ? command.words : command.assignments).front().begin;
  const std::size_t end = command.words.back().end;
  return begin < end && end <= line.size() ? line.substr(begin, end - begin) : "";
}

std::string typed_again(const shell::Command& command, std::string_view source,
                        const std::string& folder) {
  const bool expands = std::ranges::any_of(command.words, &shell::Word::expands) ||
                       std::ranges::any_of(command.assignments, &shell::Word::expands);
  if (expands || !command.folder) return {};
  if (starts_with_one_of(folder, {"/", "~", ".."})) return {};
  std::string text(source);
  if (!folder.empty() && folder != ".") text = "cd " + shell_quoted(folder) + " && " + text;
  // A line that has to be cut or joined would no longer be the command that worked.
  const bool is_whole =
      one_line(text, longest_command_bytes) == text && !contains(text, "[redacted:");
  return is_whole ? text : "";
}

}  // namespace

std::vector<CheckCommand> check_commands_in(std::string_view line, const std::string& root) {
  std::vector<CheckCommand> found;
  for (const shell::Command& command : shell::parse(line).commands) {
    if (command.words.empty()) continue;
    const std::string_view source = source_of(command, line);
    const std::vector<Check> checks = checks_in(source);
    if (checks.empty()) continue;
    Check check = checks.back();
    check.folder = path_from(root, command.folder.value_or(""));
    std::string text = check.names.empty() ? typed_again(command, source, check.folder) : "";
    found.push_back({.text = std::move(text), .check = std::move(check)});
  }
  return found;
}

std::string path_from(const std::string& root, const std::string& path) {
  if (root.size() <= 1 || !is_within(path, root)) return path;
  return path.substr(std::min(root.size() + 1, path.size()));
}

}  // namespace annals::profile
