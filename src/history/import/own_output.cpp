#include "history/import/own_output.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "shell/invocation.hpp"

namespace annals::history {
namespace {

bool is_annals_tool(std::string_view tool) {
  return starts_with_one_of(
      tool, {"mcp__annals__", "mcp__plugin_annals_annals__", "mcp_annals_", "annals_", "annals-"});
}

bool is_annals(const shell::Invocation& invocation) { return invocation.program == "annals"; }

// It reshapes its input, and names no file to read as well.
bool only_filters(const shell::Invocation& filter) {
  if (!filter.reads_pipe) return false;
  if (is_one_of(filter.program, {"tee", "tr"})) return true;
  const bool takes_pattern = is_one_of(filter.program, {"grep", "rg", "jq", "sed", "awk"});
  if (!takes_pattern &&
      !is_one_of(filter.program, {"cat", "head", "tail", "cut", "sort", "uniq", "wc", "less"}))
    return false;
  // A number is a flag's value, as in `head -n 5`.
  const auto operands = std::ranges::count_if(filter.arguments, [](const std::string& word) {
    return !word.starts_with('-') && !parse_integer(word);
  });
  const bool searches_folder =
      filter.program == "grep" && std::ranges::any_of(filter.arguments, [](const auto& word) {
        return word.starts_with("-r") || word.starts_with("-R");
      });
  return operands <= (takes_pattern ? 1 : 0) && !searches_folder;
}

bool adds_nothing(const shell::Invocation& invocation) {
  return is_annals(invocation) || only_filters(invocation) ||
         is_one_of(invocation.program, {"cd", "echo", "export", "set", "true", "sleep"});
}

// Parsing is skipped for the many lines that cannot name it.
std::vector<shell::Invocation> invocations_in(const Event& call) {
  if (!contains(call.command, "annals")) return {};
  return shell::invocations(call.command);
}

}  // namespace

bool calls_annals(const Event& call) {
  return is_annals_tool(call.tool) || std::ranges::any_of(invocations_in(call), is_annals);
}

bool only_calls_annals(const Event& call) {
  if (is_annals_tool(call.tool)) return true;
  const std::vector<shell::Invocation> invocations = invocations_in(call);
  return std::ranges::any_of(invocations, is_annals) &&
         std::ranges::all_of(invocations, adds_nothing);
}

}  // namespace annals::history
