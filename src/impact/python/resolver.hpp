// From Python's module names to files.
#pragma once

#include "impact/core/language.hpp"

namespace annals::impact {

class PythonResolver {
 public:
  // `module_folders` are on the path for every file.
  PythonResolver(const Tree& tree, std::vector<std::string> module_folders)
      : tree_(&tree), module_folders_(std::move(module_folders)) {}

  // `name` is dotted, with any leading dots.
  Resolution add_module(const std::string& from, std::string_view name, Found& found) const;
  // As in patch("shop.cart.total"), or an application in a list of settings.
  void add_mention(const std::string& from, std::string_view name, Found& found) const;

 private:
  bool add_path(const std::string& path, Found& found) const;
  [[nodiscard]] std::vector<std::string> roots_for(const std::string& from) const;

  const Tree* tree_;
  std::vector<std::string> module_folders_;
};

}  // namespace annals::impact
