#include "guard/fingerprint.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "events/arguments.hpp"
#include "guard/steady_text.hpp"
#include "shell/invocation.hpp"

namespace annals::guard {
namespace {

// The order of an object's members does not count; that of a list's items does. The command
// is left out, as it is hashed apart.
Hash digest_of_argument(ArgumentView argument, std::string_view command) {
  Hash digest =
      hash_text(argument.text() == command ? "" : argument.text(), hash_text(argument.name()));
  for (const ArgumentView& child : argument.children()) {
    const Hash part = digest_of_argument(child, command);
    digest = argument.type() == Argument::Type::list ? hash_number(part, digest) : digest + part;
  }
  return digest;
}

bool says_to_wait(const std::string& word) { return is_one_of(word, {"wait", "watch", "--watch"}); }

bool sleeps(std::string_view command) {
  return std::ranges::any_of(shell::invocations(command), [](const shell::Invocation& one) {
    return is_one_of(one.program, {"sleep", "wait", "Start-Sleep"}) ||
           (is_one_of(one.program, {"gh", "glab", "kubectl", "docker", "aws"}) &&
            std::ranges::any_of(one.arguments, says_to_wait));
  });
}

bool is_time_limit(std::string_view argument) {
  return is_one_of(argument, {"timeout", "timeout_ms", "timeoutMs", "yield_time_ms"});
}

}  // namespace

Hash signature_of(const Event& call) {
  const ArgumentView arguments(call);
  Hash sum = arguments.exists() ? 0 : hash_text(call.text);
  for (const ArgumentView& argument : arguments.children()) {
    // Models describe one command in ever new words.
    const bool is_description = !call.command.empty() && argument.name() == "description";
    if (argument.exists() && !is_description && !is_time_limit(argument.name()))
      sum += digest_of_argument(argument, call.command);
  }
  return hash_text(call.tool, hash_text(without_time_limits(call.command), sum));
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
  // Copilot CLI numbers its commands in a last line, which also has the exit code.
  if (const std::string_view report = last_line(text); report.starts_with("<shellId: ")) {
    const std::string_view outcome =
        report.substr(std::min(report.find(" completed"), report.size()));
    return hash_text(outcome, hash_text(without_times(text.substr(0, text.rfind(report))))) | 1;
  }
  // A process group's id, near the end, differs with each run.
  const std::size_t trailer = text.size() - std::min(text.size(), trailer_bytes);
  return hash_text(
             without_times(trim(text.substr(0, text.find("Process Group PGID: ", trailer))))) |
         1;
}

bool is_waiting(const Event& call) {
  const std::string tool = to_lower(call.tool);
  const auto names = [&](std::string_view word) { return contains(tool, word); };
  // A tool of an MCP server is known only by its name. Keys and scrolling move on, though their
  // results do not show it.
  return call.tool_kind == ToolKind::wait || names("wait") || names("sleep") || names("poll") ||
         names("press_key") || names("scroll") || sleeps(call.command);
}

bool asks_for_repeats(std::string_view prompt) {
  // In a pasted plan or log, such words are mostly about something else.
  constexpr std::size_t request_bytes = 500;
  if (prompt.size() > request_bytes) return false;
  const std::string request = to_lower(prompt);
  const auto says = [&](std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(phrases, [&](auto phrase) { return contains(request, phrase); });
  };
  return says({"keep checking", "keep polling", "keep retrying", "flaky", "flakiness"}) ||
         (says({"run", "try", "repeat", "call"}) && says({" times", "repeatedly", "in a loop"}));
}

}  // namespace annals::guard
