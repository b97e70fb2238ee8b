#include "harness/timing.hpp"

#include <fmt/core.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <ctime>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/os/stop.hpp"
#include "base/text.hpp"

namespace annals::bench {
namespace {

constexpr std::int64_t max_output_bytes = std::int64_t{1} << 30;

double precise_ms() {
  return std::chrono::duration<double, std::milli>(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

// On Linux a child's peak memory starts from that of its parent.
void forget_own_peak_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
  File::open_to_write("/proc/self/clear_refs").write("5");
#endif
}

}  // namespace

TimedOutput time_process(Command command, const std::string& folder,
                         const ProcessOptions& options) {
  command.output_path = folder + "/stdout";
  command.error_path = folder + "/stderr";
  // Truncating the last engine's output would be charged to this one.
  remove_tree(command.output_path);
  remove_tree(command.error_path);
  forget_own_peak_memory();

  double started = precise_ms();
  const Process process(command);
  if (options.interrupt_after_ms > 0) {
    sleep_ms(options.interrupt_after_ms);
    started = precise_ms();
    process.signal(SIGINT);
  }
  const Exit exit = process.wait();
  const Sample sample{precise_ms() - started, static_cast<double>(exit.cpu_us) / 1000,
                      static_cast<double>(exit.peak_memory_bytes)};

  std::string output = read_file(command.output_path, max_output_bytes);
  if (exit.status > options.highest_good_status) {
    throw Error(
        ErrorCode::io,
        fmt::format("{} ended with status {}: {}", file_name(command.words.front()), exit.status,
                    one_line(read_file(command.error_path, max_output_bytes) + output, 300)));
  }
  return {sample, std::move(output)};
}

Sample time_call(const std::function<void()>& work) {
  const std::clock_t cpu_started = std::clock();
  const double started = precise_ms();
  work();
  return {precise_ms() - started,
          1000.0 * static_cast<double>(std::clock() - cpu_started) / CLOCKS_PER_SEC};
}

}  // namespace annals::bench
