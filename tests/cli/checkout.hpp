// A repository in a sandbox, with everything committed.
#pragma once

#include <filesystem>
#include <map>

#include "base/text.hpp"
#include "cli/sandbox.hpp"

namespace annals::testing {

using Files = std::map<std::string, std::string>;

struct Checkout : Sandbox {
  explicit Checkout(const Files& files) {
    for (const auto& [name, text] : files) write("project/" + name, text);
    git(project(), {"init", "-q", "-b", "main"});
    commit();
  }

  void commit() {
    git(project(), {"add", "."});
    git(project(), {"commit", "-qm", "change"});
  }

  void edit(const std::string& name, std::string_view from, std::string_view to) {
    std::string text = read_whole(path("project/" + name));
    write("project/" + name, text.replace(text.find(from), from.size(), to));
  }

  // With the runners that Annals' own tests have installed.
  void link_node_modules() const {
    std::filesystem::create_directory_symlink(source_path("node_modules"),
                                              path("project/node_modules"));
  }

  // "full", or the tests with spaces between them.
  std::string selected(Words arguments = {}) {
    arguments.insert(arguments.begin(), "affected");
    const Output plan = ask(arguments);
    Words tests;
    for (const json::Value test : plan.json["tests"].items()) tests.emplace_back(test.text());
    return plan["mode"] == "full" ? "full" : join(tests, " ");
  }
};

}  // namespace annals::testing
