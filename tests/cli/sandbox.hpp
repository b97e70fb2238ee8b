// Runs the real program with a home, a store and a project of its own, and nothing else in its
// environment.
#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "base/json.hpp"
#include "base/os/files.hpp"
#include "base/os/process.hpp"
#include "harness/scratch_postgres.hpp"
#include "support/claude_log.hpp"
#include "support/scratch.hpp"

namespace annals::testing {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;
using Words = std::vector<std::string>;

struct Output {
  int status = 0;
  std::string out;
  std::string err;
  std::shared_ptr<json::Parser> parser = std::make_shared<json::Parser>();
  json::Value json;  // Of `out`.

  // A member of `json`, or that member of each item of one of its lists, as text.
  [[nodiscard]] std::string operator[](std::string_view member) const;
  [[nodiscard]] Words each(std::string_view list, std::string_view member) const;
  [[nodiscard]] std::string error_code() const { return std::string(json["error"]["code"].text()); }
};

class Sandbox : public Scratch {
 public:
  Sandbox();

  // Where commands run, unless `folder` is changed.
  [[nodiscard]] std::string project() const { return path("project"); }
  [[nodiscard]] std::string store() const { return path("home/.local/share/annals"); }
  [[nodiscard]] ClaudeLog log(const std::string& id) const { return {id, project()}; }
  // Writes it where the host would, and returns the path.
  std::string save(const ClaudeLog& log);
  void configure(std::string_view toml);

  [[nodiscard]] Command command(const Words& arguments) const;
  Output execute(Command command);
  Output run(const Words& arguments) { return execute(command(arguments)); }
  // With --json. The test fails unless it succeeds.
  Output ask(Words arguments);
  // "session:seq" of each hit.
  Words find(Words arguments);
  // As a user whom file permissions bind, which root is not.
  Output run_unprivileged(const Words& arguments);
  // With a terminal on all three streams, and `typed` as its input. All output is in `out`.
  Output run_on_terminal(const Words& arguments, std::string_view typed = "");
  void git(const std::string& in_folder, Words arguments);

  // Every file of the store, and every block of it unpacked, and those of `watched_words` that
  // its word index lists.
  [[nodiscard]] std::string store_contents(const Words& watched_words = {}) const;

  std::string folder;
  Words variables;
  std::unique_ptr<bench::ScratchPostgres> server;  // With --on-server.
};

}  // namespace annals::testing
