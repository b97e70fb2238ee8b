// Which files are tests, and which runner takes each.
#include "impact/python/codebase.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/python/python.hpp"
#include "impact/python/syntax.hpp"

namespace annals::impact {
namespace {

// As unittest and Django discover them.
bool is_named_for_discovery(std::string_view path) {
  return is_python(path) && file_name(path).starts_with("test");
}

}  // namespace

PythonCodebase::PythonCodebase(const CodebaseRequest& request)
    : tree_(request.tree), folder_(request.folder), resolver_(*tree_, {}) {
  std::vector<std::string> module_folders;
  for (PytestSettings& settings : read_pytest_settings(*tree_)) {
    std::ranges::copy(settings.module_folders, std::back_inserter(module_folders));
    add_pytest_root(std::move(settings));
  }
  resolver_ = PythonResolver(*tree_, std::move(module_folders));
  if (std::ranges::none_of(tree_->paths(), is_python) && roots_.empty()) return;
  for (const FileId file : tree_->ending_in("manage.py")) {
    if (contains(tree_->read(file).value_or(""), "django"))
      add_root_without_settings(std::string(folder_of(tree_->paths()[file])));
  }
  add_root_without_settings(folder_);
  leave_out_unsearched_roots();
  if (request.asks_runners) ask_runners();
  find_configuration();
}

std::string PythonCodebase::tooling_text(const std::string& folder) const {
  std::string text;
  for (auto [file, end] = tree_->range_under(folder); file < end; ++file) {
    const std::string& path = tree_->paths()[file];
    const std::string_view inner = below(folder, path);
    const bool is_own =
        !contains(inner, "/") && !inner.ends_with(".lock") &&
        (is_python_configuration(inner) || is_among(inner, {"Makefile", "noxfile.py", "justfile"}));
    if (is_own || inner.starts_with("requirements/") || inner.starts_with(".github/workflows/"))
      text += tree_->read(file).value_or("");
  }
  return text;
}

bool PythonCodebase::has_only_unittests(const std::string& folder) const {
  bool has_any = false;
  for (auto [file, end] = tree_->range_under(folder); file < end; ++file) {
    const std::string& path = tree_->paths()[file];
    if (!is_named_for_discovery(path) && !is_named_as_python_test(path)) continue;
    const std::string text = tree_->read(file).value_or("");
    if (contains(text, "pytest") || contains(text, "\ndef test") || text.starts_with("def test"))
      return false;
    has_any = has_any || contains(text, "TestCase");
  }
  return has_any;
}

void PythonCodebase::add_pytest_root(PytestSettings settings) {
  Launch start;
  // A part of the tests cannot meet a threshold of coverage.
  if (settings.measures_coverage) start.words.emplace_back("--no-cov");
  // That way of starting it puts the folder on the path.
  if (contains(tooling_text(settings.folder), "-m pytest")) {
    const std::string_view more = tree_->environment().get("PYTHONPATH");
    start.variables.push_back("PYTHONPATH=" + tree_->top() + "/" + settings.folder +
                              (more.empty() ? "" : ":") + std::string(more));
  }
  Suite suite{&runners::pytest(), settings.config, settings.folder, {start}};
  roots_.push_back({std::move(suite), std::move(settings)});
}

void PythonCodebase::add_root_without_settings(const std::string& folder) {
  if (std::ranges::any_of(roots_,
                          [&](const Root& root) { return is_under(folder, root.suite.folder); }))
    return;
  const bool has_conftest = std::ranges::any_of(tree_->ending_in("conftest.py"), [&](FileId file) {
    return is_under(tree_->paths()[file], folder);
  });
  const bool uses_pytest = has_conftest || contains(tooling_text(folder), "pytest");
  const std::string manage = joined(folder, "manage.py");
  if (!uses_pytest && contains(tree_->text_of(manage), "django")) {
    roots_.push_back({{&runners::django(), manage, folder}});
  } else if (!uses_pytest && has_only_unittests(folder)) {
    roots_.push_back({{&runners::unittest(), "", folder}});
  } else {
    add_pytest_root(default_pytest_settings(folder));
  }
}

// The project's command does not run, and often does not install, what its `testpaths` leave out.
void PythonCodebase::leave_out_unsearched_roots() {
  const auto top =
      std::ranges::find(roots_, folder_, [](const Root& root) { return root.suite.folder; });
  if (top == roots_.end() ||
      contains(tree_->text_of(joined(folder_, "pyproject.toml")), "uv.workspace"))
    return;
  const std::optional<PytestSettings> settings = top->pytest;
  if (!settings) return;
  std::erase_if(roots_, [&](const Root& root) {
    const std::string& folder = root.suite.folder;
    const bool is_searched =
        settings->searches(folder) ||
        std::ranges::any_of(settings->test_paths,
                            [&](const std::string& path) { return is_under(path, folder); });
    if (!is_under(folder, folder_) || is_searched || tree_->has_change_under(folder)) return false;
    edit_layout().remarks.push_back(
        {root.suite.config.empty() ? folder : root.suite.config, 0,
         "its tests are outside testpaths, and are planned only for a change in its folder"});
    return true;
  });
}

void PythonCodebase::ask_runners() {
  for (auto& [suite, pytest] : roots_) {
    if (!pytest || !are_nested(suite.folder, folder_)) continue;
    if (pytest->config.empty() && std::ranges::none_of(tree_->paths(), is_named_as_python_test))
      continue;
    try {
      pytest->listed = ask_pytest(*tree_, suite);
      pytest->faults.clear();
    } catch (const Error& error) {
      pytest->faults.emplace_back(error.what());
    }
  }
}

bool PythonCodebase::is_test_of(const Root& root, FileId file) const {
  if (root.pytest) return root.pytest->collects(*tree_, file);
  const std::string& path = tree_->paths()[file];
  if (!is_under(path, root.suite.folder) || !is_python(path)) return false;
  if (file_name(path).starts_with("test_")) return true;
  // A helper such as testing.py is imported too, but holds no test.
  const bool may_be_test = is_named_for_discovery(path) || is_named_as_python_test(path);
  return may_be_test &&
         (file_name(path) == "tests.py" || contains(tree_->read(file).value_or(""), "def test"));
}

std::optional<Test> PythonCodebase::as_test(FileId file, bool is_named) const {
  const std::string& path = tree_->paths()[file];
  if (language_scanning(path) != &python()) return std::nullopt;
  const Root* nearest = nullptr;
  const Root* owner = nullptr;
  for (const Root& root : roots_) {
    const auto is_nearer_than = [&](const Root* other) {
      return other == nullptr || root.suite.folder.size() > other->suite.folder.size();
    };
    if (is_under(path, root.suite.folder) && is_nearer_than(nearest)) nearest = &root;
    if (is_nearer_than(owner) && is_test_of(root, file)) owner = &root;
  }
  // The defaults of the top do not reach into a project that has settings of its own.
  if (owner != nullptr && nearest != nullptr && owner != nearest && owner->suite.config.empty())
    owner = nullptr;
  if (owner == nullptr && is_named && is_python(path)) owner = nearest;
  if (owner == nullptr) return std::nullopt;
  // The imports of doctests are noted as those of types.
  const bool runs_doctests =
      !is_python(path) || (owner->pytest && owner->pytest->has_doctests_in_modules);
  Test test{.file = file, .suite = owner->suite, .follows_types = runs_doctests};
  tree_->add_above(path, "conftest.py", test.loads);
  return test;
}

Resolution PythonCodebase::resolve(const std::string& from, const Reference& reference,
                                   Found& found) const {
  if (reference.link != Link::mention) return resolver_.add_module(from, reference.text, found);
  resolver_.add_mention(from, reference.text, found);
  return Resolution::found;
}

void PythonCodebase::add_companions(const std::string& path, Found& found) const {
  if (is_python(path)) tree_->add_above(path, "__init__.py", found);
}

Suite PythonCodebase::declared_suite() const {
  for (const Root& root : roots_) {
    if (root.pytest && root.suite.folder == folder_ && !root.suite.config.empty())
      return root.suite;
  }
  return {};
}

}  // namespace annals::impact
