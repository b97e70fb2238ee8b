#include "release/faults.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "base/text.hpp"

namespace annals::testing {

using ::testing::AnyOf;

Faults::State Faults::answers_of(std::vector<Words> commands) {
  return [this, commands = std::move(commands)] {
    std::string state;
    for (Words words : commands) {
      words.insert(words.end(), {"--json", "--all-workspaces"});
      state += box.run(words).out;
    }
    return state;
  };
}

void Faults::fail_each_call(Words words, const State& state) {
  const std::pair states = rehearse(words, state);
  const std::string& before = states.first;
  const std::string& after = states.second;
  ASSERT_NE(before, after);
  words.emplace_back("--json");
  for_each_failure(box.command(words), [&](const Output& output) {
    const std::string found = state();
    if (found == after && output.status == 0) return;
    EXPECT_THAT(found, AnyOf(before, after));
    if (output.status != 0 || !can_answer_unchanged) expect_clear_error(output);
    if (found == before) box.ask(words);
    EXPECT_EQ(state(), after);
  });
}

void Faults::fail_and_repeat(Words words, const State& state) {
  const std::string after = rehearse(words, state).second;
  words.emplace_back("--json");
  for_each_failure(box.command(words), [&](const Output& output) {
    if (output.status != 0) expect_clear_error(output);
    box.ask(words);
    EXPECT_EQ(state(), after);
  });
}

void Faults::for_each_failure(const Command& command,
                              const std::function<void(const Output&)>& check) {
  copy_folder("home", "saved");
  int number = 1;
  // Late in a long command the calls are much alike, so ever more are passed over.
  for (; !HasFailure(); number += 1 + number / 16) {
    SCOPED_TRACE(fmt::format("{} {}", GetParam(), number));
    copy_folder("saved", "home");
    remove_tree(box.path("failed"));
    Words variables = box.variables;
    variables.insert(variables.end(),
                     {preload, "FAIL_BELOW=" + box.path("home"), "FAIL_MARK=" + box.path("failed"),
                      fmt::format("FAIL_CALL={}", GetParam()), fmt::format("FAIL_AT={}", number)});
    Command failing = command;
    failing.environment = Environment(variables);
    const Output output = box.execute(failing);
    if (!exists(box.path("failed"))) break;
    check(output);
  }
  EXPECT_GT(number, 1) << "no call was failed";
}

std::pair<std::string, std::string> Faults::rehearse(const Words& words, const State& state) {
  copy_folder("home", "saved");
  std::string before = state();
  copy_folder("saved", "home");
  box.ask(words);
  std::string after = state();
  copy_folder("saved", "home");
  return {std::move(before), std::move(after)};
}

void Faults::copy_folder(const char* from, const char* to) {
  make_private_folder(box.path(from));
  remove_tree(box.path(to));
  std::filesystem::copy(box.path(from), box.path(to), std::filesystem::copy_options::recursive);
}

void Faults::expect_clear_error(const Output& output) {
  // A log that cannot be read is a warning, as the other logs are imported.
  const std::string message =
      output.status == 0 ? output.err : std::string(output.json["error"]["message"].text());
  EXPECT_THAT(message, HasSubstr(box.path("home"))) << output.out;
  // SQLite opens a file for reading if it cannot for writing, and does not say why.
  if (GetParam() == std::string_view("open") &&
      (contains(message, "could not be opened for writing") || output.error_code() == "read_only"))
    return;
  EXPECT_THAT(message,
              AnyOf(HasSubstr("Input/output error"), HasSubstr("No space left"), HasSubstr("disk")))
      << output.out;
  if (output.status != 0) {
    EXPECT_EQ(std::tuple(output.status, output.error_code()), std::tuple(1, "io")) << output.out;
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Faults, ::testing::Values("open", "write", "sync", "full"),
                         [](const auto& call) { return std::string(call.param); });

}  // namespace annals::testing
