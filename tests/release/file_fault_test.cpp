// The files that Annals writes beside its databases, when the disk fails under a write.
#include <fmt/core.h>

#include "base/text.hpp"
#include "release/faults.hpp"

namespace annals::testing {
namespace {

TEST_P(Faults, InSetup) {
  box.write("home/.claude/settings.json", R"({"theme": "dark"})");
  box.write("home/.claude.json", R"({"projects": {}})");
  fail_each_call({"setup", "claude", "--yes"}, [&] {
    EXPECT_EQ(box.execute({{"find", box.path("home"), "-name", "*.tmp"}}).out, "");
    return read_whole(box.path("home/.claude/settings.json")) +
           read_whole(box.path("home/.claude.json"));
  });
}

TEST_P(Faults, InABackup) {
  box.ask({"index"});
  fail_each_call({"backup", box.path("home/copy")}, [&] {
    Words files;
    list_folder(box.path("home/copy"), [&](const FolderEntry& file) {
      files.push_back(fmt::format("{} {}", file.name, file.stamp().value_or(FileStamp()).size));
    });
    std::ranges::sort(files);
    return join(files, " ");
  });
}

TEST_P(Faults, InTheSetupOfHostsWithTomlAndYaml) {
  for (const auto& [host, path] :
       {std::pair("codex", box.write("home/.codex/config.toml", "model = 'own'\n")),
        {"hermes", box.write("home/.hermes/config.yaml", "model: own\n")}}) {
    fail_each_call({"setup", host, "--yes"}, [file = path] { return read_whole(file); });
  }
}

TEST_P(Faults, InWritingOverAFile) {
  box.save(box.log("a").prompt("walrus").shell("ls", "files"));
  box.ask({"task", "add", "walrus"});
  box.ask({"index"});
  // The logs are gone, so only the file is written.
  remove_tree(box.path("home/.claude"));
  for (Words words : std::vector<Words>{
           {"export"}, {"show", "a"}, {"show", "a", "--html"}, {"board", "export"}}) {
    SCOPED_TRACE(join(words, " "));
    const std::string out = box.write("home/out/file", "earlier");
    words.insert(words.end(), {"--out", out, "--yes"});
    fail_each_call(words, [&] {
      EXPECT_EQ(box.execute({{"ls", "-A", box.path("home/out")}}).out, "file\n");
      return std::to_string(read_whole(out).size());
    });
  }
}

TEST_P(Faults, InASalvage) {
  box.save(box.log("a").prompt("walrus"));
  box.ask({"index"});
  remove_tree(box.path("home/.claude"));
  const std::string saved = box.path("home/rescued");
  for_each_failure(box.command({"salvage", saved}), [&](const Output& output) {
    EXPECT_THAT(box.find({"walrus"}), ElementsAre("a:1"));
    // A copy is whole or absent.
    if (!exists(saved + "/history.db")) box.ask({"salvage", saved});
    EXPECT_THAT(box.find({"walrus", "--store", saved}), ElementsAre("a:1")) << output.out;
  });
}

// A hook syncs nothing, as all that it writes can be made again.
TEST_P(Faults, InAHook) {
  if (GetParam() == std::string_view("sync")) GTEST_SKIP() << "a hook syncs no file";
  ClaudeLog log = box.log("a").prompt("build");
  const auto hook_after_failure = [&] {
    log.shell("make", "error: no rule", true);
    Command command = box.command({"hook", "claude"});
    command.input_path = box.write(
        "payload.json",
        fmt::format(
            R"({{"hook_event_name":"PostToolUseFailure","session_id":"a","cwd":"{}",)"
            R"("transcript_path":"{}","tool_name":"Bash","tool_input":{{"command":"make"}},)"
            R"("error":"error: no rule"}})",
            box.project(), box.save(log)));
    return command;
  };
  std::ignore = hook_after_failure();
  std::ignore = hook_after_failure();
  const Command hook = hook_after_failure();
  for_each_failure(hook, [&](const Output& output) {
    EXPECT_EQ(output.status, 0) << "a hook must never stop the agent";
    EXPECT_THAT(output.out + box.execute(hook).out, HasSubstr("times running"));
  });
}

}  // namespace
}  // namespace annals::testing
