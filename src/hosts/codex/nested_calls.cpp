#include "hosts/codex/nested_calls.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "hosts/codex/host.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/images.hpp"
#include "hosts/common/patches.hpp"

namespace annals::hosts::codex {
namespace {

Event result_of(std::string_view id, json::Value item, std::string text) {
  Event result{.kind = EventKind::tool_result,
               .text = std::move(text),
               .call_id = std::string(id),
               .failed = has_failed(item)};
  if (const json::Value duration = item["duration"]; duration.is_object()) {
    result.duration_ms = duration["secs"].integer().value_or(0) * second_ms +
                         duration["nanos"].integer().value_or(0) / ns_a_ms;
  }
  return result;
}

Event call_of(std::string_view tool, std::string_view id, const std::string& arguments_json) {
  json::Parser parser;
  return tool_call(tools, tool, id, parser.parse(arguments_json).root);
}

std::vector<std::string_view> lines_in(std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  return text.empty() ? std::vector<std::string_view>() : split(text, '\n');
}

// In the language of apply_patch, as a direct call would have it.
void append_change(std::string_view path, json::Value change, std::string& patch) {
  const std::string_view type = change["type"].text();
  append_line(patch, patch_heading(type, path));
  if (type == "delete") return;
  if (change["move_path"].is_text())
    append_line(patch, fmt::format("*** Move to: {}", change["move_path"].text()));
  for (const std::string_view line : lines_in(change["content"].text()))
    append_line(patch, fmt::format("+{}", line));
  bool is_in_hunk = false;  // File names may come before the first.
  for (const std::string_view line : lines_in(change["unified_diff"].text())) {
    const bool starts_hunk = line.starts_with("@@");
    is_in_hunk = is_in_hunk || starts_hunk;
    if (is_in_hunk && !line.starts_with('\\') && !(starts_hunk && type == "add"))
      append_line(patch, line);
  }
}

}  // namespace

bool has_failed(json::Value item) {
  return item["success"].is_false() || is_one_of(item["status"].text(), {"failed", "declined"});
}

NestedCall nested_command(std::string_view id, json::Value item) {
  const Event by_words =
      call_of("exec_command", id, fmt::format(R"({{"command":{}}})", item["command"].to_json()));
  NestedCall nested{call_of("exec_command", id, nlohmann::json{{"cmd", by_words.command}}.dump()),
                    result_of(id, item, text_of(item["aggregated_output"]))};
  set_exit_code(nested.result, item["exit_code"].integer());
  return nested;
}

NestedCall nested_patch(std::string_view id, json::Value item) {
  std::string patch = "*** Begin Patch";
  for (const auto [path, change] : item["changes"].members()) append_change(path, change, patch);
  append_line(patch, "*** End Patch");
  std::string output = text_of(item["stdout"]);
  append_line(output, item["stderr"].text());
  return {call_of("apply_patch", id, nlohmann::json(patch).dump()),
          result_of(id, item, std::move(output))};
}

NestedCall nested_mcp_call(std::string_view id, json::Value item) {
  const std::string tool = fmt::format("mcp__{}__{}", item["server"].text(), item["tool"].text());
  const json::Value content = item["result"]["content"];
  std::string output = text_of(content.or_else(item["error"]["message"]));
  append_images(output, content);
  return {tool_call(ToolKind::other, tool, id, item["arguments"]),
          result_of(id, item, std::move(output))};
}

}  // namespace annals::hosts::codex
