#include "hosts/claude/side_files.hpp"

#include <fmt/core.h>

#include <cstddef>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/document.hpp"
#include "hosts/common/jsonl.hpp"

namespace annals::hosts::claude {
namespace {

// The folder named after the session; a subagent shares its parent's. Links are resolved only
// above it.
std::string session_folder(const std::string& log_path) {
  const std::string log = real_path(log_path);
  const std::size_t subagents = log.rfind("/subagents/");
  if (file_name(log).starts_with("agent-") && subagents != std::string::npos) {
    return log.substr(0, subagents);
  }
  return fmt::format("{}/{}", parent_folder(log), log_stem(log));
}

}  // namespace

bool is_preview(std::string_view result) { return result.starts_with("<persisted-output>"); }

std::optional<std::string> read_spilled_output(const std::string& log_path,
                                               std::string_view preview) {
  const std::string_view named = trim(between(preview, "Full output saved to: ", "\n"));
  const std::string_view name = named.substr(named.find_last_of("/\\") + 1);
  if (name.find('\0') != std::string_view::npos) return std::nullopt;
  const std::string path = fmt::format("{}/tool-results/{}", session_folder(log_path), name);
  if (!stamp_of_file(path) || real_path(path) != path) return std::nullopt;

  std::string output = read_file(path, max_line_bytes);
  if (name.ends_with(".json")) {
    json::Parser parser;
    const json::Value blocks = parser.parse(output).root;
    if (blocks.first_item()["type"].text() == "text") return text_of(blocks);
  }
  if (!json::is_valid_utf8(output)) output = valid_utf8(output);
  return output;
}

void read_subagent_details(const std::string& log_path, SessionInfo& session) {
  const std::string log = real_path(log_path);
  json::Parser parser;
  const json::Value details =
      parse_side_file(fmt::format("{}/{}.meta.json", parent_folder(log), log_stem(log)), parser);
  session.agent_type = details["agentType"].text();
  session.title = details["description"].text();
}

bool has_subagent_log(std::string_view log_path, std::string_view agent_id) {
  const std::string folder(parent_folder(log_path));
  const std::string name = "/agent-" + std::string(agent_id) + ".jsonl";
  return exists(folder + name) ||
         exists(folder + "/" + std::string(log_stem(log_path)) + "/subagents" + name);
}

}  // namespace annals::hosts::claude
