#include "harness/provenance.hpp"

#include <fmt/core.h>
#include <sqlite3.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/os/files.hpp"
#include "base/os/parallel.hpp"
#include "base/text.hpp"
#include "harness/peers.hpp"
#include "harness/timing.hpp"

namespace annals::bench {
namespace {

std::string processor_name() {
  const std::string list =
      exists("/proc/cpuinfo") ? File::open_to_read("/proc/cpuinfo").read_at(0, 4096) : "";
  for (const std::string_view line : split(list, '\n')) {
    if (line.starts_with("model name")) return std::string(trim(line.substr(line.find(':') + 1)));
  }
  return "unknown";
}

}  // namespace

Properties describe_source(const std::string& scratch) {
  Properties source{{"commit", "unknown"},
                    {"dirty", "unknown"},
                    {"compiler", __VERSION__},
                    {"sqlite", sqlite3_libversion()}};
  const auto git = [&scratch](const char* command, const char* argument) {
    return time_process({{"git", "-c", "core.fsmonitor=false", command, argument},
                         scratch_environment(scratch),
                         ANNALS_SOURCE_DIR},
                        scratch)
        .output;
  };
  try {
    source["commit"] = trim(git("rev-parse", "HEAD"));
    source["dirty"] = git("status", "--porcelain").empty() ? "no" : "yes";
  } catch (const Error&) {
    return source;  // The source is gone, or is not a clone.
  }
  return source;
}

Properties describe_machine() {
  utsname system{};
  uname(&system);
  const std::int64_t memory = std::int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  return {{"processor", processor_name()},
          {"cores", std::to_string(core_count())},
          {"memory", fmt::format("{} GiB", (memory + (1 << 29)) >> 30)},
          {"system", fmt::format("{} {} {}", system.sysname, system.release, system.machine)}};
}

std::string hash_of_file(const std::string& path) {
  return fmt::format("{:016x}", hash_text(read_file(path, std::int64_t{1} << 30)));
}

}  // namespace annals::bench
