#include "guard/fingerprint.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "shell/invocation.hpp"

namespace annals::guard {
namespace {

bool is_name_character(char c) { return is_alnum(c) || c == '_' || c == '-'; }

bool starts_argument(std::string_view line) {
  const auto* end = std::ranges::find_if_not(line, is_name_character);
  return end != line.begin() && end != line.end() && *end == ':';
}

bool sleeps(std::string_view command) {
  return std::ranges::any_of(shell::invocations(command), [](const shell::Invocation& one) {
    return is_one_of(one.program, {"sleep", "wait", "Start-Sleep"});
  });
}

}  // namespace

Hash signature_of(const Event& call) {
  Hash sum = 0;
  Hash argument = 0;
  for (const std::string_view line : split(call.text, '\n')) {
    if (!call.command.empty() && line.starts_with("description: ")) continue;
    if (starts_argument(line)) sum += std::exchange(argument, 0);
    argument = hash_text(line, argument);
  }
  return hash_text(call.tool, hash_text(call.command, sum + argument));
}

Hash gist_of(const Event& call) {
  return call.command.empty() ? signature_of(call) : hash_text(call.command);
}

Hash digest_of_result(std::string_view text) {
  constexpr std::size_t trailer_bytes = 100;
  for (const std::string_view wrapper : {"<untrusted_context>", "</untrusted_context>"}) {
    text = trim(text);
    if (text.starts_with(wrapper)) text.remove_prefix(wrapper.size());
    if (text.ends_with(wrapper)) text.remove_suffix(wrapper.size());
  }
  // Codex gives a hook the output without this line.
  if (starts_with_one_of(text, {"Process exited with code ", "Exit code: "}))
    text.remove_prefix(std::min(text.find('\n'), text.size()));
  const std::size_t trailer = text.size() - std::min(text.size(), trailer_bytes);
  return hash_text(trim(text.substr(0, text.find("Process Group PGID: ", trailer)))) | 1;
}

bool is_waiting(const Event& call) {
  const std::string tool = to_lower(call.tool);
  const auto names = [&](std::string_view word) { return contains(tool, word); };
  return names("wait") || names("sleep") || names("poll") ||
         is_one_of(tool, {"write_stdin", "bashoutput", "taskoutput", "task_output", "job_output",
                          "read_bash", "monitor", "read_background_output"}) ||
         sleeps(call.command);
}

}  // namespace annals::guard
