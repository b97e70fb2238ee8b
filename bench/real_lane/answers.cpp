// How often blame and fix are right, and blame's time beside git's.
#include <fmt/core.h>

#include <algorithm>

#include "base/json.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "real_lane/lane.hpp"

namespace annals::bench {
namespace {

constexpr std::int64_t lines_of_a_long_file = 2000;

struct SourceFile {
  std::string path;
  std::int64_t lines = 0;
};

// The tracked source file whose length is nearest to 2,000 lines. Its path is empty if none is
// near.
SourceFile long_file_in(const Run& run, const RealHome& home, const std::string& work) {
  SourceFile best;
  const std::string listing =
      run.time(home.path, {"git", "-c", "safe.directory=*", "-C", work, "ls-files", "-z", "*.go",
                           "*.js", "*.ts", "*.tsx", "*.py", "*.rs"})
          .output;
  for (const std::string_view name : split(listing, '\0')) {
    const std::string path = fmt::format("{}/{}", work, name);
    if (!stamp_of_file(path)) continue;
    const std::int64_t lines = std::ranges::count(read_file(path, std::int64_t{1} << 30), '\n');
    if (std::abs(lines - lines_of_a_long_file) < std::abs(best.lines - lines_of_a_long_file))
      best = {path, lines};
  }
  return best;
}

void time_blame(Run& run, const RealHome& home, const std::string& name) {
  const std::string work = fmt::format("{}/work/{}", home.path, name);
  const SourceFile file = long_file_in(run, home, work);
  if (file.path.empty()) return;
  const std::string request = fmt::format("Blame of {} in {}", counted(file.lines, "line"), name);
  const auto with_annals = [&] {
    const TimedOutput timed = run.annals(
        home.path, {"--store", real_store(run), "--workspace", work, "blame", file.path});
    json::Parser parser;
    std::int64_t lines = 0;
    for (const json::Value line : parser.parse(timed.output).root["lines"].items())
      lines += line.exists() ? 1 : 0;
    return Trial{timed.sample, {std::to_string(lines)}};
  };
  const auto with_git = [&] {
    const TimedOutput timed = run.time(
        home.path, {"git", "-c", "safe.directory=*", "-C", work, "blame", "--", file.path});
    return Trial{timed.sample, {std::to_string(std::ranges::count(timed.output, '\n'))}};
  };
  run.hold_quick(
      {request, Rows{std::to_string(file.lines)}, {{"annals", with_annals}, {"git", with_git}}});
  run.add_ratio(request + ", over git blame", {request, "annals"}, {request, "git"},
                run.at_full_scale(1.0));
}

}  // namespace

void measure_real_answers(Run& run, const RealHome& home) {
  if (!is_folder(home.path + "/work")) return;
  std::vector<std::string> projects;
  list_folder(home.path + "/work",
              [&](const FolderEntry& entry) { projects.emplace_back(entry.name); });
  std::ranges::sort(projects);
  for (const std::string& name : projects) time_blame(run, home, name);
  add_figures_of_script(run, home, {"score_blame.py"});
  add_figures_of_script(run, home, {"count_fixes.py"});
}

}  // namespace annals::bench
