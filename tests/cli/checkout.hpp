// A repository in a sandbox, with everything committed.
#pragma once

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
