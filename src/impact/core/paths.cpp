#include "impact/core/paths.hpp"

#include <filesystem>

#include "base/os/files.hpp"

namespace annals::impact {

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

bool are_nested(std::string_view one, std::string_view other) {
  return is_under(one, other) || is_under(other, one);
}

std::string_view below(std::string_view folder, std::string_view path) {
  return folder.empty() ? path : path.substr(std::min(folder.size() + 1, path.size()));
}

bool is_relative(std::string_view specifier) {
  return specifier.starts_with("./") || specifier.starts_with("../") || specifier == "." ||
         specifier == "..";
}

bool has_folder(std::string_view path, std::initializer_list<std::string_view> names) {
  for (std::size_t end = path.find('/'); end != std::string_view::npos; end = path.find('/')) {
    if (is_among(path.substr(0, end), names)) return true;
    path.remove_prefix(end + 1);
  }
  return false;
}

bool is_installed(std::string_view path) {
  return file_name(path) == "node_modules" ||
         has_folder(path, {"node_modules", "__pycache__", ".pytest_cache", ".venv", "site-packages",
                           ".git"});
}

std::string as_argument(std::string_view folder, std::string_view path) {
  const std::string relative =
      std::filesystem::path("/" + std::string(path)).lexically_relative("/" + std::string(folder));
  return relative.starts_with('-') ? "./" + relative : relative;
}

}  // namespace annals::impact
