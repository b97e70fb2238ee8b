#include "remote/remote.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/os/process.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "harness/disposable.hpp"
#include "harness/markdown.hpp"
#include "harness/peers.hpp"
#include "harness/report_json.hpp"

namespace annals::bench {
namespace {

constexpr std::int64_t max_collected_bytes = std::int64_t{64} << 20;

// ssh needs the user's own environment, for their keys and their agent.
Command over_ssh(const Machine& machine, const std::string& script) {
  Command command{
      {"ssh", "-o", "BatchMode=yes", "-o", "ConnectTimeout=15", "-o", "ServerAliveInterval=30"},
      Environment::of_process()};
  command.words.insert(command.words.end(), machine.ssh_options.begin(), machine.ssh_options.end());
  command.words.insert(command.words.end(), {"--", machine.host, "sh -c " + shell_quoted(script)});
  return command;
}

std::string require_output(Command command, const Stop& stop) {
  command.error_path.clear();
  const Captured captured = capture(command, stop);
  if (captured.status != 0)
    throw Error(ErrorCode::io, fmt::format("{} ended with status {}: {}", command.words.front(),
                                           captured.status, one_line(captured.output, 400)));
  return captured.output;
}

// As a clone, so that the receipt names the commit.
void send_source(const RemoteJob& job, const Machine& machine, const std::string& there,
                 const Stop& stop) {
  const DisposableFolder staging(job.folder + "/staging");
  const Environment environment = scratch_environment(staging.path());
  require_output({{"git", "clone", "--quiet", "--depth=1",
                   std::string("file://") + ANNALS_SOURCE_DIR, "source"},
                  environment,
                  staging.path()},
                 stop);
  require_output({{"tar", "-czf", "source.tgz", "source"}, environment, staging.path()}, stop);
  Command unpack = over_ssh(machine, fmt::format("tar -xozf - -C {}", there));
  unpack.input_path = staging.path() + "/source.tgz";
  require_output(unpack, stop);
}

std::string script_for(const RemoteJob& job, const std::string& there) {
  std::string needed = "postgres";
  for (const std::string& engine : job.engines) {
    if (std::ranges::count(peers(), engine, &Peer::name) > 0) needed += " " + engine;
  }
  std::string script = fmt::format("cd {} && ", there);
  script += job.program.empty()
                ? fmt::format("source/scripts/peers {} >&2 && source/scripts/bench", needed)
                : shell_quoted(job.program);
  script += fmt::format(" run {} --out results", shell_quoted(job.lane));
  for (const std::string& flag : job.flags) script += " " + shell_quoted(flag);
  return script;
}

}  // namespace

void wait_for_ssh(const Machine& machine, const Stop& stop) {
  const Stop patience = stop.within(5 * minute_ms);
  while (capture(over_ssh(machine, "true"), patience).status != 0) {
    if (patience.requested())
      throw Error(ErrorCode::io, machine.host + " did not accept a login",
                  "does --allow hold this machine's public address?");
    sleep_ms(2 * second_ms);
  }
}

void check_collection(const RemoteJob& job, int status) {
  const auto fault = [&](const std::string& reason) {
    return Error(ErrorCode::io, reason, "what was collected is in " + job.folder);
  };
  if (status != 0)
    throw fault(fmt::format(
        "the run ended with status {}: {}", status,
        one_line(last_line(read_file(job.folder + "/log.txt", max_collected_bytes)), 300)));
  const Report report = load_report(job.folder + "/report.json");
  if (report.lane != job.lane || !report.failures.empty())
    throw fault("the report is not of a run of this lane that passed");
  if (read_file(job.folder + "/summary.md", max_collected_bytes) != summary_of(report))
    throw fault("the summary is not that of the report");
  for (const std::string& engine : job.engines) {
    if (std::ranges::count(report.series, engine, &Series::engine) == 0)
      throw fault(fmt::format("the engine \"{}\" is not in the report", engine));
  }
}

void run_remotely(const RemoteJob& job, const Machine& machine, const Stop& stop) {
  const std::string there = shell_quoted(
      last_line(require_output(over_ssh(machine, "mktemp -d /var/tmp/annals-bench.XXXXXX"), stop)));
  if (!there.starts_with("/var/tmp/annals-bench."))
    throw Error(ErrorCode::io, "no folder could be made there: " + there);
  if (job.program.empty()) send_source(job, machine, there, stop);
  Command lane = over_ssh(machine, script_for(job, there));
  lane.error_path = job.folder + "/log.txt";
  const Captured ran = capture(lane, stop);
  write_file_atomically(job.folder + "/summary.md", ran.output);
  const Command collect =
      over_ssh(machine, fmt::format("cat {0}/results/*.json; rm -rf {0}", there));
  write_file_atomically(job.folder + "/report.json",
                        capture(collect, Stop().within(5 * minute_ms)).output);
  check_collection(job, ran.status);
}

}  // namespace annals::bench
