// The files that decide how Python's tests run: settings, plugins, and what frameworks load.
#include <algorithm>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/file_kinds.hpp"
#include "impact/python/codebase.hpp"
#include "impact/python/syntax.hpp"

namespace annals::impact {
namespace {

// Django loads these from each installed application, or by a name that it is given.
bool is_loaded_by_django(std::string_view path) {
  return is_among(file_name(path),
                  {"apps.py", "models.py", "admin.py", "urls.py", "signals.py", "checks.py"}) ||
         has_folder(path, {"models", "admin", "migrations", "templatetags", "commands"});
}

// The text after this one in a script, as in setdefault("DJANGO_SETTINGS_MODULE", "shop.settings").
std::vector<std::string> texts_after(const std::string& script, std::string_view text) {
  const Tokens tokens = lex_python(script);
  std::vector<std::string> found;
  for (std::size_t at = 0; at < tokens.all.size(); ++at) {
    const std::size_t value = at + (tokens[at + 1].is("]") ? 3 : 2);
    if (tokens[at].text == text && tokens[value].kind == TokenKind::string)
      found.emplace_back(tokens[value].text);
  }
  return found;
}

}  // namespace

void PythonCodebase::add_setup(FileId file, const std::string& scope) {
  edit_layout().configuration.push_back({.file = file,
                                         .scope = scope,
                                         .runs_with_tests = true,
                                         .is_setup = true,
                                         .is_recorded = true});
}

void PythonCodebase::add_django_conventions(const std::string& folder) {
  edit_layout().conventions.push_back(folder);
  const std::string manage = joined(folder, "manage.py");
  Found found;
  for (const std::string& name : texts_after(tree_->text_of(manage), "DJANGO_SETTINGS_MODULE"))
    resolver_.add_module(manage, name, found);
  resolver_.add_mention(manage, tree_->environment().get("DJANGO_SETTINGS_MODULE"), found);
  for (auto [file, end] = tree_->range_under(folder); file < end; ++file) {
    const std::string& path = tree_->paths()[file];
    if (path == manage ||
        (is_python(path) && is_loaded_by_django(below(folder, path)) && !is_test_code(path)))
      found.push_back(file);
  }
  for (const FileId file : found) add_setup(file, folder);
}

// Alembic runs env.py, and each revision in the folder beside it.
void PythonCodebase::add_alembic_conventions() {
  for (const FileId environment : tree_->ending_in("env.py")) {
    const std::string folder(folder_of(tree_->paths()[environment]));
    Found files;
    tree_->add_under(joined(folder, "versions"), files);
    if (files.empty()) continue;
    files.push_back(environment);
    std::string scope;
    for (const Root& root : roots_) {
      if (is_under(folder, root.suite.folder) && root.suite.folder.size() > scope.size())
        scope = root.suite.folder;
    }
    for (const FileId file : files) add_setup(file, scope);
  }
}

void PythonCodebase::find_configuration() {
  Layout& layout = edit_layout();
  for (FileId file = 0; file < tree_->paths().size(); ++file) {
    const std::string& path = tree_->paths()[file];
    if (!is_python_configuration(path)) continue;
    const std::string_view folder = folder_of(path);
    const bool is_in_own_folder = file_name(folder) == "requirements";
    layout.configuration.push_back(
        {.file = file, .scope = std::string(is_in_own_folder ? folder_of(folder) : folder)});
    if (!is_among(file_name(path), {"pyproject.toml", "setup.py"})) continue;
    const std::string text = tree_->read(file).value_or("");
    for (const std::string_view tool : {"maturin", "setuptools-rust", "setuptools_rust",
                                        "scikit-build", "scikit_build", "Extension("})
      layout.builds_native_code = layout.builds_native_code || contains(text, tool);
  }
  for (const Root& root : roots_) configure_root(root);
  add_alembic_conventions();
}

void PythonCodebase::configure_root(const Root& root) {
  Layout& layout = edit_layout();
  const auto& [suite, pytest] = root;
  const std::string tooling = to_lower(tooling_text(suite.folder));
  if (suite.runner == &runners::django() || contains(tooling, "pytest-django") ||
      contains(tooling, "django_settings_module") ||
      contains(tree_->text_of(joined(suite.folder, "manage.py")), "django"))
    add_django_conventions(suite.folder);
  for (const std::string_view tool :
       {"celery", "airflow", "scrapy", "entry-points", "entry_points"}) {
    if (contains(tooling, tool)) layout.conventions.push_back(suite.folder);
  }
  if (!pytest) return;
  for (const std::string& fault : pytest->faults)
    layout.faults.push_back(
        {{suite.config.empty() ? joined(suite.folder, ".") : suite.config, 0, fault},
         suite.folder});
  Found plugins;
  for (const std::string& name : pytest->plugins)
    resolver_.add_module(joined(suite.folder, "settings"), name, plugins);
  for (const FileId file : plugins) add_setup(file, suite.folder);
}

}  // namespace annals::impact
