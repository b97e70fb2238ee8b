// What the name of a JavaScript project's file says of it.
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/javascript/syntax.hpp"

namespace annals::impact {

bool is_script(std::string_view path) {
  return is_among(extension_of(path),
                  {".ts", ".js", ".tsx", ".jsx", ".mjs", ".cjs", ".mts", ".cts"});
}

bool is_component(std::string_view path) {
  return is_among(extension_of(path), {".vue", ".svelte", ".astro"});
}

bool is_style(std::string_view path) {
  return is_among(extension_of(path), {".css", ".scss", ".sass", ".less", ".styl", ".pcss"});
}

bool is_declaration(std::string_view path) {
  return path.ends_with(".d.ts") || path.ends_with(".d.mts") || path.ends_with(".d.cts");
}

bool is_named_as_script_test(std::string_view path) {
  const std::string_view name = file_name(path);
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
        !is_named_as_script_test(name))
      return ConfigKind::of_runner;
    if (is_config &&
        is_among(tool,
                 {"webpack", "rollup", "rolldown", "rspack", "tsup", "tsdown", "esbuild", "next",
                  "nuxt", "svelte", "astro", "postcss", "tailwind", "metro", "vue"}) &&
        !is_named_as_script_test(name))
      return ConfigKind::of_bundler;
    if (is_among(tool, {".babelrc", ".mocharc", "setupTests"})) return ConfigKind::of_runner;
    if (is_among(tool, {"tsconfig", "jsconfig"}) && !is_script(name)) return ConfigKind::of_folder;
  }
  const bool is_known =
      is_among(name,
               {"package.json", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml",
                "pnpm-workspace.yaml", "yarn.lock", "bun.lock", "bun.lockb", "bunfig.toml",
                "deno.json", ".npmrc", ".nvmrc", ".swcrc", ".babelrc", ".taprc", "jasmine.json"}) ||
      is_among(tool, {".mocharc", ".borp"}) ||
      starts_with_one_of(name, {"ava.config.", "tstyche."});
  return is_known ? ConfigKind::of_folder : ConfigKind::none;
}

}  // namespace annals::impact
