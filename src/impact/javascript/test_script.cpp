#include "impact/javascript/test_script.hpp"

#include <algorithm>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/paths.hpp"
#include "impact/javascript/syntax.hpp"
#include "shell/invocation.hpp"

namespace annals::impact {
namespace {

using Words = std::vector<std::string>;

constexpr int max_script_steps = 200;

// They check, build or tidy, and run no test.
bool is_known_tool(std::string_view program) {
  return is_among(program,
                  {"echo", "printf", "exit",    "true",     "false",     "cd",       "rm",
                   "cp",   "rimraf", "mkdir",   "del",      "eslint",    "standard", "neostandard",
                   "xo",   "biome",  "oxlint",  "prettier", "stylelint", "tsc",      "vue-tsc",
                   "tsup", "rollup", "esbuild", "webpack",  "babel",     "unbuild",  "publint",
                   "attw", "knip",   "snazzy",  "tap-spec", "c8",        "nyc"});
}

// The runner may be the argument of any program, as in `c8 mocha` or `node bin/jest.js`.
std::size_t place_of_runner(const Words& words, const ScriptRunner& runner) {
  const std::string_view mark = runner.traits().mark;
  for (std::size_t at = 0; at < words.size(); ++at) {
    std::string_view name = file_name(words[at]);
    if (is_script(name)) name.remove_suffix(extension_of(name).size());
    if (name.starts_with('_')) name.remove_prefix(1);
    const auto rest = std::span(words).subspan(at);
    if (name == runner.name() && (mark.empty() || std::ranges::count(rest, mark) > 0)) return at;
  }
  return words.size();
}

// How many words to drop here, for a flag that does not suit a run of only some tests.
std::size_t unwanted_words(const Words& words, std::size_t at, const ScriptRunner& runner) {
  const std::string_view word = words[at];
  const std::string_view flag = word.substr(0, word.find('='));
  const std::size_t with_value = flag == word ? 2 : 1;
  const bool has_reader = runner.traits().default_tests.empty();
  if ((has_reader && is_among(flag, {"--config", "-c"})) ||
      is_among(flag, {"--lines", "--branches", "--functions", "--statements", "--outputFile"}))
    return with_value;
  if (&runner == &runners::vitest() && is_among(word, {"run", "watch", "dev", "--run", "--ui"}))
    return 1;
  const bool is_unwanted =
      is_among(flag,
               {"--watch", "--watchAll", "--coverage", "--collectCoverage", "--check-coverage",
                "--experimental-test-coverage", "--coverage.enabled", "--passWithNoTests"}) ||
      flag.starts_with("--test-coverage-");
  return is_unwanted ? 1 : 0;
}

class ScriptReader {
 public:
  ScriptReader(const Tree& tree, const Package& package)
      : tree_(&tree), package_(&package), scripts_(&package.manifest["scripts"]) {}

  TestScripts read() {
    read_script("test", {});
    is_main_ = false;
    for (const std::string& name : scripts_->keys) {
      const bool is_for_tests =
          starts_with_one_of(name, {"test:", "test-", "test_"}) || name.ends_with(":test");
      if (is_for_tests && !contains(name, "watch")) read_script(name, {});
    }
    return std::move(result_);
  }

 private:
  struct Setting {
    std::string folder;  // From the package's.
    Words variables;
  };

  // A name may end in a star, as for npm-run-all.
  void read_script(std::string_view wanted, const Setting& setting, const Words& more = {}) {
    for (const std::string& name : scripts_->keys) {
      const bool matches = wanted.ends_with('*')
                               ? name.starts_with(wanted.substr(0, wanted.find('*')))
                               : name == wanted;
      std::string line = (*scripts_)[name].text;
      for (const std::string& word : more) line += " " + shell_quoted(word);
      if (matches && read_.emplace(line + join(setting.variables, " ")).second)
        read_line(line, setting);
    }
  }

  static Words known_words(std::span<const shell::Word> program) {
    Words words;
    for (const shell::Word& word : program) {
      // Its value is not known, so the flag before it goes too.
      if (word.expands && words.size() > 1 && words.back().starts_with('-') &&
          !word.text.starts_with('-'))
        words.pop_back();
      if (!word.expands || words.empty()) words.push_back(word.text);
    }
    return words;
  }

  void read_line(std::string_view line, const Setting& outer) {
    for (const shell::Command& command : shell::parse(line).commands) {
      if (++steps_ > max_script_steps) return;
      const auto [program, is_task] = shell::unwrap(command);
      if (program.empty()) continue;
      Setting setting{joined(outer.folder, command.folder.value_or("")), outer.variables};
      const auto wrappers = std::span(command.words).first(command.words.size() - program.size());
      for (const std::span<const shell::Word> words : {std::span(command.assignments), wrappers}) {
        for (const shell::Word& word : words) add_variable(word, setting);
      }
      const Words words = known_words(program);
      // With a filter or a workspace, it is another package's script.
      const bool is_elsewhere = std::ranges::any_of(wrappers, [](const shell::Word& word) {
        return starts_with_one_of(word.text, {"-w", "--workspace", "--prefix", "-C", "--dir", "-F",
                                              "--filter", "--cwd", "-r"});
      });
      if (is_task && (is_elsewhere || !setting.folder.empty())) {
        result_.has_unknown_runner = result_.has_unknown_runner || is_main_;
      } else if (is_task) {
        read_task(words, 0, setting);
      } else {
        read_command(words, setting);
      }
    }
  }

  void add_variable(const shell::Word& word, Setting& setting) {
    if (!contains(word.text, "=") || word.text.starts_with('-') || word.expands) return;
    setting.variables.push_back(word.text);
    constexpr std::string_view node_options = "NODE_OPTIONS=";
    if (!word.text.starts_with(node_options)) return;
    for (const shell::Invocation& node :
         shell::invocations("node " + word.text.substr(node_options.size())))
      add_loaded(node.arguments, setting);
  }

  void add_loaded(const Words& words, const Setting& setting) {
    for (const std::string& name :
         values_of(words, {"--require", "-r", "--import", "--loader", "--file", "--preload",
                           "--setupFiles", "--setupFilesAfterEnv", "--test-global-setup",
                           "--config", "-c"}))
      result_.loaded.push_back({joined(package_->folder, setting.folder), name});
  }

  void read_task(const Words& words, std::size_t name, const Setting& setting) {
    Words more(words.begin() + static_cast<std::ptrdiff_t>(name) + 1, words.end());
    std::erase(more, "--");
    read_script(words[name], setting, more);
  }

  // Programs that start other scripts or lines.
  bool read_nested(const Words& words, const Setting& setting) {
    const std::string_view program = file_name(words.front());
    const bool is_manager = is_among(program, {"npm", "pnpm", "yarn"}) ||
                            (program == "node" && words.size() > 2 && words[1] == "--run");
    const std::size_t name = program == "node" ? 2 : 1;
    if (is_manager && words.size() > name && (*scripts_)[words[name]].is_set()) {
      read_task(words, name, setting);
      return true;
    }
    const bool takes_names = is_among(program, {"run-s", "run-p", "npm-run-all", "npm-run-all2"});
    if (!takes_names && !is_among(program, {"concurrently", "bash", "sh"})) return false;
    if (is_among(program, {"bash", "sh"}) && std::ranges::count(words, "-c") == 0) return false;
    for (const std::string& word : std::span(words).subspan(1)) {
      if (takes_names || starts_with_one_of(word, {"npm:", "pnpm:", "yarn:"})) {
        read_script(takes_names ? word : word.substr(word.find(':') + 1), setting);
      } else if (!word.starts_with('-')) {
        read_line(word, setting);
      }
    }
    return true;
  }

  void read_command(const Words& words, const Setting& setting) {
    if (read_nested(words, setting)) return;
    const std::string_view program = file_name(words.front());
    const bool is_coverage_tool = is_among(program, {"c8", "nyc", "istanbul"});
    const ScriptRunner* runner =
        is_known_tool(program) && !is_coverage_tool ? nullptr : runner_in(words);
    if (is_coverage_tool && runner == nullptr) {
      const auto manager = std::ranges::find_if(
          words, [](const std::string& word) { return is_among(word, {"npm", "pnpm", "yarn"}); });
      if (manager != words.end()) read_line(join({manager, words.end()}, " "), setting);
    }
    if (runner != nullptr || (is_main_ && !is_known_tool(program))) add_loaded(words, setting);
    if (runner != nullptr) {
      const auto start =
          static_cast<std::ptrdiff_t>(is_coverage_tool ? place_of_runner(words, *runner) : 0);
      add_call({words.begin() + start, words.end()}, *runner, setting);
    } else if (is_main_ && !is_known_tool(program)) {
      result_.has_unknown_runner = true;
      if (is_among(program, {"node", "tsx", "ts-node"}) &&
          (contains(words.back(), "test") || !result_.calls.empty()))
        result_.run_by_node.push_back({joined(package_->folder, setting.folder), words.back()});
    }
  }

  [[nodiscard]] bool is_path(const std::string& folder, const std::string& word) const {
    const std::string path = joined(folder, word);
    return !word.starts_with('-') && (contains(word, "*") || is_script(word) || tree_->has(path) ||
                                      !tree_->with_stem(path).empty());
  }

  void add_call(const Words& words, const ScriptRunner& runner, const Setting& setting) {
    RunnerCall call{.runner = &runner,
                    .is_main = is_main_,
                    .folder = joined(package_->folder, setting.folder),
                    .start = {.variables = setting.variables}};
    for (const std::string& name : values_of(words, {"--config", "-c"})) {
      if (tree_->find(joined(call.folder, name))) call.config = joined(call.folder, name);
    }
    const std::size_t own = place_of_runner(words, runner);
    const std::vector<std::string_view> valued = words_of_list(runner.traits().valued_flags);
    for (std::size_t at = 0; at < words.size(); ++at) {
      const bool is_argument = at > own && words[at] != runner.traits().mark &&
                               std::ranges::count(valued, words[at - 1]) == 0;
      if (const std::size_t unwanted = is_argument ? unwanted_words(words, at, runner) : 0;
          unwanted > 0) {
        at += unwanted - 1;
      } else {
        (is_argument && is_path(call.folder, words[at]) ? call.paths : call.start.words)
            .push_back(words[at]);
      }
    }
    result_.calls.push_back(std::move(call));
  }

  const Tree* tree_;
  const Package* package_;
  const Value* scripts_;
  bool is_main_ = true;
  int steps_ = 0;
  std::set<std::string> read_;
  TestScripts result_;
};

}  // namespace

Words values_of(const Words& words, std::initializer_list<std::string_view> flags) {
  Words values;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string_view word = words[at];
    const std::size_t equals = word.find('=');
    if (!is_among(word.substr(0, equals), flags)) continue;
    if (equals != std::string_view::npos) {
      values.emplace_back(word.substr(equals + 1));
    } else if (at + 1 < words.size()) {
      values.push_back(words[at + 1]);
    }
  }
  return values;
}

const ScriptRunner* runner_in(const std::vector<std::string>& words) {
  const ScriptRunner* first = nullptr;
  std::size_t first_place = words.size();
  for (const ScriptRunner* runner : runners::all()) {
    if (const std::size_t place = place_of_runner(words, *runner); place < first_place) {
      first = runner;
      first_place = place;
    }
  }
  return first;
}

const ScriptRunner* TestScripts::main_runner() const {
  for (const ScriptRunner* runner : runners::all()) {
    if (std::ranges::any_of(
            calls, [&](const RunnerCall& call) { return call.is_main && call.runner == runner; }))
      return runner;
  }
  return nullptr;
}

TestScripts read_test_scripts(const Tree& tree, const Package& package) {
  return ScriptReader(tree, package).read();
}

}  // namespace annals::impact
