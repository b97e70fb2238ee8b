#include "impact/core/paths.hpp"

#include "base/os/files.hpp"
#include "base/text.hpp"

namespace annals::impact {
namespace {

bool has_folder(std::string_view path, std::initializer_list<std::string_view> names) {
  for (std::size_t end = path.find('/'); end != std::string_view::npos; end = path.find('/')) {
    if (is_among(path.substr(0, end), names)) return true;
    path.remove_prefix(end + 1);
  }
  return false;
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts,
                             [&](std::string_view start) { return text.starts_with(start); });
}

}  // namespace

std::string_view folder_of(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::string_view extension_of(std::string_view path) {
  const std::size_t dot = path.rfind('.');
  const bool has_one =
      dot != std::string_view::npos && path.find('/', dot) == std::string_view::npos;
  return has_one ? path.substr(dot) : "";
}

std::string joined(std::string_view folder, std::string_view path) {
  std::string result(path.starts_with('/') ? "" : folder);
  while (!path.empty()) {
    const std::string_view part = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(part.size() + 1, path.size()));
    if (part == ".." && !result.empty() && file_name(result) != "..") {
      result.resize(folder_of(result).size());
    } else if (!part.empty() && part != ".") {
      result.append(result.empty() ? "" : "/").append(part);
    }
  }
  return result;
}

bool is_under(std::string_view path, std::string_view folder) {
  return folder.empty() ||
         (path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/'));
}

std::string_view below(std::string_view folder, std::string_view path) {
  return folder.empty() ? path : path.substr(std::min(folder.size() + 1, path.size()));
}

bool is_relative(std::string_view specifier) {
  return specifier.starts_with("./") || specifier.starts_with("../") || specifier == "." ||
         specifier == "..";
}

bool is_script(std::string_view path) {
  return is_among(extension_of(path),
                  {".ts", ".js", ".tsx", ".jsx", ".mjs", ".cjs", ".mts", ".cts"});
}

bool is_python(std::string_view path) { return path.ends_with(".py"); }

bool is_source(std::string_view path) {
  return is_script(path) || is_among(extension_of(path), {".py", ".pyi", ".vue", ".svelte"});
}

bool is_declaration(std::string_view path) {
  return path.ends_with(".d.ts") || path.ends_with(".d.mts") || path.ends_with(".d.cts");
}

bool is_documentation(std::string_view path) {
  if (is_source(path) || has_folder(path, {"test", "tests", "__tests__", "fixtures", "__fixtures__",
                                           "testdata", "templates"}))
    return false;
  const std::string extension = to_lower(extension_of(path));
  const bool is_plain = extension.empty() || extension == ".txt";
  return is_among(extension, {".md", ".mdx", ".markdown", ".rst", ".adoc"}) ||
         (is_plain &&
          starts_with_any(file_name(path), {"README", "LICEN", "COPYING", "NOTICE", "CHANGE",
                                            "AUTHORS", "CONTRIBUT", "CODEOWNERS"})) ||
         (has_folder(path, {"doc", "docs"}) &&
          (is_plain || is_among(extension, {".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp",
                                            ".pdf", ".html", ".css"})));
}

bool is_installed(std::string_view path) {
  return file_name(path) == "node_modules" ||
         has_folder(path, {"node_modules", "__pycache__", ".pytest_cache", ".venv", "site-packages",
                           ".git"});
}

bool has_test_name(std::string_view path) {
  const std::string_view name = file_name(path);
  if (is_python(path)) return name.starts_with("test_") || name.ends_with("_test.py");
  return is_script(path) && !is_declaration(path) &&
         (is_among(name.substr(0, name.rfind('.')), {"test", "spec"}) || contains(name, ".test.") ||
          contains(name, ".spec.") || is_type_test(path) || has_folder(path, {"__tests__"}));
}

bool is_type_test(std::string_view path) {
  const std::string_view name = file_name(path);
  return is_script(path) &&
         (contains(name, ".test-d.") || contains(name, ".spec-d.") || contains(name, ".tst."));
}

ConfigKind config_kind_of(std::string_view path) {
  const std::string_view name = file_name(path);
  const std::string_view tool = name.substr(0, name.find('.', 1));
  if (is_script(name) || name.ends_with(".json")) {
    const bool is_config = contains(name, ".config.") || contains(name, ".workspace.") ||
                           contains(name, ".projects.") || contains(name, ".setup.");
    if (is_config && is_among(tool, {"vitest", "vite", "jest", "playwright", "babel"}) &&
        !has_test_name(name))
      return ConfigKind::of_runner;
    if (is_config &&
        is_among(tool,
                 {"webpack", "rollup", "rolldown", "rspack", "tsup", "tsdown", "esbuild", "next",
                  "nuxt", "svelte", "astro", "postcss", "tailwind", "metro", "vue"}) &&
        !has_test_name(name))
      return ConfigKind::of_bundler;
    if (is_among(tool, {".babelrc", ".mocharc", "setupTests"})) return ConfigKind::of_runner;
    if (is_among(tool, {"tsconfig", "jsconfig"}) && !is_script(name)) return ConfigKind::of_folder;
  }
  const bool is_known = is_among(name, {"package.json",
                                        "package-lock.json",
                                        "npm-shrinkwrap.json",
                                        "pnpm-lock.yaml",
                                        "pnpm-workspace.yaml",
                                        "yarn.lock",
                                        "bun.lock",
                                        "bun.lockb",
                                        "bunfig.toml",
                                        "deno.json",
                                        ".npmrc",
                                        ".nvmrc",
                                        ".swcrc",
                                        ".babelrc",
                                        "annals.toml",
                                        "pyproject.toml",
                                        "setup.py",
                                        "setup.cfg",
                                        "pytest.ini",
                                        ".pytest.ini",
                                        "pytest.toml",
                                        "tox.ini",
                                        "poetry.lock",
                                        "uv.lock",
                                        "pdm.lock",
                                        "Pipfile",
                                        "Pipfile.lock",
                                        ".python-version"});
  return is_known || starts_with_any(name, {".env", ".mocharc."}) ||
                 (name.starts_with("requirements") && name.ends_with(".txt"))
             ? ConfigKind::of_folder
             : ConfigKind::none;
}

}  // namespace annals::impact
