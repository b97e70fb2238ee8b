// Which files pytest collects, by its settings and its defaults.
#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/glob.hpp"
#include "impact/core/value.hpp"
#include "impact/python/runners.hpp"
#include "impact/python/syntax.hpp"

namespace annals::impact {
namespace {

Value pytest_table(std::string_view name, const std::string& text) {
  if (!name.ends_with(".toml"))
    return read_ini(text, name == "setup.cfg" ? "[tool:pytest]" : "[pytest]");
  const Value file = read_toml(text);
  const Value& table = name.ends_with("pytest.toml") ? file["pytest"] : file["tool"]["pytest"];
  return table["ini_options"].is_set() ? table["ini_options"] : table;
}

std::vector<std::string> plugins_in(const std::string& project) {
  const Value file = read_toml(project);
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

std::vector<std::string> words_or(const Value& setting, std::string_view usual) {
  return words_in(setting.is_set() ? setting : Value{Value::Kind::text, std::string(usual)});
}

Pattern anywhere_under(const std::string& folder, std::string_view glob) {
  return glob_from(folder, fmt::format("**/{}", glob));
}

void read_options(std::vector<std::string> options, PytestSettings& settings) {
  std::vector<std::string> doctest_globs;
  options.emplace_back();
  for (std::size_t at = 0; at + 1 < options.size(); ++at) {
    const std::size_t equals = options[at].find('=');
    const std::string flag = options[at].substr(0, equals);
    const std::string value = equals != std::string::npos && equals + 1 < options[at].size()
                                  ? options[at].substr(equals + 1)
                                  : options[at + 1];
    if (flag == "-p" || flag == "--ds") settings.plugins.push_back(value);
    if (flag == "--ignore")
      settings.exclude.push_back(
          glob_from(settings.folder, with_contents(escaped_for_glob(value))));
    if (flag == "--ignore-glob")
      settings.exclude.push_back(glob_from(settings.folder, with_contents(value)));
    if (flag == "--doctest-glob") doctest_globs.push_back(value);
    if (flag == "--doctest-modules") settings.has_doctests_in_modules = true;
    if (flag == "--cov") settings.measures_coverage = true;
    if (flag == "--pyargs") settings.test_paths.clear();
  }
  if (doctest_globs.empty()) doctest_globs = {"test*.txt"};
  for (const std::string& glob : doctest_globs)
    settings.doctest_texts.push_back(anywhere_under(settings.folder, glob));
}

void read_table(const Value& table, PytestSettings& settings) {
  for (const std::string& path : words_in(table["testpaths"]))
    settings.test_paths.push_back(
        joined(settings.folder, contains(path, "*") ? fixed_folder_of(path) : path));
  for (const std::string& glob : words_or(table["python_files"], "test_*.py *_test.py"))
    settings.modules.push_back(anywhere_under(settings.folder, glob));
  for (const std::string& name :
       words_or(table["norecursedirs"], "*.egg .* _darcs build CVS dist venv")) {
    // A folder that is named outright is searched all the same.
    const Pattern skipped = anywhere_under(settings.folder, joined("", name) + "/**");
    if (std::ranges::none_of(settings.test_paths, [&](const std::string& named) {
          return skipped.is_in("/" + named + "/");
        }))
      settings.exclude.push_back(skipped);
  }
  for (const std::string& folder : words_in(table["pythonpath"]))
    settings.module_folders.push_back(joined(settings.folder, folder));
  std::ranges::copy(words_in(table["DJANGO_SETTINGS_MODULE"]),
                    std::back_inserter(settings.plugins));
  read_options(words_in(table["addopts"]), settings);
}

// The paths in a conftest.py's `collect_ignore`, where no condition governs it.
void add_collect_ignore(const Tree& tree, FileId conftest, PytestSettings& settings) {
  const std::string text = tree.read(conftest).value_or("");
  if (!contains(text, "collect_ignore")) return;
  const Tokens tokens = lex_python(text);
  for (std::size_t at = 0; at < tokens.all.size(); ++at) {
    if (!tokens[at].text.starts_with("collect_ignore") || !gap_before(tokens, at).empty() ||
        !tokens[at + 1].is("=") || !tokens[at + 2].is("[") ||
        tokens[tokens.after(at + 2)].kind == TokenKind::name)
      continue;
    for (const std::size_t item : tokens.items_in(at + 2)) {
      if (tokens[item].kind == TokenKind::string &&
          (tokens[item + 1].is(",") || tokens[item + 1].is("]")))
        settings.exclude.push_back(
            glob_from(folder_of(tree.paths()[conftest]), with_contents(tokens[item].text)));
    }
  }
}

std::optional<PytestSettings> read_pytest_file(const Tree& tree, FileId file) {
  const std::string_view name = file_name(tree.paths()[file]);
  PytestSettings settings{tree.paths()[file], std::string(folder_of(tree.paths()[file]))};
  try {
    const std::string text = tree.read(file).value_or("");
    if (contains(text, {"\0", 1})) throw Error(ErrorCode::bad_input, "it is not UTF-8");
    const Value table = pytest_table(name, text);
    if (name == "pyproject.toml") settings.plugins = plugins_in(text);
    if (!table.is_set() && settings.plugins.empty() && !contains(name, "pytest"))
      return std::nullopt;
    read_table(table, settings);
    // With none of its paths there, pytest looks everywhere.
    std::erase_if(settings.test_paths, [&](const std::string& path) { return !tree.has(path); });
    for (const FileId conftest : tree.ending_in("conftest.py"))
      add_collect_ignore(tree, conftest, settings);
  } catch (const Error& error) {
    settings = default_pytest_settings(settings.folder);
    settings.config = tree.paths()[file];
    settings.faults.emplace_back(error.what());
  }
  return settings;
}

}  // namespace

bool PytestSettings::searches(const std::string& path) const {
  const auto holds = [&](const std::string& place) { return is_under(path, place); };
  return test_paths.empty() ? holds(folder) : std::ranges::any_of(test_paths, holds);
}

bool PytestSettings::collects(const Tree& tree, FileId file) const {
  const std::string& path = tree.paths()[file];
  if (listed) return std::ranges::binary_search(*listed, path);
  if (!searches(path)) return false;
  const std::string from_top = "/" + path;
  const bool is_test_module =
      is_python(path) && !is_among(file_name(path), {"conftest.py", "__init__.py", "setup.py"}) &&
      (matches_any(modules, from_top) || std::ranges::count(test_paths, path) > 0 ||
       (!is_under(path, folder) && is_named_as_python_test(path)));
  const bool may_have_doctests =
      is_python(path) ? has_doctests_in_modules : matches_any(doctest_texts, from_top);
  if ((!is_test_module && !may_have_doctests) || matches_any(exclude, from_top)) return false;
  return is_test_module || contains(tree.read(file).value_or(""), ">>>");
}

PytestSettings default_pytest_settings(const std::string& folder) {
  PytestSettings settings{.folder = folder};
  read_table({}, settings);
  return settings;
}

std::vector<PytestSettings> read_pytest_settings(const Tree& tree) {
  std::vector<PytestSettings> all;
  // In the order in which pytest prefers them.
  for (const std::string_view name : {"pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini",
                                      "pyproject.toml", "tox.ini", "setup.cfg"}) {
    for (const FileId file : tree.ending_in(name)) {
      if (tree.is_deleted(file) ||
          std::ranges::count(all, folder_of(tree.paths()[file]), &PytestSettings::folder) > 0)
        continue;
      if (std::optional<PytestSettings> settings = read_pytest_file(tree, file))
        all.push_back(std::move(*settings));
    }
  }
  return all;
}

}  // namespace annals::impact
