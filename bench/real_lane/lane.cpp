#include "real_lane/lane.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "hosts/discover.hpp"
#include "real_lane/published.hpp"

namespace annals::bench {
namespace {

std::string home_for(Run& run) {
  const RunOptions& options = run.options();
  if (!options.home.empty()) {
    if (!options.histories.empty())
      throw Error(ErrorCode::usage, "give --histories or --home, not both");
    if (options.home == real_path(std::string(Environment::of_process().get("HOME"))))
      throw Error(ErrorCode::refused, "--home takes a scratch folder, not your own home");
    return options.home;
  }
  std::vector<std::string> sources = options.histories;
  if (sources.empty() && options.is_full_scale)
    throw Error(ErrorCode::usage, "at full scale, the real lane needs --histories or --home");
  if (sources.empty()) sources = {publish_invented_history(run.folder())};
  std::string home = run.folder() + "/home";
  for (const std::string& source : sources) {
    const LaidOut laid_out = lay_out(source, home);
    run.report().fixtures[laid_out.name] = laid_out.description;
  }
  sync();  // Otherwise writing the logs back to the disk is charged to an engine.
  return home;
}

RealHome survey_home(std::string path) {
  RealHome home{std::move(path)};
  hosts::Discovery found;
  for (const hosts::Host& host : hosts::all()) {
    for (const std::string& folder : hosts::folders_of(host, scratch_environment(home.path)))
      hosts::discover_host_folder(host, folder, found);
  }
  for (const hosts::Source& log : found.sources) {
    home.logs.push_back(log.path);
    home.log_bytes += log.stamp.size;
  }
  if (home.logs.empty()) throw Error(ErrorCode::not_found, home.path + " holds no agent's logs");
  std::ranges::sort(home.logs);
  return home;
}

}  // namespace

void add_figures_of_script(Run& run, const RealHome& home, std::vector<std::string> words) {
  for (const EmbeddedFile& file : real_files())
    write_file_atomically(fmt::format("{}/{}", run.folder(), file.path), file.content);
  words.front().insert(0, run.folder() + "/");
  words.insert(words.begin() + 1, {home.path, run.options().program});
  words.insert(words.begin(), "python3");
  const std::string output = run.time(run.folder(), words).output;
  for (const std::string_view padded : split(output, '\n')) {
    const std::string_view line = trim(padded);
    const std::size_t gap = line.find(' ');
    if (gap == std::string_view::npos) continue;
    run.report().figures.push_back(
        {std::string(trim(line.substr(gap))), std::stod(std::string(line.substr(0, gap)))});
  }
}

std::string write_tool_payload(const Run& run, std::string_view session, const std::string& log) {
  std::string path = run.folder() + "/payload.json";
  File::open_to_write(path).replace(fmt::format(
      R"({{"hook_event_name":"PostToolUse","session_id":{},"transcript_path":{},)"
      R"("tool_name":"Bash","tool_use_id":"last","tool_input":{{"command":"true"}},"tool_response":{{}}}})",
      json_quoted(session), json_quoted(log)));
  return path;
}

TimedOutput time_with_input(const Run& run, const RealHome& home, std::vector<std::string> words,
                            const std::string& input_path) {
  return time_process({.words = std::move(words),
                       .environment = scratch_environment(home.path),
                       .folder = home.path,
                       .input_path = input_path},
                      run.folder());
}

void run_real_lane(Run& run) {
  std::ignore = run.peer("ripgrep");
  const RealHome home = survey_home(home_for(run));
  run.report().fixtures["logs"] =
      fmt::format("{}, {} MB", counted(std::ssize(home.logs), "log"), home.log_bytes / 1'000'000);
  measure_real_import(run, home);
  measure_real_searches(run, home);
  measure_real_queries(run, home);
  measure_real_hooks(run, home);
  measure_real_cost(run, home);
  measure_real_recall(run, home);
  measure_real_answers(run, home);
  score_real_questions(run, home);
  count_real_replacements(run, home);
}

}  // namespace annals::bench
