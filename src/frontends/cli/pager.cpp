#include "frontends/cli/pager.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <optional>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/os/process.hpp"
#include "base/text.hpp"
#include "frontends/cli/links.hpp"
#include "frontends/cli/terminal.hpp"

namespace annals::cli {
namespace {

constexpr std::int64_t first_less_with_links = 581;
constexpr int shell_cannot_run = 126;
constexpr int shell_cannot_find = 127;

// Unlike Environment::get, it tells an empty variable from one that is not set.
std::optional<std::string> variable_if_set(const Environment& environment,
                                           const std::string& name) {
  const bool is_set = std::ranges::any_of(environment.entries(), [&](const std::string& entry) {
    return entry.starts_with(name + "=");
  });
  return is_set ? std::optional(std::string(trim(environment.get(name)))) : std::nullopt;
}

// Only a command that needs a shell gets one, which would stand between Ctrl-C and the pager.
std::vector<std::string> pager_words(const std::string& command) {
  if (command.find_first_of("|&;<>()$`\\\"'\t\n*?[#~=%") != std::string::npos)
    return {"/bin/sh", "-c", command};
  std::vector<std::string> words;
  for (const std::string_view word : split(command, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  // The user's own LESS may lack it, and colours would then show as codes.
  if (file_name(words.front()) == "less") words.emplace_back("-R");
  return words;
}

// Other pagers, and an older less, print a link's address.
bool pager_has_links(const std::string& program, const Environment& environment) try {
  if (file_name(program) != "less") return false;
  const std::string version = capture({{program, "--version"}, environment}).output;
  const std::vector<std::string_view> words = split(version, ' ');
  return words.size() > 1 &&
         parse_integer(words[1].substr(0, 3)).value_or(0) >= first_less_with_links;
} catch (const Error&) {
  return false;
}

std::vector<char*> null_ended(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

// It reads from `input`, and shares our terminal. Nothing if it cannot be started.
std::optional<pid_t> start_pager(std::vector<std::string> words, int input,
                                 const Environment& environment) {
  std::vector<std::string> variables = environment.entries();
  if (!variable_if_set(environment, "LESS")) variables.emplace_back("LESS=FRX");
  if (!variable_if_set(environment, "LV")) variables.emplace_back("LV=-c");
  // Our output is UTF-8 whatever the locale, and less would show its bytes.
  if (!variable_if_set(environment, "LESSCHARSET")) variables.emplace_back("LESSCHARSET=utf-8");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  pid_t pager = 0;
  const int failure = posix_spawnp(&pager, words.front().c_str(), &actions, nullptr,
                                   null_ended(words).data(), null_ended(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  return failure == 0 ? std::optional(pager) : std::nullopt;
}

// Stops without a word when the reader quits early.
void feed_pager(int pipe, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(pipe, text.data(), text.size());
    if (written < 0 && errno != EINTR) return;
    if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
  }
}

// False if it could not be started.
bool run_pager(const std::vector<std::string>& words, std::string_view text,
               const Environment& environment) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return false;
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  const std::optional<pid_t> pager = start_pager(words, ends[0], environment);
  close(ends[0]);
  if (!pager) {
    close(ends[1]);
    return false;
  }
  // Ctrl-C is the pager's. If it ended us, the pager and the shell would fight for the terminal.
  const auto on_interrupt = std::signal(SIGINT, SIG_IGN);
  const auto on_broken_pipe = std::signal(SIGPIPE, SIG_IGN);
  feed_pager(ends[1], text);
  close(ends[1]);
  int status = 0;
  while (waitpid(*pager, &status, 0) < 0 && errno == EINTR) {
  }
  std::signal(SIGINT, on_interrupt);
  std::signal(SIGPIPE, on_broken_pipe);
  const int exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
  return exit_status != shell_cannot_run && exit_status != shell_cannot_find;
}

}  // namespace

bool show_in_pager(std::string_view text, const Environment& environment) {
  std::optional<std::string> chosen = variable_if_set(environment, "ANNALS_PAGER");
  if (!chosen) chosen = variable_if_set(environment, "PAGER");
  const std::string command = chosen.value_or("less");
  // On such a terminal, less stops to complain.
  const bool is_unfit = !chosen && is_one_of(environment.get("TERM"), {"", "dumb"});
  if (command.empty() || command == "cat" || is_unfit) return false;

  const std::vector<std::string> words = pager_words(command);
  const bool keeps_links = contains(text, ops::link_end) && pager_has_links(words[0], environment);
  if (run_pager(words, keeps_links ? std::string(text) : without_links(text), environment))
    return true;
  if (chosen) print_message(fmt::format("warning: cannot run the pager {}\n", ops::safe(command)));
  return false;
}

}  // namespace annals::cli
