#include <filesystem>

#include "cli/agent.hpp"

namespace annals::testing {
namespace {

struct SettingsFile {
  const char* host;
  const char* path;
  std::string text;
};

TEST(Setup, KeepsEverythingElseChangesNothingASecondTimeAndIsUndone) {
  for (const auto& [host, path, text] : std::vector<SettingsFile>{
           {"claude", "home/.claude/settings.json",
            "\xEF\xBB\xBF{\r\n\t\"z\": \"mine\",\r\n\t\"hooks\": {\"Stop\": [{\"hooks\": "
            "[{\"command\": \"annals hook claude; mine\"}]}]}\r\n}"},
           {"claude", "home/.claude.json", R"({"mine":1.5,"mcpServers":{}})"},
           {"gemini", "home/.gemini/settings.json", "{\n    \"mine\": \"é\"\n}\n"},
           {"codex", "home/.codex/config.toml", "# mine\r\nmodel = 'm'"},
           {"codex", "home/.codex/config.toml",
            "[sandbox_workspace_write] # mine\nnetwork_access = true\n"},
           {"codex", "home/.codex/config.toml",
            "[sandbox_workspace_write]\nwritable_roots = ['/é', "
            "'/mine']\n[mcp_servers.other]\ncommand = 'x'\n"},
           {"grok", "home/.grok/config.toml", "# mine\n[models]\ndefault = 'm'\n"},
           {"qwen", "home/.qwen/settings.json", "{\n  // mine\n  \"ui\": {}\n}\n"},
           {"kimi", "home/.kimi-code/mcp.json", R"({"mine":1})"},
           {"kimi", "home/.kimi-code/config.toml",
            "# mine\r\n[[hooks]]\r\nevent = 'Stop'\r\ncommand = 'mine'"},
           {"kimi", "home/.kimi-code/config.toml", "model = 'mine'\nhooks = []\n\n[loop]\nx = 1\n"},
           {"kimi", "home/.kimi-code/config.toml", "hooks = [\r\n] # mine\r\n"},
           {"kimi", "home/.kimi-code/config.toml", "# mine\nhooks = []"},
           {"cursor", "home/.cursor/hooks.json",
            R"({"version":1,"hooks":{"stop":[{"command":"mine"}]}})"},
           {"kiro", "home/.kiro/settings/mcp.json", R"({"mine":1})"},
           {"antigravity", "home/.gemini/config/mcp_config.json", R"({"mine":1})"},
           {"dsh", "home/.dsh/cordis.patch.yml", "# mine\n[]\n"},
           {"dsh", "home/.dsh/cordis.patch.yml", "- id: mine\n  disabled: true"},
           {"dsh", "home/.dsh/cordis.patch.yml", "  - id: mine\n"},
           {"dsh", "home/.dsh/cordis.patch.yml", "[] # mine\n"},
           {"kilo", "home/.config/kilo/kilo.json", R"({"mcp":{"mine":{}}})"},
           {"openclaw", "home/.openclaw/openclaw.json", R"({"mine":1})"},
           {"hermes", "home/.hermes/config.yaml", "# mine\r\nmodel: m\r\n"},
           {"goose", "home/.config/goose/config.yaml",
            "extensions:\n    mine:\n        enabled: true\nx: 1\n"},
           {"opencode", "home/.config/opencode/opencode.json", R"({"mcp":{"mine":{}}})"}}) {
    Sandbox box;
    const std::string file = box.write(path, text);
    std::filesystem::permissions(file, std::filesystem::perms(0640));
    EXPECT_THAT(box.run({"setup", host, "--dry-run"}).out, HasSubstr("+ "));
    EXPECT_EQ(box.run({"setup", host, "--json"}).error_code(), "refused");
    EXPECT_EQ(read_whole(file), text);
    EXPECT_THAT(box.ask({"setup", host, "--yes", "--writable-store"}).each("hosts", "changed"),
                ElementsAre("true"));
    EXPECT_THAT(read_whole(file),
                ::testing::AllOf(HasSubstr("mine"), HasSubstr(box.command({}).words.front())));
    EXPECT_EQ(read_whole(file + ".annals-backup"), text);
    EXPECT_EQ(std::filesystem::status(file).permissions(), std::filesystem::perms(0640));
    EXPECT_THAT(box.ask({"setup", host, "--writable-store"}).each("hosts", "changed"),
                ElementsAre("false"));
    box.ask({"setup", host, "--remove", "--yes"});
    EXPECT_EQ(read_whole(file), text);
  }
}

TEST(Setup, RemovingKeepsWhatWasAddedSince) {
  Sandbox box;
  box.ask({"setup", "codex", "--yes"});
  const std::string config = box.append(
      "home/.codex/config.toml",
      "\n[mcp_servers.annals.tools.task]\napproval_mode = 'approve'\n\n[later]\nx = 1\n");
  box.ask({"setup", "codex", "--remove", "--yes"});
  EXPECT_EQ(trim(read_whole(config)), "[later]\nx = 1");
  EXPECT_FALSE(exists(box.path("home/.codex/hooks.json")));
}

TEST(Setup, KimisEmptyListOfHooksGivesWayToTables) {
  Sandbox box;
  const std::string config = box.write("home/.kimi-code/config.toml", "a = 1\nhooks = []\nb = 2\n");
  EXPECT_THAT(box.run({"setup", "kimi", "--dry-run"}).out, HasSubstr("- hooks = []"));
  box.ask({"setup", "kimi", "--yes"});
  EXPECT_THAT(read_whole(config), ::testing::StartsWith("a = 1\nb = 2\n\n[[hooks]]\n"));

  box.append("home/.kimi-code/config.toml", "\n[later]\nx = 1\n");
  box.ask({"setup", "kimi", "--remove", "--yes"});
  EXPECT_EQ(read_whole(config), "a = 1\nb = 2\n\n[later]\nx = 1\n");
}

TEST(Setup, MovingTheProgramKeepsTheUsersOwnKeysAndShowsNoSecret) {
  Sandbox box;
  const std::string config = box.write(
      "home/.codex/config.toml",
      "[mcp_servers.annals]\ncommand = 'annals' # mine\nenv = { PASSWORD = 'Zq7Xw12345' }\n");
  box.ask({"setup", "codex", "--yes"});
  EXPECT_THAT(read_whole(config),
              ::testing::AllOf(HasSubstr("/annals\" # mine\nenv"), HasSubstr(R"(args = ["mcp"])")));
  EXPECT_THAT(box.run({"setup", "codex", "--remove", "--dry-run"}).out, Not(HasSubstr("Zq7Xw")));
}

TEST(Setup, AFileThatItCannotKeepWholeIsRefusedAndNothingIsWritten) {
  for (const auto& [host, path, text] : std::vector<SettingsFile>{
           {"claude", "home/.claude.json", R"({"a":1,,})"},
           {"claude", "home/.claude.json", R"({"a":1,"a":2})"},
           {"claude", "home/.claude.json", R"({"mcpServers":[]})"},
           {"claude", "home/.claude.json", "/* note\n{}"},
           {"codex", "home/.codex/config.toml", "model = "},
           {"codex", "home/.codex/config.toml", "mcp_servers = {}"},
           {"kimi", "home/.kimi-code/config.toml", "hooks = [{command = 'x'}]"},
           {"dsh", "home/.dsh/cordis.patch.yml", "a: b"},
           {"dsh", "home/.dsh/cordis.patch.yml", "[{id: a}]"}}) {
    Sandbox box;
    const std::string file = box.write(path, text);
    EXPECT_EQ(box.run({"setup", host, "--yes", "--json"}).error_code(), "bad_input") << text;
    EXPECT_EQ(read_whole(file), text);
    EXPECT_THAT(box.ask({"doctor"}).each("hooks", "host"), IsEmpty());
  }
}

TEST(Setup, KeepsCommentsAndGoesOnPastOneHostsBadFile) {
  Sandbox box;
  const std::string text = "{\n  // dark\n  \"ui\": {\"theme\": \"x\"},\n}\n";
  const std::string gemini = box.write("home/.gemini/settings.json", text);
  box.write("home/.claude/settings.json", "{oops");
  box.write("home/.pi/agent/settings.json", "{}");
  const Output output = box.run({"setup", "--yes"});
  EXPECT_EQ(output.status, 1);
  EXPECT_THAT(output.out, HasSubstr(".claude/settings.json"));
  EXPECT_THAT(read_whole(gemini), ::testing::AllOf(HasSubstr("// dark"), HasSubstr("hook gemini")));
  EXPECT_THAT(read_whole(box.path("home/.pi/agent/mcp.json")), HasSubstr("annals"));
  box.ask({"setup", "gemini", "--remove", "--yes"});
  EXPECT_EQ(read_whole(gemini), text);
}

TEST(Setup, FindsTheInstalledAgentsAsksAndDoctorRunsTheirHooks) {
  Sandbox box;
  box.write("home/.codex/auth.json", "");
  box.write("dotfiles/gemini.json", "{}");
  make_private_folder(box.path("home/.gemini"));
  std::filesystem::create_symlink(box.path("dotfiles/gemini.json"),
                                  box.path("home/.gemini/settings.json"));
  box.variables.emplace_back("ANNALS_HOME=" + box.path("it's a store"));
  const Output output = box.run_on_terminal({"setup"}, "y\ny\nn\n");
  EXPECT_THAT(output.out,
              ::testing::ContainsRegex("sandboxes.*hooks.PostToolUse.*Make these changes.*/hooks"));
  EXPECT_THAT(read_whole(box.path("home/.codex/config.toml")), HasSubstr("writable_roots"));
  EXPECT_THAT(read_whole(box.path("dotfiles/gemini.json")), HasSubstr("hook gemini --store"));
  EXPECT_THAT(box.ask({"doctor"}).each("hooks", "ok"),
              ::testing::AllOf(SizeIs(::testing::Ge(2)), ::testing::Each("true")));
  box.write(
      "home/.codex/hooks.json",
      R"({"hooks":{"Stop":[{"hooks":[{"command":"/gone/annals hook codex"},{"command":"touch ran"}]}]}})");
  EXPECT_THAT(box.run({"doctor"}).out, HasSubstr("/gone/annals hook codex: it fails"));
  EXPECT_FALSE(exists(box.path("project/ran")));
}

}  // namespace
}  // namespace annals::testing
