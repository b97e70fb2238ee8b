// The files that decide how JavaScript's tests run: settings, setup, and what frameworks load.
#include <algorithm>
#include <array>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/javascript/codebase.hpp"
#include "impact/javascript/syntax.hpp"

namespace annals::impact {
namespace {

struct Convention {
  std::string_view dependencies;
  std::string_view folders;  // It loads all their files, whichever test runs.
};

constexpr auto conventions = std::to_array<Convention>({
    {"@fastify/autoload fastify-autoload", "plugins routes"},
    {"knex sequelize-cli typeorm umzug node-pg-migrate db-migrate", "migrations seeds seeders"},
    {"@nuxt/test-utils", "components composables layouts middleware plugins stores utils"},
    {"unplugin-vue-components", "components"},
    {"unplugin-auto-import", "composables"},
    {"egg sails", "config controller controllers middleware policies service"},
    {"next nuxt astro @sveltejs/kit @remix-run/dev @adonisjs/core @strapi/strapi require-all "
     "require-directory"},
});

std::string common_folder(std::string folder, const std::vector<std::string>& others) {
  for (const std::string& other : others) {
    while (!is_under(other, folder)) folder.resize(folder_of(folder).size());
  }
  return folder;
}

}  // namespace

void ScriptCodebase::find_configuration() {
  std::vector<ConfigUse>& uses = edit_layout().configuration;
  for (FileId file = 0; file < tree_->paths().size(); ++file) {
    const std::string& path = tree_->paths()[file];
    const ConfigKind kind = config_kind_of(path);
    if (kind == ConfigKind::none) continue;
    const bool is_of_folder = kind == ConfigKind::of_folder;
    const bool is_setup = contains(file_name(path), "setup") && !is_of_folder;
    const std::string folder(folder_of(path));
    const bool runs = kind == ConfigKind::of_runner && !contains(path, "playwright.") &&
                      !is_superseded(*tree_, path);
    uses.push_back({.file = file,
                    .scope = folder,
                    .runs_with_tests = runs,
                    .is_setup = is_setup,
                    .is_recorded = is_setup});
    // From a subfolder, settings may still serve the whole package.
    if ((!is_of_folder || file_name(path) == "jasmine.json") &&
        folder != packages_.folder_holding(path))
      uses.push_back({.file = file,
                      .scope = packages_.folder_holding(path),
                      .runs_with_tests = runs && is_setup,
                      .is_setup = is_setup,
                      .is_recorded = is_setup});
  }
}

void ScriptCodebase::find_setup_files() {
  Layout& layout = edit_layout();
  for (const RunnerSettings& settings : settings_) {
    for (const std::string& fault : settings.faults)
      layout.faults.push_back({{settings.config, 0, fault}, settings.folder});
    const bool has_own_folder =
        settings.runner == &runners::playwright() && settings.test_folders.size() == 1;
    const std::string scope = has_own_folder
                                  ? settings.test_folders.front()
                                  : common_folder(settings.folder, settings.test_folders);
    for (const std::vector<std::string>* names : {&settings.setup, &settings.outer_setup}) {
      for (const std::string& name : *names) {
        // Mocha loads its own before the record begins.
        const bool is_recorded = names == &settings.setup && settings.runner != &runners::mocha();
        for (const FileId file : resolver_->setup_files(settings.root, name))
          layout.configuration.push_back({.file = file,
                                          .scope = scope,
                                          .runs_with_tests = true,
                                          .is_setup = true,
                                          .is_recorded = is_recorded});
      }
    }
  }
  // A test script can load files by itself, as with --require.
  for (const Package& package : packages_.all()) {
    for (const auto& [folder, name] : scripts_of(package).loaded) {
      for (const FileId file : resolver_->setup_files(folder, name))
        layout.configuration.push_back(
            {.file = file, .scope = package.folder, .runs_with_tests = true});
    }
  }
  std::erase_if(layout.configuration,
                [&](const ConfigUse& use) { return use.file >= tree_->paths().size(); });
}

void ScriptCodebase::find_conventions() {
  Layout& layout = edit_layout();
  for (const Package& package : packages_.all()) {
    const auto is_used = [&](std::string_view name) { return package.depends_on(name); };
    layout.builds_native_code =
        layout.builds_native_code ||
        std::ranges::any_of(
            words_of_list("@napi-rs/cli @neon-rs/cli cmake-js node-gyp node-addon-api wasm-pack"),
            is_used);
    std::vector<std::string_view> folders;
    for (const Convention& convention : conventions) {
      if (std::ranges::none_of(words_of_list(convention.dependencies), is_used)) continue;
      layout.conventions.push_back(package.folder);
      std::ranges::copy(words_of_list(convention.folders), std::back_inserter(folders));
    }
    for (auto [file, end] = tree_->range_under(package.folder); file < end && !folders.empty();
         ++file) {
      const std::string& path = tree_->paths()[file];
      const bool is_loaded =
          any_folder_above(below(package.folder, path), [&](std::string_view folder) {
            return std::ranges::count(folders, file_name(folder)) > 0;
          });
      if (is_loaded && !is_named_as_script_test(path) && packages_.holding(path) == &package &&
          (is_script(path) || is_component(path) || path.ends_with(".sql")))
        layout.configuration.push_back({.file = file,
                                        .scope = package.folder,
                                        .runs_with_tests = true,
                                        .is_setup = true,
                                        .is_recorded = true});
    }
  }
}

}  // namespace annals::impact
