#include "harness/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <utility>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "harness/disposable.hpp"
#include "harness/provenance.hpp"
#include "harness/report_json.hpp"

namespace annals::bench {
namespace {

constexpr std::int64_t quick_sample_factor = 5;

}  // namespace

Run::Run(RunOptions options, std::string folder, Report& report)
    : options_(std::move(options)), folder_(std::move(folder)), report_(&report) {}

bool Run::leaves_out(std::string_view name) const {
  return std::ranges::count(options_.left_out, name) > 0;
}

std::string Run::peer(std::string_view name) {
  const auto [known, is_new] = peer_paths_.try_emplace(std::string(name));
  if (!is_new) return known->second;
  if (leaves_out(name)) {
    report_->versions[known->first] = unavailable;
    return "";
  }
  const InstalledPeer found = find_peer(*std::ranges::find(peers(), name, &Peer::name), folder_);
  report_->versions[known->first] = found.version;
  if (found.path.empty() && options_.requires_all_peers) {
    throw Error(ErrorCode::not_found,
                fmt::format("{} is unavailable; scripts/peers installs it", name));
  }
  return known->second = found.path;
}

TimedOutput Run::time(const std::string& home, std::vector<std::string> words,
                      const ProcessOptions& options) const {
  return time_process({std::move(words), scratch_environment(home), home}, folder_, options);
}

TimedOutput Run::annals(const std::string& home, std::vector<std::string> arguments,
                        const ProcessOptions& options) const {
  arguments.insert(arguments.begin(), {options_.program, "--json"});
  return time(home, std::move(arguments), options);
}

void Run::hold_quick(Contest contest) {
  contest.samples = quick_sample_factor;
  hold_slow(std::move(contest));
}

void Run::hold_slow(Contest contest) {
  fmt::print(stderr, "{}\n", contest.request);
  contest.samples *= options_.samples;
  hold(contest, *report_);
}

void Run::add_ratio(std::string name, const SeriesName& over, const SeriesName& under,
                    std::optional<double> at_most) {
  const Series* top = report_->find(over.request, over.engine);
  const Series* bottom = report_->find(under.request, under.engine);
  if (top == nullptr || bottom == nullptr) {
    // A peer's engine has a name that starts with the peer's.
    const bool lacks_its_peer = std::ranges::any_of(report_->versions, [&](const auto& peer) {
      return peer.second == unavailable && to_lower(under.engine).starts_with(peer.first);
    });
    if (!lacks_its_peer && report_->failures.empty())
      report_->failures.push_back(name + ": one of its series did not run");
    return;
  }
  report_->figures.push_back({std::move(name), top->median_ms() / bottom->median_ms(), at_most});
}

void Run::add_peak_memory(std::string name, const SeriesName& of, std::optional<double> at_most) {
  if (const Series* series = report_->find(of.request, of.engine))
    report_->figures.push_back({std::move(name), series->peak_memory_bytes() / 1e6, at_most});
}

std::optional<double> Run::at_full_scale(std::optional<double> at_most) const {
  return options_.is_full_scale ? at_most : std::nullopt;
}

Receipt run_lane(const Lane& lane, const RunOptions& options) {
  const DisposableFolder folder(options.out + "/fixtures");
  Report report{.lane = std::string(lane.name),
                .scale = options.is_full_scale ? "full" : "smoke",
                .started = format_time(now()),
                .samples = options.samples,
                .build = describe_source(folder.path()),
                .machine = describe_machine(),
                .conditions = {"Caches are warm. Engines take turns."}};
  if (!options.left_out.empty())
    report.conditions.push_back(fmt::format("Left out: {}.", join(options.left_out, ", ")));
  report.build["binary_before"] = hash_of_file(options.program);
  try {
    Run run(options, folder.path(), report);
    lane.run(run);
  } catch (const std::exception& error) {
    report.failures.emplace_back(error.what());
  }
  report.build["binary_after"] = hash_of_file(options.program);
  if (report.build["binary_after"] != report.build["binary_before"]) {
    report.failures.emplace_back("the program changed during the run");
  }

  std::string time = report.started.substr(0, report.started.find('.'));
  std::erase(time, ':');
  const std::string path =
      fmt::format("{}/{}-{}-{}.json", options.out, lane.name, time, random_hex(4));
  const std::string line = to_json(report) + "\n";
  write_file_atomically(path, line);
  if (report.failures.empty()) {
    const std::string history = options.out + "/history.jsonl";
    if (!(std::ofstream(history, std::ios::app) << line << std::flush))
      throw system_error("write", history);
  }
  return {std::move(report), path};
}

}  // namespace annals::bench
