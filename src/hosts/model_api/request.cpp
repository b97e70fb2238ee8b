#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "hosts/common/content.hpp"
#include "hosts/model_api/exchange.hpp"

namespace annals::hosts {
namespace {

std::string as_text(json::Value value) {
  return value.is_text() ? std::string(value.text()) : value.to_json();
}

Event result_in(json::Value holder) {
  return {
      .kind = EventKind::tool_result,
      .text = text_of(holder["content"].or_else(holder["output"])),
      .call_id = std::string(
          holder["tool_call_id"].or_else(holder["tool_use_id"]).or_else(holder["call_id"]).text()),
      .failed = holder["is_error"].is_true()};
}

void add_part(std::string_view role, std::string_view text, ModelRequest& request) {
  request.prompt += fmt::format("[[{}]]\n{}\n", one_line(role, 20), text);
  if (role == "user" && request.first_message.empty() && !text.starts_with('<') &&
      !text.starts_with("# AGENTS.md"))
    request.first_message = text;
}

// The marks of where to cache move from one request to the next, and are no part of the prompt.
std::string text_of_block(json::Value block) {
  if (block.is_text() || block["text"].is_text()) return as_text(block["text"].or_else(block));
  if (block["type"].text() == "tool_result") return text_of(block["content"]);
  std::string text;
  for (const auto [name, value] : block.members()) {
    const std::string json = value.to_json();
    const bool is_image = contains(name, "image") || name == "source";
    if (name != "cache_control")
      text += fmt::format(
          "{}{}: {}", text.empty() ? "" : ", ", name,
          is_image ? fmt::format("({} bytes, {:04x})", json.size(), hash_text(json) & 0xFFFF)
                   : json);
  }
  return text;
}

std::string text_of_blocks(json::Value content) {
  std::string text(content.text());
  for (const json::Value block : content.items()) append_line(text, text_of_block(block));
  return text;
}

void add_message(json::Value message, ModelRequest& request) {
  const std::string_view role = message["role"].or_else(message["type"]).text();
  const bool is_result = role == "tool" || role.ends_with("_call_output");
  if (role == "assistant" || role.ends_with("_call")) request.new_results.clear();
  if (is_result) request.new_results.push_back(result_in(message));
  for (const json::Value block : message["content"].items()) {
    if (block["type"].text() == "tool_result") request.new_results.push_back(result_in(block));
  }
  std::string text = message["role"].exists() || is_result
                         ? text_of_blocks(message["content"].or_else(message["output"]))
                         : text_of_block(message);
  append_line(text, text_of_blocks(message["tool_calls"]));
  add_part(role, text, request);
}

bool clip_text(nlohmann::ordered_json& value, std::size_t max_bytes) {
  bool has_cut = false;
  for (std::size_t at = 0; value.is_array() && at < value.size(); ++at) {
    if (value[at].contains("text")) has_cut = clip_text(value[at]["text"], max_bytes) || has_cut;
  }
  if (!value.is_string() || value.get_ref<std::string&>().size() <= max_bytes) return has_cut;
  auto& text = value.get_ref<std::string&>();
  const std::size_t kept = character_start(text, max_bytes);
  text = fmt::format("{}\n[{} bytes clipped]", text.substr(0, kept), text.size() - kept);
  return true;
}

bool clip_results(nlohmann::ordered_json& items, std::size_t max_bytes) {
  bool has_cut = false;
  for (std::size_t at = 0; items.is_array() && at < items.size(); ++at) {
    nlohmann::ordered_json& item = items[at];
    const auto says = [&](const char* name, const char* value) {
      return item.contains(name) && item[name] == value;
    };
    const bool is_result = says("role", "tool") || says("type", "tool_result") ||
                           says("type", "function_call_output") ||
                           says("type", "custom_tool_call_output");
    for (const char* name : {"content", "output"}) {
      if (item.contains(name))
        has_cut =
            (is_result ? clip_text(item[name], max_bytes) : clip_results(item[name], max_bytes)) ||
            has_cut;
    }
  }
  return has_cut;
}

}  // namespace

bool is_prompt_heading(std::string_view line) {
  return line.starts_with("[[") && line.ends_with("]]") && line.size() < 30;
}

std::optional<ModelRequest> read_request(std::string_view body) {
  json::Parser parser;
  const json::Value root = parser.parse(without_bom(body)).root;
  const json::Value content = root["messages"].or_else(root["input"]).or_else(root["prompt"]);
  // An empty one only loads or unloads a model.
  if (!content.first_item().exists() && content.text().empty()) return std::nullopt;
  ModelRequest request{.model = std::string(root["model"].text())};
  if (root["tools"].first_item().exists())
    add_part("tools", text_of_blocks(root["tools"]), request);
  if (const json::Value system = root["system"].or_else(root["instructions"]); system.exists())
    add_part("system", text_of_blocks(system), request);
  if (content.first_item().is_object()) {
    for (const json::Value message : content.items()) add_message(message, request);
  } else {
    add_part("user", as_text(content), request);
  }
  for (const auto& [name, value] : {std::pair("keep_alive", root["keep_alive"]),
                                    {"context_budget", root["options"]["num_ctx"]}}) {
    if (value.exists()) request.settings.emplace_back(name, as_text(value));
  }
  return request;
}

std::string with_clipped_results(std::string body, std::size_t max_bytes) {
  // The first parser limits the depth.
  if (json::Parser parser; !parser.parse(body).root.is_object()) return body;
  nlohmann::ordered_json root =
      nlohmann::ordered_json::parse(body, nullptr, /*allow_exceptions=*/false);
  const char* list = root.contains("messages") ? "messages" : "input";
  return root.contains(list) && clip_results(root[list], max_bytes) ? root.dump() : body;
}

}  // namespace annals::hosts
