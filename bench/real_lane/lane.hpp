// The real lane: importing, searching and redacting histories that people really made.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/embedded.hpp"
#include "harness/run.hpp"

namespace annals::bench {

void run_real_lane(Run& run);

// The model-labelled questions about the two public histories, and the scripts that score answers.
[[nodiscard]] std::span<const EmbeddedFile> real_files();

// A home that is only read. The stores are elsewhere, in the run's disposable folder.
struct RealHome {
  std::string path;
  std::vector<std::string> logs;
  std::int64_t log_bytes = 0;
};

// Where the first import puts the history.
[[nodiscard]] inline std::string real_store(const Run& run) { return run.folder() + "/store"; }

// Runs one of the lane's scripts, which share no code with Annals, on the home and the program.
// `words` are its name and any further arguments. It prints "FIGURE NAME" lines.
void add_figures_of_script(Run& run, const RealHome& home, std::vector<std::string> words);

// Writes what Claude Code gives a hook after a call that succeeded. Returns the file's path.
[[nodiscard]] std::string write_tool_payload(const Run& run, std::string_view session,
                                             const std::string& log);
// Times a command in the home, with a file as its input.
[[nodiscard]] TimedOutput time_with_input(const Run& run, const RealHome& home,
                                          std::vector<std::string> words,
                                          const std::string& input_path);

// The lane's parts. The first leaves the history imported, for the others.
void measure_real_import(Run& run, const RealHome& home);
void measure_real_searches(Run& run, const RealHome& home);
void measure_real_queries(Run& run, const RealHome& home);
void measure_real_hooks(Run& run, const RealHome& home);
void measure_real_cost(Run& run, const RealHome& home);
void measure_real_recall(Run& run, const RealHome& home);
void score_real_questions(Run& run, const RealHome& home);
void measure_real_answers(Run& run, const RealHome& home);
void count_real_replacements(Run& run, const RealHome& home);

}  // namespace annals::bench
