#include "impact/python/resolver.hpp"

#include <algorithm>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/paths.hpp"
#include "impact/python/syntax.hpp"

namespace annals::impact {
namespace {

std::string as_path(std::string_view dotted) {
  std::string path(dotted);
  std::ranges::replace(path, '.', '/');
  return path;
}

// Names of the standard library that packages often give to modules of their own.
bool is_often_shadowed(std::string_view name) {
  return is_among(
      name, {"abc",    "asyncio",   "collections", "csv",     "dataclasses", "datetime", "email",
             "enum",   "functools", "html",        "http",    "io",          "json",     "logging",
             "math",   "os",        "pickle",      "queue",   "random",      "re",       "signal",
             "socket", "string",    "subprocess",  "sys",     "time",        "token",    "types",
             "typing", "unittest",  "uuid",        "warnings"});
}

}  // namespace

// A star may import any module that the package lists.
bool PythonResolver::add_path(const std::string& path, Found& found) const {
  const std::size_t before = found.size();
  const std::string real = tree_->followed(path);
  if (file_name(real) == "*" && tree_->find(joined(folder_of(real), "__init__.py"))) {
    for (auto [file, end] = tree_->range_under(folder_of(real)); file < end; ++file) {
      const std::string_view rest = below(folder_of(real), tree_->paths()[file]);
      if (is_python(rest) && (!contains(rest, "/") ||
                              (rest.ends_with("/__init__.py") && !contains(folder_of(rest), "/"))))
        found.push_back(file);
    }
  }
  for (const std::string& stem : {real, joined(real, "__init__")}) {
    for (const FileId file : tree_->with_stem(stem)) {
      if (is_among(extension_of(tree_->paths()[file]), {".py", ".pyi", ".pyx"}))
        found.push_back(file);
    }
  }
  return found.size() > before;
}

// Any folder above may be the project, or one that pytest puts on the path for a conftest.py.
std::vector<std::string> PythonResolver::roots_for(const std::string& from) const {
  std::vector<std::string> roots;
  any_folder_above(from, [&](std::string_view folder) {
    if (folder.empty() || !tree_->find(joined(folder, "__init__.py")))
      roots.insert(roots.end(), {std::string(folder), joined(folder, "src")});
    return false;
  });
  roots.insert(roots.end(), module_folders_.begin(), module_folders_.end());
  return roots;
}

Resolution PythonResolver::add_module(const std::string& from, std::string_view name,
                                      Found& found) const {
  const std::size_t dots = std::min(name.find_first_not_of('.'), name.size());
  const std::string path = as_path(name.substr(dots));
  std::vector<std::string> roots{from};
  for (std::size_t level = 0; level < dots; ++level) roots.front() = joined(roots.front(), "..");
  if (dots == 0) roots = roots_for(from);

  // A build writes such a module.
  bool is_there = is_among(file_name(path), {"_version", "version", "__about__"});
  bool is_own = dots > 0;
  const std::size_t before = found.size();
  for (const std::string& root : roots) {
    const auto [first, end] = tree_->range_under(joined(root, path));
    is_there = add_path(joined(root, path), found) || first < end || is_there;
    is_own = is_own || tree_->find(joined(root, path.substr(0, path.find('/')) + "/__init__.py"));
  }
  if (found.size() == before && !is_own && !path.empty()) {
    // The path can be extended in ways that no file shows, as by an editable install.
    for (const char* ending : {".py", "/__init__.py"}) {
      for (const FileId file : tree_->ending_in(path + ending)) {
        const std::string& module = tree_->paths()[file];
        const bool is_top_level =
            !tree_->find(module.substr(0, module.size() - (path + ending).size()) + "__init__.py");
        if (is_top_level || !is_often_shadowed(path)) found.push_back(file);
      }
    }
  }
  if (is_there || found.size() > before) return Resolution::found;
  return is_own ? Resolution::missing : Resolution::external;
}

void PythonResolver::add_mention(const std::string& from, std::string_view name,
                                 Found& found) const {
  for (const std::size_t before = found.size();
       found.size() == before && contains(name, ".") && !contains(name, "/");
       name = name.substr(0, name.rfind('.')))
    add_module(from, name, found);
}

}  // namespace annals::impact
