#include <fmt/core.h>

#include <algorithm>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "harness/peers.hpp"
#include "impact_lane/lane.hpp"

namespace annals::bench {
namespace {

constexpr int modules_a_feature = 20;
constexpr int tests_a_feature = 4;

struct TestedProject {
  std::string label;
  std::string folder;
  std::string changed;
  std::optional<Rows> expected;
};

// Features of a chain of modules each, which all use the first feature. The change is in the middle
// of the last chain.
TestedProject make_project(Run& run, int files) {
  TestedProject project{counted(files, "file"), fmt::format("{}/project-{}", run.folder(), files),
                        "", Rows()};
  const int features = files / (modules_a_feature + tests_a_feature);
  std::string body;
  for (int function = 0; function < 12; ++function) {
    body += fmt::format(
        "\n/** Totals the orders of kind {0}. */\nexport function total{0}(orders, rate = 0.{0}) "
        "{{\n"
        "  const paid = orders.filter((order) => /^paid/.test(order.state));\n  return "
        "`${{paid.length / 2}} at ${{rate}}`;\n}}\n",
        function);
  }
  for (int feature = 0; feature < features; ++feature) {
    const std::string folder = fmt::format("{}/src/f{}", project.folder, feature);
    make_private_folder(folder);
    for (int module = 0; module < modules_a_feature; ++module) {
      File::open_to_write(fmt::format("{}/m{}.js", folder, module))
          .write(fmt::format(
              "{}{}{}", module > 0 ? fmt::format("import './m{}.js';\n", module - 1) : "",
              feature > 0 ? fmt::format("import '../f0/m{}.js';\n", module) : "", body));
    }
    for (int test = 0; test < tests_a_feature; ++test) {
      const int module = 5 * test + 4;
      File::open_to_write(fmt::format("{}/t{}.test.js", folder, test))
          .write(fmt::format(
              "import {{ total1 }} from './m{}.js';\ntest('totals', () => total1([]));\n", module));
      if (feature == features - 1 && module >= 10)
        project.expected->push_back(fmt::format("src/f{}/t{}.test.js", feature, test));
    }
  }
  File::open_to_write(project.folder + "/package.json").write(R"({"type":"module"})");
  for (const char* step :
       {"init -q", "add .",
        "-c user.name=bench -c user.email=bench@localhost -c gc.auto=0 commit -qm start"})
    std::ignore = run.time(project.folder, {"sh", "-c", fmt::format("git {}", step)});
  // Git reads a file again each time if it is as new as the index.
  sleep_ms(run.options().is_full_scale ? 1100 : 0);
  std::ignore = run.time(project.folder, {"git", "status"});
  project.changed = fmt::format("src/f{}/m10.js", features - 1);
  File::open_to_write(project.folder + "/" + project.changed).append("// changed\n");
  return project;
}

class Planning {
 public:
  Planning(Run& run, TestedProject project)
      : run_(&run), project_(std::move(project)), request_("A plan, " + project_.label) {}

  void measure(double jest_target, double vitest_target) {
    Contest contest{
        request_, project_.expected, {annals("cache off"), annals("cold"), annals("warm")}};
    // On a real project the peers select by other rules, so their times are no yardstick.
    if (const std::string jest = run_->peer("jest"); project_.expected && !jest.empty())
      contest.engines.push_back(
          peer("jest", {jest, "--listTests", "--findRelatedTests", project_.changed}));
    if (const std::string vitest = run_->peer("vitest"); project_.expected && !vitest.empty())
      contest.engines.push_back(peer("vitest", {vitest, "list", "--filesOnly", "--changed"}));
    run_->hold_slow(contest);
    for (const char* way : {"annals, cache off", "annals, warm"}) {
      run_->add_ratio(fmt::format("{}: {} over jest", request_, way), {request_, way},
                      {request_, "jest"}, jest_target);
      run_->add_ratio(fmt::format("{}: {} over vitest", request_, way), {request_, way},
                      {request_, "vitest"}, vitest_target);
    }
    run_->add_peak_memory(request_ + ": memory in MB", {request_, "annals, cold"}, 200);
  }

  [[nodiscard]] const std::string& request() const { return request_; }

 private:
  // The home is apart from the project, which must stay as it is.
  [[nodiscard]] Trial time_in(const std::string& home, std::vector<std::string> words) const {
    make_private_folder(home);
    const TimedOutput timed = time_process(
        {std::move(words), scratch_environment(home), project_.folder}, run_->folder());
    Trial trial{timed.sample};
    for (std::string_view line : split(trim(timed.output), '\n')) {
      if (line.starts_with(project_.folder)) line.remove_prefix(project_.folder.size() + 1);
      trial.answer.emplace_back(line);
    }
    std::ranges::sort(trial.answer);
    return trial;
  }

  [[nodiscard]] Engine annals(const std::string& cache) const {
    const std::string home = fmt::format("{}/{} {}", run_->folder(), project_.label, cache);
    make_private_folder(home + "/.config/annals");
    write_file_atomically(home + "/.config/annals/config.toml",
                          fmt::format("impact.cache.enabled = {}\n", cache != "cache off"));
    return {"annals, " + cache, [this, home, cache] {
              if (cache == "cold") remove_tree(home + "/.local");
              return time_in(home, {run_->options().program, "affected", "--paths"});
            }};
  }

  [[nodiscard]] Engine peer(const std::string& name, const std::vector<std::string>& words) const {
    return {name, [this, name, words] { return time_in(run_->folder() + "/" + name, words); }};
  }

  Run* run_;
  TestedProject project_;
  std::string request_;
};

}  // namespace

void run_impact_lane(Run& run) {
  if (!run.options().checkout.empty()) {
    Planning(run, {"the checkout", real_path(run.options().checkout)}).measure(0, 0);
    return;
  }
  std::string smaller;
  for (const int files :
       run.options().is_full_scale ? std::vector{240, 2400, 24'000} : std::vector{48}) {
    Planning planning(run, make_project(run, files));
    planning.measure(files < 24'000 ? 0.1 : 0.25, files < 24'000 ? 0.05 : 0.1);
    if (!smaller.empty())
      run.add_ratio(planning.request() + " over a tenth of that",
                    {planning.request(), "annals, cache off"}, {smaller, "annals, cache off"}, 12);
    smaller = planning.request();
  }
}

}  // namespace annals::bench
