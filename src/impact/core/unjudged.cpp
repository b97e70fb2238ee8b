#include "impact/core/unjudged.hpp"

#include <set>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/paths.hpp"

namespace annals::impact {
namespace {

bool is_foreign_manifest(std::string_view path) {
  return is_among(file_name(path), {"go.mod",
                                    "go.work",
                                    "Cargo.toml",
                                    "CMakeLists.txt",
                                    "CMakePresets.json",
                                    "meson.build",
                                    "meson_options.txt",
                                    "conanfile.txt",
                                    "vcpkg.json",
                                    "pom.xml",
                                    "build.xml",
                                    "build.gradle",
                                    "build.gradle.kts",
                                    "libs.versions.toml",
                                    "build.sbt",
                                    "Gemfile",
                                    "composer.json",
                                    "mix.exs",
                                    "pubspec.yaml",
                                    "Package.swift",
                                    "stack.yaml",
                                    "package.yaml",
                                    "build.zig",
                                    "Project.toml",
                                    "dune-project",
                                    "deps.edn",
                                    "elm.json",
                                    "gleam.toml",
                                    "shard.yml",
                                    "dub.json",
                                    "foundry.toml",
                                    "Chart.yaml",
                                    "rust-toolchain.toml"}) ||
         is_among(extension_of(path), {".csproj", ".fsproj", ".sln", ".cabal", ".gemspec"});
}

// It has no behaviour to test.
bool is_prose_or_picture(std::string_view path) {
  const std::string_view name = file_name(path);
  return is_documentation(path) || path.starts_with("docs/") || path.starts_with("doc/") ||
         name.starts_with("README") ||
         is_among(name, {".gitignore", ".gitattributes", ".gitkeep", ".editorconfig", ".mailmap",
                         "annals.toml", "mkdocs.yml", "CITATION.cff", "TODO", "NEWS"}) ||
         is_among(to_lower(extension_of(path)),
                  {".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".ico", ".pdf"});
}

// What a project's code or tools may read. Any file of a kind that is not listed counts as code.
bool is_data(std::string_view path) {
  const std::string_view name = file_name(path);
  const bool is_tool_setting =
      name.starts_with('.') && (name.ends_with("rc") || name.ends_with("ignore"));
  return is_tool_setting ||
         is_among(
             to_lower(extension_of(path)),
             {".json", ".jsonc", ".json5", ".jsonl",  ".ndjson", ".yaml", ".yml",  ".toml",  ".ini",
              ".cfg",  ".conf",  ".xml",   ".csv",    ".tsv",    ".txt",  ".md",   ".rst",   ".log",
              ".snap", ".html",  ".htm",   ".css",    ".scss",   ".sass", ".less", ".map",   ".po",
              ".bin",  ".dat",   ".db",    ".sqlite", ".zip",    ".gz",   ".woff", ".woff2", ".ttf",
              ".otf",  ".mp3",   ".mp4",   ".wav",    ".typed"});
}

// Notes, and the files of editors, agents and trackers.
bool is_outside_the_build(std::string_view path) {
  if (!is_data(path) || config_kind_of(path) != ConfigKind::none) return false;
  return (folder_of(path).empty() && path.ends_with(".txt")) ||
         path.starts_with(".github/ISSUE_TEMPLATE/") ||
         is_among(path.substr(0, path.find('/')),
                  {".beads", ".vscode", ".idea", ".claude", ".codex", ".gemini", ".cursor"});
}

bool is_fixture(std::string_view path) {
  return any_folder_above(path, [](std::string_view folder) {
    return is_among(file_name(folder), {"fixtures", "__fixtures__"});
  });
}

bool is_python_source(std::string_view path) { return is_python(path) || path.ends_with(".pyi"); }

// Which project each file belongs to, and which projects have tests.
class TestedProjects {
 public:
  TestedProjects(const Tree& tree, const std::vector<FileId>& tests) {
    for (FileId file = 0; file < tree.paths().size(); ++file) {
      const std::string& path = tree.paths()[file];
      if (is_foreign_manifest(path)) foreign_.insert(folder_of(path));
      if (!tree.is_deleted(file) &&
          is_among(file_name(path), {"package.json", "pyproject.toml", "setup.py", "setup.cfg"}))
        manifests_.insert(folder_of(path));
    }
    for (const FileId test : tests) {
      const std::string& path = tree.paths()[test];
      auto& tested = is_python(path) ? with_python_tests_ : with_script_tests_;
      // A workspace's tests are those of its packages. A top without a manifest is no workspace.
      tested.insert(project_of(path));
      std::ignore = any_folder_above(path, [&](std::string_view folder) {
        if (manifests_.contains(folder)) tested.insert(folder);
        return false;
      });
    }
  }

  [[nodiscard]] bool has_tests_for(std::string_view path) const {
    const std::string_view project = project_of(path);
    if (is_python_source(path)) return with_python_tests_.contains(project);
    if (is_source(path)) return with_script_tests_.contains(project);
    return with_python_tests_.contains(project) || with_script_tests_.contains(project);
  }

  // Whether a manifest of another language is at least as near as one that Annals knows.
  [[nodiscard]] bool is_in_foreign_project(std::string_view path) const {
    const std::string_view project = project_of(path);
    return any_folder_above(path, [&](std::string_view folder) {
      return folder.size() >= project.size() && foreign_.contains(folder);
    });
  }

 private:
  [[nodiscard]] std::string_view project_of(std::string_view path) const {
    std::string_view folder = folder_of(path);
    while (!folder.empty() && !manifests_.contains(folder)) folder = folder_of(folder);
    return folder;
  }

  std::set<std::string_view> manifests_;
  std::set<std::string_view> foreign_;
  std::set<std::string_view> with_script_tests_;
  std::set<std::string_view> with_python_tests_;
};

bool can_be_judged(const std::string& path, bool is_reached, const TestedProjects& projects) {
  // A test that reads a folder, or imports a package's build output, does not compile what is in
  // it.
  if (is_foreign(path))
    return is_fixture(path) &&
           (is_reached || (projects.has_tests_for(path) && !projects.is_in_foreign_project(path)));
  if (is_reached || needs_no_test(path)) return true;
  if (is_source(path) || config_kind_of(path) != ConfigKind::none)
    return projects.has_tests_for(path);
  return (is_data(path) || is_fixture(path)) && projects.has_tests_for(path) &&
         !projects.is_in_foreign_project(path);
}

}  // namespace

bool needs_no_test(std::string_view path) {
  return !is_foreign(path) && (is_prose_or_picture(path) || is_outside_the_build(path));
}

bool is_foreign(std::string_view path) {
  return is_foreign_manifest(path) ||
         is_among(to_lower(extension_of(path)),
                  {".go",     ".rs",  ".c",   ".h",    ".cc",    ".cpp",  ".cxx",  ".hh",
                   ".hpp",    ".cu",  ".m",   ".mm",   ".swift", ".java", ".kt",   ".scala",
                   ".groovy", ".clj", ".cs",  ".fs",   ".rb",    ".php",  ".ex",   ".exs",
                   ".erl",    ".hs",  ".ml",  ".dart", ".zig",   ".nim",  ".jl",   ".r",
                   ".lua",    ".pl",  ".f90", ".sol",  ".elm",   ".pyx",  ".cmake"});
}

std::vector<std::string> unjudged_among(const std::vector<FileId>& changed, const Project& project,
                                        const TestReach& reach) {
  std::vector<std::string> unjudged;
  std::optional<TestedProjects> projects;  // Most changes are reached, and need no survey.
  for (const FileId file : changed) {
    const std::string& path = project.tree().paths()[file];
    if (!is_under(path, project.folder()) || reach.is_input[file]) continue;
    if (reach.is_reached[file] && !is_foreign(path)) continue;
    if (!projects) projects.emplace(project.tree(), reach.runnable);
    if (!can_be_judged(path, reach.is_reached[file], *projects)) unjudged.push_back(path);
  }
  return unjudged;
}

}  // namespace annals::impact
