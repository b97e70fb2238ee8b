#include "base/git/command.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/os/process.hpp"
#include "base/text.hpp"

namespace annals {

std::vector<std::string> git_records(const std::string& checkout,
                                     std::vector<std::string> arguments,
                                     const Environment& environment, const Stop& stop) {
  // Inside a git hook, GIT_DIR and its kin would point at another repository.
  std::vector<std::string> variables = environment.entries();
  std::erase_if(variables, [](const std::string& entry) {
    return entry.starts_with("GIT_") && !entry.starts_with("GIT_CONFIG");
  });
  // A repository's own settings could otherwise name a program to run.
  arguments.insert(arguments.begin(), {"git", "-c", "core.fsmonitor=false", "--no-optional-locks"});
  Command command{std::move(arguments), Environment(std::move(variables)), checkout};
  const Captured result = capture(command, stop);
  if (result.was_stopped) throw Error(ErrorCode::io, "git was stopped before it had finished");
  if (result.status != 0) {
    command.error_path.clear();  // Run it again, this time capturing its error message.
    throw Error(ErrorCode::io, fmt::format("git failed in {}: {}", checkout,
                                           one_line(capture(command, stop).output, 300)));
  }
  std::vector<std::string> records;
  for (const std::string_view record : split(result.output, '\0')) {
    if (!record.empty()) records.emplace_back(record);
  }
  return records;
}

}  // namespace annals
