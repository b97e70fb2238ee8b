#include "hosts/gemini/text.hpp"

#include "base/text.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/jsonl.hpp"

namespace annals::hosts::gemini {

std::string_view without_hook_context(std::string_view text) {
  constexpr std::string_view open = "<hook_context>";
  constexpr std::string_view close = "</hook_context>";
  while (trim(text).starts_with(open) && contains(text, close))
    text = trim(text.substr(text.find(close) + close.size()));
  while (trim(text).ends_with(close) && contains(text, open))
    text = trim(text.substr(0, text.rfind(open)));
  return text;
}

// The model may write a preface to it.
bool is_snapshot(std::string_view text) {
  if (!contains(text, "<state_snapshot>")) return false;
  return starts_with_one_of(trim(text), {"<scratchpad>", "<state_snapshot>"}) ||
         contains(text, "</state_snapshot>");
}

bool is_nudge(std::string_view text) {
  return text.starts_with("System: ") ||
         (text.starts_with("You have ") && contains(text, "You MUST call `complete_task`"));
}

// The host's report follows the command's output, which may hold such lines too.
void read_shell_report(Event& result) {
  const std::vector<std::string_view> lines = split(trim(result.text), '\n');
  for (std::size_t left = lines.size(); left > 0; --left) {
    const std::string_view line = lines[left - 1];
    if (line.starts_with("Exit Code: ")) {
      set_exit_code(result, number_after("Exit Code: ", line));
      return;
    }
    if (line.starts_with("Signal: ")) {
      result.failed = result.failed || !contains(line, "(none)");
    } else if (!starts_with_one_of(line, {"Process Group PGID: ", "Background PIDs: ", "</"})) {
      return;
    }
  }
}

}  // namespace annals::hosts::gemini
