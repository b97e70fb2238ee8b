#include "impact/core/file_kinds.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/language.hpp"
#include "impact/core/paths.hpp"

namespace annals::impact {
namespace {

// As far as git looks to tell a binary file from a text.
constexpr std::size_t sniffed_bytes = 8000;

// `list` is of words between spaces.
bool is_listed(std::string_view word, std::string_view list) {
  for (std::size_t at = list.find(word); !word.empty() && at != std::string_view::npos;
       at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

bool has_extension(std::string_view path, std::string_view list) {
  return is_listed(to_lower(extension_of(path)), list);
}

bool is_in_folder(std::string_view path, std::string_view list) {
  return any_folder_above(
      path, [&](std::string_view folder) { return is_listed(file_name(folder), list); });
}

// Empty if it is deleted, or cannot be read.
std::string start_of(const Tree& tree, FileId file) try {
  return File::open_to_read(tree.top() + "/" + tree.paths()[file]).read_at(0, sniffed_bytes);
} catch (const Error&) {
  return {};
}

// What runs, or is built, wherever it lies.
bool is_code(std::string_view path, std::string_view start) {
  return is_source(path) || is_foreign(path) || start.starts_with("#!") ||
         start.starts_with("\177ELF") ||
         has_extension(path,
                       ".sh .bash .zsh .fish .ps1 .bat .cmd .awk .sql .mk .bzl .nix .tf "
                       ".ipynb .jar .class .wasm .so .dll .dylib .exe .node .a .o") ||
         is_listed(file_name(path), "Makefile GNUmakefile makefile Dockerfile Rakefile justfile");
}

bool is_prose(std::string_view path) {
  return is_documentation(path) || path.starts_with("docs/") || path.starts_with("doc/") ||
         file_name(path).starts_with("README") ||
         is_listed(file_name(path), "annals.toml mkdocs.yml CITATION.cff") ||
         (folder_of(path).empty() && path.ends_with(".txt") && !is_configuration(path));
}

// A note for people or for a host, such as CNAME, TODO or MAINTAINERS.
bool is_named_in_capitals(std::string_view name) {
  const auto is_capital = [](char c) { return is_upper(c) || c == '_' || c == '-'; };
  return std::ranges::all_of(name, is_capital) && !name.ends_with("BUILD") &&
         !is_listed(name, "WORKSPACE BUCK TARGETS DESCRIPTION NAMESPACE");
}

// Pictures, sound, film, fonts and documents, and what describes a site to its host or a browser.
bool is_asset(std::string_view path) {
  return has_extension(
             path,
             ".png .apng .jpg .jpeg .gif .svg .webp .avif .heic .jxl .bmp .tif .tiff "
             ".ico .icns .psd .ai .eps .drawio .excalidraw "
             ".mp3 .wav .ogg .opus .flac .aac .m4a .mp4 .webm .mov .mkv .avi .vtt .srt "
             ".woff .woff2 .ttf .otf .eot .pdf .doc .docx .pptx .odt .rtf .webmanifest") ||
         is_listed(file_name(path), "robots.txt humans.txt _redirects _headers");
}

// What an editor, a system or a run leaves lying about.
bool is_leftover(std::string_view path) {
  const std::string_view name = file_name(path);
  return name.ends_with('~') || (name.starts_with('#') && name.ends_with('#')) ||
         has_extension(path,
                       ".swp .swo .bak .orig .rej .tmp .pid .log .out .lcov .prof .cpuprofile "
                       ".code-workspace .iml .sublime-project .sublime-workspace") ||
         is_listed(name, "Thumbs.db desktop.ini lcov.info coverage.xml");
}

// A name with a dot before it belongs to a tool, and few of those tools build or test the code.
bool belongs_to_a_tool(std::string_view path) {
  const bool is_hidden = path.starts_with('.') || contains(path, "/.");
  const bool steers_the_build =
      is_configuration(path) ||
      is_in_folder(path, ".ci .circleci .buildkite .husky .githooks .cargo .mvn .bundle") ||
      path.starts_with(".github/workflows/") || path.starts_with(".github/actions/") ||
      is_listed(file_name(path), ".gitlab-ci.yml .travis.yml .bazelrc .rspec .htaccess");
  return is_hidden && !steers_the_build;
}

bool is_among_test_data(std::string_view path) {
  return has_folder(
      path, {"test", "tests", "__tests__", "fixtures", "__fixtures__", "testdata", "templates"});
}

bool has_usual_document_name(std::string_view path) {
  return starts_with_one_of(
      file_name(path), {"README", "LICEN", "COPYING", "NOTICE", "CHANGE", "AUTHORS", "CONTRIBUT",
                        "CODEOWNERS", "CODE_OF_CONDUCT"});
}

bool is_lint_setting(std::string_view path) {
  const std::string_view name = file_name(path);
  return starts_with_one_of(
             name, {".eslint", "eslint.config.", ".prettier", "prettier.config.", ".stylelint",
                    "stylelint.config.", ".markdownlint", ".golangci.", ".oxlintrc", ".oxfmtrc",
                    ".commitlintrc", "commitlint.config.", ".lintstagedrc", "lint-staged.config.",
                    "biome.json", "cspell.", ".yamllint"}) ||
         is_listed(name,
                   ".editorconfig .pre-commit-config.yaml ruff.toml .ruff.toml .flake8 .pylintrc "
                   "pylintrc mypy.ini .mypy.ini pyrightconfig.json .isort.cfg .codespellrc "
                   "rustfmt.toml .rustfmt.toml clippy.toml .clippy.toml deny.toml typos.toml "
                   ".clang-format .clang-tidy .shellcheckrc");
}

bool is_service_setting(std::string_view path) {
  const std::string_view name = file_name(path);
  return is_in_folder(path, ".github .gitlab .circleci .buildkite .devcontainer .vscode .idea") ||
         starts_with_one_of(name, {".readthedocs.", "renovate.json", ".renovaterc"}) ||
         is_listed(name,
                   ".gitlab-ci.yml .travis.yml azure-pipelines.yml appveyor.yml Jenkinsfile "
                   "codecov.yml .codecov.yml netlify.toml mkdocs.yml CITATION.cff .gitignore "
                   ".npmignore .mailmap .git-blame-ignore-revs");
}

}  // namespace

bool is_common_configuration(std::string_view path) {
  return file_name(path) == "annals.toml" || file_name(path).starts_with(".env");
}

bool is_configuration(std::string_view path) {
  return is_common_configuration(path) || language_of_configuration(path) != nullptr;
}

bool is_manifest_or_lockfile(std::string_view path) {
  return is_configuration(path) && !is_source(path);
}

bool is_test_code(std::string_view path) {
  return has_test_name(path) || file_name(path) == "conftest.py" ||
         has_folder(path, {"test", "tests", "__tests__", "spec", "e2e"});
}

bool is_documentation(std::string_view path) {
  if (is_source(path) || is_among_test_data(path)) return false;
  const std::string extension = to_lower(extension_of(path));
  const bool is_plain = extension.empty() || extension == ".txt";
  return is_among(extension, {".md", ".mdx", ".markdown", ".rst", ".adoc"}) ||
         (is_plain && has_usual_document_name(path)) ||
         (has_folder(path, {"doc", "docs"}) &&
          (is_plain || is_among(extension, {".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp",
                                            ".pdf", ".html", ".css"})));
}

bool is_auxiliary(std::string_view path) {
  if (is_among_test_data(path)) return false;
  // A package of the product can be called docs too.
  const bool is_with_documents =
      path.starts_with("docs/") || path.starts_with("doc/") ||
      (is_in_folder(path, "docs doc documentation changelogs changelog.d .changeset") &&
       is_documentation(path) && !is_in_folder(path, "src lib app"));
  const bool is_usual_document =
      is_documentation(path) && (folder_of(path).empty() || has_usual_document_name(path));
  return is_with_documents || is_usual_document || is_lint_setting(path) ||
         is_service_setting(path);
}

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

bool is_foreign(std::string_view path) {
  return is_foreign_manifest(path) ||
         is_among(to_lower(extension_of(path)),
                  {".go",     ".rs",  ".c",   ".h",    ".cc",    ".cpp",  ".cxx",  ".hh",
                   ".hpp",    ".cu",  ".m",   ".mm",   ".swift", ".java", ".kt",   ".scala",
                   ".groovy", ".clj", ".cs",  ".fs",   ".rb",    ".php",  ".ex",   ".exs",
                   ".erl",    ".hs",  ".ml",  ".dart", ".zig",   ".nim",  ".jl",   ".r",
                   ".lua",    ".pl",  ".f90", ".sol",  ".elm",   ".pyx",  ".cmake"});
}

bool is_data(std::string_view path) {
  const std::string_view name = file_name(path);
  const bool is_tool_setting =
      name.starts_with('.') && (name.ends_with("rc") || name.ends_with("ignore"));
  return is_tool_setting ||
         has_extension(path,
                       ".json .jsonc .json5 .jsonl .ndjson .yaml .yml .toml .ini .cfg .conf .xml "
                       ".csv .tsv .txt .md .rst .log .out .snap .html .htm .css .scss .sass .less "
                       ".map .po .bin .dat .db .sqlite .zip .gz .typed");
}

bool is_fixture(std::string_view path) { return is_in_folder(path, "fixtures __fixtures__"); }

bool needs_no_test(const Tree& tree, FileId file) {
  const std::string& path = tree.paths()[file];
  const std::string start = start_of(tree, file);
  const bool is_test_data = is_fixture(path) || is_in_folder(path, "test tests testdata");
  // Before is_code(), as an editor's backup of a script starts with "#!" too.
  if ((is_leftover(path) || is_lint_setting(path)) && !is_test_data) return true;
  if (is_code(path, start)) return false;
  const bool is_unknown_binary =
      start.find('\0') != std::string::npos && !is_data(path) && !is_configuration(path);
  return is_prose(path) || is_asset(path) || belongs_to_a_tool(path) ||
         is_named_in_capitals(file_name(path)) || is_unknown_binary;
}

}  // namespace annals::impact
