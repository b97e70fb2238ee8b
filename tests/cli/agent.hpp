// A Claude Code session in a sandbox, as its hooks and its MCP server see it.
#pragma once

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "cli/sandbox.hpp"

namespace annals::testing {

using Json = nlohmann::json;

struct Agent : Sandbox {
  ClaudeLog session = log("s1");

  explicit Agent(const std::string& settings = "") {
    configure("[hooks]\nimport = false\n" + settings);
  }

  Output feed(const Words& arguments, std::string_view input) {
    Command fed = command(arguments);
    fed.input_path = write("input", input);
    return execute(fed);
  }

  // What the model is told.
  std::string hook(const std::string& event, const Json& more = Json::object(),
                   const std::string& host = "claude") {
    Json payload{{"hook_event_name", event},
                 {"session_id", "s1"},
                 {"cwd", project()},
                 {"transcript_path", save(session)}};
    payload.update(more);
    const Output output = feed({"hook", host}, payload.dump());
    EXPECT_EQ(std::tuple(output.status, output.err), std::tuple(0, ""));
    return output.out.empty()
               ? ""
               : Json::parse(output.out)
                     .value(Json::json_pointer("/hookSpecificOutput/additionalContext"),
                            output.out);
  }

  // The log has the call only after the hook, unless `is_logged`.
  std::string fail(const std::string& shell_command, bool is_logged = false) {
    const std::string id = "call-" + std::to_string(session.text().size());
    const Json input{{"command", shell_command}};
    const auto write_call = [&] {
      session.call(id, "Bash", input.dump()).result(id, "Exit code 2", true);
    };
    if (is_logged) write_call();
    std::string told = hook("PostToolUseFailure", {{"tool_name", "Bash"},
                                                   {"tool_use_id", id},
                                                   {"tool_input", input},
                                                   {"error", "Exit code 2"}});
    if (!is_logged) write_call();
    return told;
  }

  // The answers by their ids.
  std::map<std::string, Json> talk(const std::vector<Json>& messages,
                                   const std::string& raw_lines = "") {
    std::string input = raw_lines;
    for (Json message : messages) {
      message["jsonrpc"] = "2.0";
      input += message.dump() + "\n";
    }
    const Output output = feed({"mcp"}, input);
    EXPECT_EQ(output.status, 0);
    std::map<std::string, Json> answers;
    for (const std::string_view line : split(trim(output.out), '\n'))
      answers[Json::parse(line)["id"].dump()] = Json::parse(line);
    return answers;
  }

  static Json handshake() {
    return {
        {"id", "hello"}, {"method", "initialize"}, {"params", {{"protocolVersion", "2025-06-18"}}}};
  }

  static Json tool_call(int id, const std::string& tool, const Json& arguments,
                        const Json& meta = Json::object()) {
    return {{"id", id},
            {"method", "tools/call"},
            {"params", {{"name", tool}, {"arguments", arguments}, {"_meta", meta}}}};
  }

  static std::string text_in(const Json& answer) { return answer["result"]["content"][0]["text"]; }

  std::string use(const std::string& tool, const Json& arguments) {
    return text_in(talk({handshake(), tool_call(1, tool, arguments)})["1"]);
  }
};

}  // namespace annals::testing
