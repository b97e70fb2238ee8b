#include "frontends/cli/terminal.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "base/error.hpp"
#include "base/os/process.hpp"
#include "base/text.hpp"
#include "ops/output/layout.hpp"

namespace annals::cli {

using ops::byte_size;
using ops::safe;
namespace {

constexpr std::int64_t progress_delay_ms = 250;
constexpr std::int64_t progress_interval_ms = 80;
constexpr std::int64_t progress_cells = 24;
constexpr std::size_t usual_columns = 80;
constexpr std::size_t usual_rows = 24;

std::atomic<bool> interrupted = false;

struct ScreenSize {
  std::size_t columns = 0;
  std::size_t rows = 0;
};

ScreenSize screen_size(Stream stream) {
  winsize size{};
  ioctl(static_cast<int>(stream), TIOCGWINSZ, &size);
  return {.columns = size.ws_col != 0 ? size.ws_col : usual_columns,
          .rows = size.ws_row != 0 ? size.ws_row : usual_rows};
}

}  // namespace

bool is_terminal(Stream stream) { return isatty(static_cast<int>(stream)) == 1; }

Style style_for(Stream stream, const Environment& environment) {
  if (!is_terminal(stream)) return {};
  return {.has_colour = environment.get("NO_COLOR").empty() && environment.get("TERM") != "dumb",
          .columns = screen_size(stream).columns,
          .wraps = true};
}

bool overflows_screen(std::string_view text) {
  const ScreenSize screen = screen_size(Stream::output);
  std::size_t rows = 0;
  // The empty piece after the last newline stands for the shell's prompt.
  for (const std::string_view line : split(text, '\n')) {
    rows += (std::max<std::size_t>(ops::display_width(line), 1) - 1) / screen.columns + 1;
    if (rows > screen.rows) return true;
  }
  return false;
}

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
    throw system_error("write to", "standard output");
  }
}

void flush_results() {
  if (std::fflush(stdout) != 0) throw system_error("write to", "standard output");
}

void print_message(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

std::string read_line(const std::string& prompt) {
  print_message(prompt);
  std::array<char, 64> line{};
  if (std::fgets(line.data(), line.size(), stdin) == nullptr) print_message("\n");
  return std::string(trim(line.data()));
}

bool ask(const std::string& question) {
  const std::string answer = to_lower(read_line(safe(question) + " [y/N] "));
  return answer == "y" || answer == "yes";
}

void hand_terminal_to(const ops::Successor& successor) {
  if (chdir(successor.folder.c_str()) != 0) throw system_error("enter", successor.folder);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): the request is over, and its threads have ended.
  setenv("PWD", successor.folder.c_str(), 1);
  exec(successor.program, successor.arguments);
}

Stop stop_on_interrupt() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  sigaction(SIGINT, &action, nullptr);
  return Stop(interrupted);
}

void ProgressBar::show(std::int64_t done, std::int64_t in_all) {
  const std::int64_t time = steady_ms();
  if (in_all == 0 && drawn_ms_ != 0) print_message("\r\x1B[K");
  if (in_all == 0 || time - started_ms_ < progress_delay_ms ||
      time - drawn_ms_ < progress_interval_ms)
    return;
  drawn_ms_ = time;
  done = std::clamp<std::int64_t>(done, 0, in_all);
  std::string bar;
  for (std::int64_t cell = 0; cell < progress_cells; ++cell)
    bar += cell < done * progress_cells / in_all ? "█" : "░";
  print_message(fmt::format("\r{} {} {:3}%  {} of {}\x1B[K", verb_, bar, done * 100 / in_all,
                            amount_(done), amount_(in_all)));
}

}  // namespace annals::cli
