#include <fmt/core.h>

#include <algorithm>

#include "base/config.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "impact/core/glob.hpp"
#include "impact/core/paths.hpp"
#include "impact/core/suites.hpp"

namespace annals::impact {
namespace {

// The keys of one section of an INI file, each with its words.
Value ini_section(std::string_view text, std::string_view heading) {
  Value section{Value::Kind::absent};
  bool is_inside = false;
  std::string lines(without_bom(text));
  std::ranges::replace(lines, '\r', '\n');
  for (std::string_view line : split(lines, '\n')) {
    if (line.starts_with('[')) is_inside = trim(line).starts_with(heading);
    if (is_inside) section.kind = Value::Kind::object;
    line = line.substr(0, line.find_first_of("#;"));
    if (!is_inside || trim(line).empty() || line.starts_with('[')) continue;
    if (const std::size_t equals = line.find_first_of("=:");
        !is_space(line.front()) && equals != std::string_view::npos) {
      section.keys.emplace_back(trim(line.substr(0, equals)));
      section.items.push_back({Value::Kind::text});
      line.remove_prefix(equals + 1);
    }
    if (!section.items.empty()) section.items.back().text.append(" ").append(line);
  }
  return section;
}

Value pytest_settings(std::string_view name, const std::string& text) {
  if (!name.ends_with(".toml"))
    return ini_section(text, name == "setup.cfg" ? "[tool:pytest]" : "[pytest]");
  const Value file = read_data(toml_as_json(text));
  const Value& table = name == "pytest.toml" ? file["pytest"] : file["tool"]["pytest"];
  return table["ini_options"].is_set() ? table["ini_options"] : table;
}

std::vector<std::string> plugins_in(const std::string& project) {
  const Value file = read_data(toml_as_json(project));
  std::vector<std::string> modules;
  for (const Value& entry : file["project"]["entry-points"]["pytest11"].items)
    modules.push_back(entry.text.substr(0, entry.text.find(':')));
  return modules;
}

std::vector<std::string> words_in(const Value& setting) {
  std::vector<std::string> words;
  std::string all = join(setting.texts(), " ");
  std::ranges::replace_if(all, [](char c) { return is_space(c) || c == '"' || c == '\''; }, ' ');
  for (const std::string_view word : split(all, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

void read_pytest_settings(const Value& settings, Suite& suite) {
  const std::string top = escaped_for_glob(suite.root.empty() ? "" : "/" + suite.root);
  for (const std::string& path : words_in(settings["testpaths"]))
    suite.test_folders.push_back(
        joined(suite.root, contains(path, "*") ? fixed_folder_of(path) : path));
  for (const std::string& glob : words_in(settings["python_files"])) {
    suite.has_usual_tests = false;
    suite.include.push_back(compile_glob(fmt::format("{}/**/{}", top, glob)));
  }
  suite.exclude.push_back(compile_glob("**/{conftest,__init__,setup}.py"));
  for (const std::string& folder : words_in(settings["norecursedirs"])) {
    // A folder that is named outright is searched all the same.
    const Pattern skipped = compile_glob(fmt::format("{}/**/{}/**", top, folder));
    if (std::ranges::none_of(suite.test_folders, [&](const std::string& named) {
          return skipped.find("/" + named + "/").has_value();
        }))
      suite.exclude.push_back(skipped);
  }
  for (const std::string& folder : words_in(settings["pythonpath"]))
    suite.module_folders.push_back(joined(suite.root, folder));
  for (const std::string& module : words_in(settings["DJANGO_SETTINGS_MODULE"]))
    suite.setup.push_back(module);
  const std::vector<std::string> options = words_in(settings["addopts"]);
  for (std::size_t at = 0; at < options.size(); ++at) {
    if (at > 0 && options[at - 1] == "-p") suite.setup.push_back(options[at]);
    if (options[at].starts_with("--ds=")) suite.setup.push_back(options[at].substr(5));
    if (options[at].starts_with("--ignore="))
      suite.exclude.push_back(compile_glob(
          "/" + escaped_for_glob(joined(suite.root, options[at].substr(9))) + "{,/**}"));
    if (options[at] == "--doctest-modules" || options[at].starts_with("--doctest-glob"))
      suite.faults.emplace_back("it has tests inside its sources");
  }
}

}  // namespace

std::vector<Suite> read_pytest_suites(const Tree& tree) {
  std::vector<Suite> suites;
  // In the order in which pytest prefers them.
  for (const std::string_view name :
       {"pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"}) {
    for (const FileId file : tree.ending_in(name)) {
      const std::string folder(folder_of(tree.paths()[file]));
      if (tree.is_deleted(file) ||
          std::ranges::find(suites, folder, &Suite::folder) != suites.end())
        continue;
      Suite suite{Runner::pytest, tree.paths()[file], folder, folder};
      try {
        const std::string text = tree.read(file).value_or("");
        if (contains(text, {"\0", 1})) throw Error(ErrorCode::bad_input, "it is not UTF-8");
        const Value settings = pytest_settings(name, text);
        if (name == "pyproject.toml") suite.setup = plugins_in(text);
        if (!settings.is_set() && suite.setup.empty() && !contains(name, "pytest")) continue;
        read_pytest_settings(settings, suite);
        // With none of its paths there, pytest looks everywhere.
        std::erase_if(suite.test_folders, [&](const std::string& path) {
          return !tree.find(path) && tree.range_under(path).first == tree.range_under(path).second;
        });
      } catch (const Error& error) {
        suite.faults.emplace_back(error.what());
      }
      suites.push_back(std::move(suite));
    }
  }
  return suites;
}

}  // namespace annals::impact
