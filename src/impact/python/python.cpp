#include "impact/python/python.hpp"

#include <fmt/core.h>

#include <map>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/value.hpp"
#include "impact/python/codebase.hpp"
#include "impact/python/syntax.hpp"

namespace annals::impact {
namespace {

Hash hash_without(const Value& table, Hash key, std::initializer_list<std::string_view> left_out) {
  for (const std::string& name : table.keys) {
    if (!is_among(name, left_out)) key = table[name].hash(hash_text(name, key));
  }
  return key;
}

// At the start of a requirement, in its normal form.
std::string package_name(std::string_view requirement) {
  std::string name = to_lower(requirement.substr(0, requirement.find_first_of(" \"[<>=!~;@")));
  std::ranges::replace_if(name, [](char c) { return c == '_' || c == '.'; }, '-');
  return name;
}

// That a package comes or goes may concern any test, so the names belong to the top.
Outline with_named_units(Hash top, const std::map<std::string, Hash>& units) {
  Outline outline = single_unit(top);
  for (const auto& [name, key] : units) {
    outline.front().key = hash_text(name, outline.front().key);
    outline.push_back({name, hash_text(name, key)});
  }
  return outline;
}

// Without what describes the package to people, or steers a linter or a release.
std::optional<Outline> outline_pyproject(std::string_view content) try {
  const Value file = read_toml(content);
  Hash key = hash_without(file, 1, {"project", "tool", "build-system", "dependency-groups"});
  key = hash_without(file["project"], key,
                     {"description", "readme", "keywords", "authors", "maintainers", "classifiers",
                      "urls", "license", "license-files"});
  key = hash_without(file["tool"], key,
                     {"ruff", "mypy", "pyright", "basedpyright", "ty", "black", "isort", "pylint",
                      "flake8", "codespell", "typos", "bandit", "towncrier", "bumpversion",
                      "commitizen", "cibuildwheel", "gha-update", "tox"});
  // As in a lockfile, each package of a group is a unit. No runner that Annals starts uses the
  // rest.
  std::map<std::string, Hash> units{{"[build-system]", file["build-system"].hash()},
                                    {"[tool.tox]", file["tool"]["tox"].hash()}};
  for (const Value& group : file["dependency-groups"].items) {
    for (const Value& requirement : group.items) {
      Hash& unit = units[package_name(requirement.text)];
      unit = requirement.hash(unit);
    }
  }
  return with_named_units(key, units);
} catch (const Error&) {
  return std::nullopt;
}

// Each package is a unit, by its version and source.
std::optional<Outline> outline_lockfile(std::string_view content) {
  std::map<std::string, Hash> packages;
  Hash* package = nullptr;
  std::string_view heading;
  for (const std::string_view line : split(content, '\n')) {
    if (line.starts_with('[')) heading = trim(line);
    if (!heading.starts_with("[[package]]") && heading != "[package.source]") continue;
    if (line.starts_with("name = \"")) package = &packages[package_name(line.substr(8))];
    if (package != nullptr &&
        starts_with_one_of(line,
                           {"version = ", "source = ", "revision = ", "resolved_reference = "}))
      *package = hash_text(trim(line), *package);
  }
  if (packages.empty()) return std::nullopt;
  return with_named_units(1, packages);
}

class Python final : public Language {
 public:
  [[nodiscard]] bool is_source(std::string_view path) const override {
    return is_python(path) || path.ends_with(".pyi");
  }
  [[nodiscard]] bool is_scanned(std::string_view path) const override {
    return is_source(path) || is_among(extension_of(path), {".txt", ".rst", ".md", ".doctest"});
  }
  [[nodiscard]] bool has_test_name(std::string_view path) const override {
    return is_named_as_python_test(path);
  }
  [[nodiscard]] bool is_manifest(std::string_view path) const override {
    return is_among(file_name(path),
                    {"pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "manage.py"});
  }
  [[nodiscard]] bool is_configuration(std::string_view path) const override {
    return is_python_configuration(path);
  }
  [[nodiscard]] bool is_compiled() const override { return false; }

  void scan(std::string_view path, std::string_view content, Notes& notes) const override {
    // No test runs the script that builds the package.
    if (file_name(path) == "setup.py" && contains(content, "setuptools")) return;
    if (is_source(path)) {
      scan_python(content, notes);
    } else if (contains(content, ">>> ")) {
      scan_doctests(content, notes);
    }
  }

  [[nodiscard]] std::unique_ptr<Codebase> open(const CodebaseRequest& request) const override {
    return std::make_unique<PythonCodebase>(request);
  }

  [[nodiscard]] std::optional<Outline> outline(std::string_view path,
                                               std::string_view content) const override {
    if (is_python(path)) return outline_python(content);
    if (file_name(path) == "pyproject.toml") return outline_pyproject(content);
    return is_among(file_name(path), {"uv.lock", "poetry.lock", "pdm.lock"})
               ? outline_lockfile(content)
               : std::nullopt;
  }

  [[nodiscard]] std::optional<bool> parses(const Tree& tree, FileId file) const override {
    return check_with(tree, {"python3", "-I", "-S", "-c",
                             "import sys; compile(open(sys.argv[1], 'rb').read(), 'file', 'exec')",
                             tree.top() + "/" + tree.paths()[file]});
  }

  [[nodiscard]] std::vector<std::string> observer_variables(
      const Environment& environment, const std::string& folder) const override {
    const auto before = [&](std::string_view name, std::string_view own,
                            std::string_view separator) {
      const std::string_view more = environment.get(name);
      return fmt::format("{}={}{}{}", name, own, more.empty() ? "" : separator, more);
    };
    return {before("PYTHONPATH", folder, ":"), before("PYTEST_PLUGINS", "sitecustomize", ",")};
  }
};

}  // namespace

bool is_named_as_python_test(std::string_view path) {
  const std::string_view name = file_name(path);
  return is_python(name) && (name.starts_with("test_") || name.ends_with("_test.py"));
}

bool is_python_configuration(std::string_view path) {
  const std::string_view name = file_name(path);
  const bool lists_requirements =
      name.ends_with(".txt") &&
      (name.starts_with("requirements") || file_name(folder_of(path)) == "requirements");
  return lists_requirements ||
         is_among(name, {"pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", ".pytest.ini",
                         "pytest.toml", ".pytest.toml", "tox.ini", "poetry.lock", "uv.lock",
                         "pdm.lock", "Pipfile", "Pipfile.lock", ".python-version"});
}

const Language& python() {
  static const Python language;
  return language;
}

}  // namespace annals::impact
