// Where pi keeps its logs, and how they are recognised.
#include "hosts/common/document.hpp"
#include "hosts/pi/host.hpp"
#include "hosts/pi/records.hpp"

namespace annals::hosts::pi {
namespace {

// Sessions from before a move stay where they were, so every place counts.
std::vector<std::string> log_folders(const Environment& environment) {
  const std::string own = environment.folder("PI_CODING_AGENT_DIR", ".pi/agent");
  std::vector<std::string> folders = folders_in(own, {"sessions"});
  json::Parser parser;
  const json::Value chosen =
      own.empty() ? json::Value() : parse_side_file(own + "/settings.json", parser)["sessionDir"];
  for (const std::string_view moved :
       {environment.get("PI_CODING_AGENT_SESSION_DIR"), chosen.text()}) {
    if (std::string folder = environment.expand_home(moved); folder.starts_with('/'))
      folders.push_back(std::move(folder));
  }
  return folders;
}

bool is_typical(json::Value record) {
  const std::string_view type = record["type"].text();
  if (type == "session") return record["cwd"].is_text() && record["timestamp"].is_text();
  return type == "message" && record["message"]["role"].is_text() && record["timestamp"].is_text();
}

}  // namespace

Host host() {
  return {
      .name = host_name,
      .title = "pi",
      .version = 2,
      .tools = tools,
      .settings = &settings,
      .folders = log_folders,
      .is_log_name = [](std::string_view name) { return name.ends_with(".jsonl"); },
      .recognises = [](const std::string& path) { return has_typical_record(path, is_typical); },
      .open =
          [](const std::string& path, const Cursor& cursor) {
            return read_jsonl(File::open_to_read(path), cursor, record_parser(path));
          },
      .resume_command = "pi --session",
      .session_variable = "PI_SESSION_ID",
  };
}

}  // namespace annals::hosts::pi
