#include "hosts/claude/messages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/jsonl.hpp"

namespace annals::hosts::claude {
namespace {

// The host and the editor put their context in front of what was typed.
std::string_view without_injected_context(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> wrappers = {{
      {"<system-reminder>", "</system-reminder>"},
      {"<ide_opened_file>", "</ide_opened_file>"},
      {"<ide_selection>", "</ide_selection>"},
      {"<local-command-caveat>", "</local-command-caveat>"},
  }};
  for (;;) {
    const auto* wrapper = std::ranges::find_if(
        wrappers, [&](const auto& tags) { return text.starts_with(tags.first); });
    const std::size_t end = wrapper == wrappers.end() ? text.size() : text.find(wrapper->second);
    if (end >= text.size()) return text;
    text = trim(text.substr(end + wrapper->second.size()));
  }
}

}  // namespace

std::string typed_text(json::Value content) {
  std::string text(without_injected_context(content.text()));
  for (const json::Value block : content.items()) {
    if (block["type"].text() != "text") continue;
    append_line(text, without_injected_context(block["text"].text()));
  }
  return text;
}

std::optional<std::string> as_notice(std::string_view text) {
  const auto inside = [&](std::string_view tag) {
    return between(text, fmt::format("<{}>", tag), fmt::format("</{}>", tag));
  };
  const auto output_of = [&](std::string_view source) {
    std::string output(inside(fmt::format("{}-stdout", source)));
    append_line(output, inside(fmt::format("{}-stderr", source)));
    return output;
  };
  if (starts_with_one_of(text, {"<command-name>", "<command-message>"})) {
    return std::string(trim(fmt::format("{} {}", inside("command-name"), inside("command-args"))));
  }
  if (text.starts_with("<local-command-")) return output_of("local-command");
  if (text.starts_with("<bash-input>")) return fmt::format("! {}", inside("bash-input"));
  if (starts_with_one_of(text, {"<bash-stdout>", "<bash-stderr>"})) return output_of("bash");
  if (starts_with_one_of(text, {"<task-notification>", "<agent-notification>", "<teammate-message",
                                "<cross-session-message", "<scheduled-task",
                                "<channel source=", "Another Claude session sent a message",
                                "[Request interrupted", "Stop hook feedback:"})) {
    return std::string(text);
  }
  return std::nullopt;
}

bool is_command_with_request(std::string_view text) {
  // Skills and users' own commands, which always go to the model, put this tag first.
  const bool is_skill = text.starts_with("<command-message>");
  if (!is_skill && !text.starts_with("<command-name>")) return false;
  std::string_view name = trim(between(text, "<command-name>", "</command-name>"));
  if (name.starts_with('/')) name.remove_prefix(1);
  const std::string_view arguments = trim(between(text, "<command-args>", "</command-args>"));
  const bool only_sets_something = is_one_of(name, {"add-dir",
                                                    "advisor",
                                                    "agents",
                                                    "autocompact",
                                                    "branch",
                                                    "cd",
                                                    "clear",
                                                    "color",
                                                    "compact",
                                                    "config",
                                                    "context",
                                                    "copy",
                                                    "cost",
                                                    "effort",
                                                    "exit",
                                                    "export",
                                                    "fast",
                                                    "help",
                                                    "hooks",
                                                    "ide",
                                                    "login",
                                                    "logout",
                                                    "mcp",
                                                    "memory",
                                                    "model",
                                                    "output-style",
                                                    "permissions",
                                                    "plugin",
                                                    "plugins",
                                                    "quit",
                                                    "reload-plugins",
                                                    "remote-control",
                                                    "rename",
                                                    "resume",
                                                    "rewind",
                                                    "sandbox",
                                                    "status",
                                                    "tag",
                                                    "theme",
                                                    "usage"});
  if (only_sets_something || (name == "plan" && arguments == "open")) return false;
  return is_skill || !arguments.empty();
}

Event server_result(json::Value block) {
  const json::Value content = block["content"];
  Event result{.kind = EventKind::tool_result,
               .text = text_of(content["text"].or_else(content["error_code"]).or_else(content)),
               .call_id = std::string(block["tool_use_id"].text()),
               .failed = content["error_code"].exists()};
  for (const json::Value found : content.items()) append_line(result.text, found["url"].text());
  return result;
}

bool comes_from_person(json::Value holder) {
  return is_one_of(holder["origin"]["kind"].text(), {"", "human"}) &&
         is_one_of(holder["commandMode"].text(), {"", "prompt"}) &&
         holder["promptSource"].text() != "system";
}

std::string api_error_text(json::Value error) {
  const json::Value body = error["error"]["error"].or_else(error["error"]).or_else(error);
  const std::string_view message = body["message"].or_else(body["code"]).or_else(body).text();
  const std::optional<std::int64_t> status = error["status"].integer();
  return std::string(
      trim(fmt::format("API error{} {}", status ? fmt::format(" {}:", *status) : ":", message)));
}

}  // namespace annals::hosts::claude
