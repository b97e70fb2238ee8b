// annals-bench: reruns every published figure on this machine.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>
#include <map>

#include "base/error.hpp"
#include "base/flags.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "board_lane/lane.hpp"
#include "harness/disposable.hpp"
#include "harness/markdown.hpp"
#include "harness/report_json.hpp"
#include "hook_lane/lane.hpp"
#include "impact_lane/lane.hpp"
#include "model_lane/lane.hpp"
#include "page_lane/lane.hpp"
#include "profile_lane/lane.hpp"
#include "proxy_lane/lane.hpp"
#include "real_lane/lane.hpp"
#include "recall_lane/lane.hpp"
#include "remote/ec2.hpp"
#include "snb_lane/lane.hpp"
#include "team_lane/lane.hpp"

namespace annals::bench {
namespace {

constexpr std::array lanes{Lane{"recall", run_recall_lane}, Lane{"board", run_board_lane},
                           Lane{"soak", run_soak_lane},     Lane{"hook", run_hook_lane},
                           Lane{"impact", run_impact_lane}, Lane{"profile", run_profile_lane},
                           Lane{"proxy", run_proxy_lane},   Lane{"snb", run_snb_lane},
                           Lane{"page", run_page_lane},     Lane{"team", run_team_lane},
                           Lane{"real", run_real_lane},     Lane{"model", run_model_lane}};

constexpr std::string_view help = R"(Examples
  annals-bench doctor
  annals-bench run recall --scale full --require-all
  annals-bench compare before.json after.json

Commands
  doctor             list the peers, and how to install those that are missing
  run LANE           measure, print a summary and save a receipt; LANE is recall, board, soak,
                     hook, impact, profile, proxy, snb, page, team, real or model
  remote LANE        the same on another machine, over SSH or on a throw-away EC2 instance
  compare A B        the ratios of two receipts, as a Markdown table

Flags of run
  --scale SCALE      smoke (the default) checks the answers in seconds; full is for figures
  --samples N        of each slow request; quick ones get five times as many (default 5)
  --require-all      fail if a peer is missing
  --without A,B      leave out these peers; snb: also sql (hand-written) and short-reads
  --checkout DIR     impact: plan the uncommitted changes there, not in generated projects
  --data DIR         snb: also these files, such as an official data set
                     model, real: the folder models/ of a store in which they are installed
  --locomo FILE      real: also score the search on this copy of locomo10.json
  --factor N         snb: also generated data of this scale factor, such as 10
  --workload DIR     snb: also the queries.json there, on its full-schema.toml at factor 0.1
  --histories A,B    real: git folders of repositories that publish their agents' transcripts
  --home DIR         real: a scratch home with logs in it, which is only read
  --baseline PROGRAM real: another build of annals, to take turns with
  --out DIR          for receipts, their history and the fixtures (default: bench-results)

Flags of remote, besides those
  --host [USER@]HOST a Debian machine; without --program, the last commit is sent and built there
  --ec2 --allow CIDR an instance made by your aws command, which those addresses may reach
  --image ID         its image (default: Debian 12); --user NAME is its login (default: admin)
  --engines A,B      fail unless these are in the report; peers among them are installed
  --program PATH     an annals-bench that is on that machine already
  --ssh-config FILE  in place of ~/.ssh/config
)";

using FlagValues = std::map<std::string, std::string>;

int check_peers() {
  const DisposableFolder home(std::filesystem::temp_directory_path() /
                              ("annals-bench-" + random_hex(6)));
  fmt::print("| Peer | Version |\n|---|---|\n| plain FTS5 | built in |\n");
  for (const Peer& peer : peers()) {
    const InstalledPeer found = find_peer(peer, home.path());
    fmt::print(
        "| {} | {}{} |\n", peer.name, found.version,
        found.path.empty() ? fmt::format(": `scripts/peers {}` installs it", peer.name) : "");
  }
  return 0;
}

const Lane& lane_named(const std::string& name) {
  const auto* const lane = std::ranges::find(lanes, name, &Lane::name);
  if (lane == lanes.end())
    throw Error(ErrorCode::usage, fmt::format("there is no lane \"{}\"", name));
  return *lane;
}

std::vector<std::string> names_to_leave_out(std::string_view list) {
  std::vector<std::string> names;
  for (const std::string_view name : split(list, ',')) {
    if (name.empty()) continue;
    if (name != "sql" && name != "short-reads" &&
        std::ranges::count(peers(), name, &Peer::name) == 0)
      throw Error(ErrorCode::usage, fmt::format("there is no peer or part \"{}\"", name));
    names.emplace_back(name);
  }
  return names;
}

RunOptions options_in(FlagValues flags) {
  flags.insert({{"scale", "smoke"}, {"samples", "5"}, {"out", "bench-results"}, {"factor", "0"}});
  RunOptions options{.program = fmt::format("{}/annals", parent_folder(path_of_this_program())),
                     .out = real_path(flags["out"]),
                     .is_full_scale = flags["scale"] == "full",
                     .samples = parse_integer(flags["samples"]).value_or(0),
                     .requires_all_peers = flags.contains("require-all"),
                     .checkout = flags["checkout"],
                     .data = flags["data"],
                     .factor = parse_integer(flags["factor"]).value_or(-1),
                     .left_out = names_to_leave_out(flags["without"])};
  for (const std::string_view folder : split(flags["histories"], ',')) {
    if (!folder.empty()) options.histories.push_back(real_path(std::string(folder)));
  }
  if (flags.contains("workload")) options.workload = real_path(flags["workload"]);
  if (flags.contains("home")) options.home = real_path(flags["home"]);
  if (flags.contains("locomo")) options.locomo = real_path(flags["locomo"]);
  if (flags.contains("baseline")) options.baseline = real_path(flags["baseline"]);
  if (!options.is_full_scale && flags["scale"] != "smoke")
    throw Error(ErrorCode::usage, "--scale takes smoke or full");
  if (options.samples < 1 || options.samples > 1000)
    throw Error(ErrorCode::usage, "--samples takes a whole number from 1 to 1000");
  if (options.factor < 0 || options.factor > 100)
    throw Error(ErrorCode::usage, "--factor takes a whole number up to 100");
  return options;
}

RemoteJob job_for(const Lane& lane, const FlagValues& flags) {
  RemoteJob job{.lane = std::string(lane.name)};
  for (const auto& [name, value] : flags) {
    if (name == "require-all") job.flags.emplace_back("--require-all");
    if (name == "scale" || name == "samples" || name == "factor" || name == "data" ||
        name == "checkout" || name == "histories" || name == "home" || name == "baseline" ||
        name == "locomo" || name == "workload" || name == "without")
      job.flags.insert(job.flags.end(), {"--" + name, value});
    if (name == "program") job.program = value;
    if (name != "engines") continue;
    for (const std::string_view engine : split(value, ',')) job.engines.emplace_back(trim(engine));
  }
  return job;
}

int measure_remotely(const Lane& lane, FlagValues flags) {
  if (flags.contains("host") == flags.contains("ec2") ||
      flags.contains("ec2") != flags.contains("allow"))
    throw Error(ErrorCode::usage, "give --host, or --ec2 and --allow");
  const RunOptions options = options_in(flags);
  const std::string name = fmt::format("annals-bench-{}-{}", lane.name, random_hex(4));
  RemoteJob job = job_for(lane, flags);
  job.folder = fmt::format("{}/{}", options.out, name);
  make_private_folder(job.folder);

  static std::atomic<bool> is_interrupted = false;
  for (const int number : {SIGINT, SIGTERM, SIGHUP})
    std::ignore = std::signal(number, [](int /*signal*/) { is_interrupted = true; });
  const Stop stop(is_interrupted);
  Instance instance(name, job.folder);
  flags.emplace("user", "admin");
  Machine machine = flags.contains("host")
                        ? Machine{flags["host"]}
                        : instance.start({flags["image"], flags["user"], flags["allow"],
                                          options.is_full_scale, options.factor},
                                         stop);
  if (flags.contains("ssh-config"))
    machine.ssh_options.insert(machine.ssh_options.end(), {"-F", flags["ssh-config"]});
  if (flags.contains("ec2")) wait_for_ssh(machine, stop);
  run_remotely(job, machine, stop);
  fmt::print("{}", summary_of(load_report(job.folder + "/report.json")));
  std::fflush(stdout);
  fmt::print(stderr, "Receipt: {}/report.json\n", job.folder);
  instance.remove();
  return 0;
}

int measure(const Lane& lane, const RunOptions& options) {
  const Receipt receipt = run_lane(lane, options);
  fmt::print("{}", summary_of(receipt.report));
  std::fflush(stdout);
  fmt::print(stderr, "Receipt: {}\n", receipt.path);
  return receipt.report.failures.empty() ? 0 : 1;
}

int run_command(std::vector<std::string> arguments) {
  const std::vector<Flag> known{{"scale", true},     {"samples", true},
                                {"out", true},       {"checkout", true},
                                {"data", true},      {"factor", true},
                                {"host", true},      {"ec2"},
                                {"allow", true},     {"image", true},
                                {"user", true},      {"engines", true},
                                {"program", true},   {"ssh-config", true},
                                {"histories", true}, {"home", true},
                                {"baseline", true},  {"locomo", true},
                                {"workload", true},  {"without", true},
                                {"require-all"},     {"help"}};
  FlagValues flags;
  const std::vector<std::string> words = parse_flags(
      std::move(arguments), known, FlagsEnd::at_double_dash,
      [&](std::size_t flag, std::string value) { flags[known[flag].name] = std::move(value); });
  if (words.empty() || flags.contains("help")) {
    fmt::print("{}", help);
    return 0;
  }
  if (words[0] == "doctor" && words.size() == 1) return check_peers();
  if (words[0] == "run" && words.size() == 2)
    return measure(lane_named(words[1]), options_in(flags));
  if (words[0] == "remote" && words.size() == 2)
    return measure_remotely(lane_named(words[1]), flags);
  if (words[0] != "compare" || words.size() != 3)
    throw Error(ErrorCode::usage, "expected doctor, run LANE, remote LANE, or compare A B");
  fmt::print("{}", comparison_of(load_report(words[1]), load_report(words[2])));
  return 0;
}

}  // namespace
}  // namespace annals::bench

// NOLINTNEXTLINE(bugprone-exception-escape): only if there is no memory left to report an error.
int main(int count, char** values) {
  try {
    return annals::bench::run_command({values + 1, values + count});
  } catch (const annals::Error& error) {
    const bool is_usage = error.code() == annals::ErrorCode::usage;
    const std::string hint =
        is_usage && error.hint().empty() ? "annals-bench --help has examples" : error.hint();
    fmt::print(stderr, "error: {}\n{}", error.what(), hint.empty() ? "" : "hint:  " + hint + "\n");
    return is_usage ? 2 : 1;
  }
}
