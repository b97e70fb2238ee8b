// The standard streams, and what a terminal adds to them: colour, progress, questions and Ctrl-C.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/os/environment.hpp"
#include "base/os/stop.hpp"
#include "ops/context/caller.hpp"
#include "ops/output/text.hpp"

namespace annals::cli {

using ops::Style;

enum class Stream : std::uint8_t { input, output, error };

[[nodiscard]] bool is_terminal(Stream stream);
[[nodiscard]] Style style_for(Stream stream, const Environment& environment);

// Whether the text would push its own first line off the screen.
[[nodiscard]] bool overflows_screen(std::string_view text);

// Throws if the output cannot be written.
void print_result(std::string_view text);
void flush_results();
void print_message(std::string_view text);

// Trimmed. Empty at the end of the input, or after Ctrl-C.
[[nodiscard]] std::string read_line(const std::string& prompt);
// True for "y" or "yes".
[[nodiscard]] bool ask(const std::string& question);

// Replaces this process. Returns only by throwing.
[[noreturn]] void hand_terminal_to(const ops::Successor& successor);

// The first Ctrl-C stops the work in good order; a second ends the process.
[[nodiscard]] Stop stop_on_interrupt();

// Appears only once the work has proved long. Nothing to do in all removes it.
class ProgressBar {
 public:
  // `amount` words the two numbers.
  ProgressBar(const char* verb, std::string (*amount)(std::int64_t))
      : verb_(verb), amount_(amount) {}

  void show(std::int64_t done, std::int64_t in_all);

 private:
  const char* verb_;
  std::string (*amount_)(std::int64_t);
  std::int64_t started_ms_ = steady_ms();
  std::int64_t drawn_ms_ = 0;
};

}  // namespace annals::cli
