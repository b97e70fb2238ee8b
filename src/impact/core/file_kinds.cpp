#include "impact/core/file_kinds.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/paths.hpp"

namespace annals::impact {
namespace {

// As far as git looks to tell a binary file from a text.
constexpr std::size_t sniffed_bytes = 8000;

// `list` is of words between spaces.
bool is_listed(std::string_view word, std::string_view list) {
  return std::ranges::count(split(list, ' '), word) > 0;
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
                       ".sh .bash .zsh .fish .ps1 .bat .cmd .awk .sql .mk .bzl .nix .tf .astro "
                       ".ipynb .jar .class .wasm .so .dll .dylib .exe .node .a .o") ||
         is_listed(file_name(path), "Makefile GNUmakefile makefile Dockerfile Rakefile justfile");
}

bool is_prose(std::string_view path) {
  return is_documentation(path) || path.starts_with("docs/") || path.starts_with("doc/") ||
         file_name(path).starts_with("README") ||
         is_listed(file_name(path), "annals.toml mkdocs.yml CITATION.cff") ||
         (folder_of(path).empty() && path.ends_with(".txt") &&
          config_kind_of(path) == ConfigKind::none);
}

// A note for people or for a host, such as CNAME, TODO or MAINTAINERS.
bool is_named_in_capitals(std::string_view name) {
  const auto is_capital = [](char c) { return (c >= 'A' && c <= 'Z') || c == '_' || c == '-'; };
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
      config_kind_of(path) != ConfigKind::none ||
      is_in_folder(path, ".ci .circleci .buildkite .husky .githooks .cargo .mvn .bundle") ||
      path.starts_with(".github/workflows/") || path.starts_with(".github/actions/") ||
      is_listed(file_name(path), ".gitlab-ci.yml .travis.yml .bazelrc .rspec .htaccess");
  return is_hidden && !steers_the_build;
}

}  // namespace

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
  // An editor's copy of a script still starts as that does.
  const bool is_test_data = is_fixture(path) || is_in_folder(path, "test tests testdata");
  if (is_leftover(path) && !is_test_data) return true;
  if (is_code(path, start)) return false;
  const bool is_unknown_binary = start.find('\0') != std::string::npos && !is_data(path) &&
                                 config_kind_of(path) == ConfigKind::none;
  return is_prose(path) || is_asset(path) || belongs_to_a_tool(path) ||
         is_named_in_capitals(file_name(path)) || is_unknown_binary;
}

}  // namespace annals::impact
