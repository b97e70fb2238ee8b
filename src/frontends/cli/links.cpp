#include "frontends/cli/links.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace annals::cli {
namespace {

constexpr std::int64_t first_vte_with_links = 5002;

// They came with 3.4. It passes them on only to a terminal that has them.
bool tmux_has_links(std::string_view version) {
  return version >= "3.4" && is_digit(version.front());
}

}  // namespace

bool terminal_has_links(const Environment& environment) {
  const std::string_view forced = environment.get("FORCE_HYPERLINK");
  if (!forced.empty()) return forced != "0";
  const std::string_view term = environment.get("TERM");
  const std::string_view program = environment.get("TERM_PROGRAM");
  if (term == "dumb" || !environment.get("NO_COLOR").empty()) return false;
  if (program == "tmux") return tmux_has_links(environment.get("TERM_PROGRAM_VERSION"));
  // A multiplexer inherits the variables of the terminal that it was started in.
  if (starts_with_one_of(term, {"screen", "tmux"})) return false;
  return is_one_of(program, {"iTerm.app", "WezTerm", "ghostty", "vscode"}) ||
         starts_with_one_of(term,
                            {"alacritty", "foot", "wezterm", "xterm-ghostty", "xterm-kitty"}) ||
         !environment.get("WT_SESSION").empty() || !environment.get("KONSOLE_VERSION").empty() ||
         parse_integer(environment.get("VTE_VERSION")).value_or(0) >= first_vte_with_links;
}

std::string without_links(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; (at = text.find("\x1B]8;")) != std::string_view::npos;) {
    plain += text.substr(0, at);
    text.remove_prefix(std::min(text.find('\\', at), text.size() - 1) + 1);
  }
  return plain.append(text);
}

}  // namespace annals::cli
