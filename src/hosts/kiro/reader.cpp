// Where Kiro keeps its logs, and how its two formats are told apart.
#include "base/text.hpp"
#include "hosts/kiro/host.hpp"
#include "hosts/kiro/records.hpp"

namespace annals::hosts::kiro {
namespace {

bool is_payload(json::Value record) {
  return !record["type"].exists() && record["id"].is_text() && record["timestamp"].is_text() &&
         is_one_of(record["payload"]["type"].text(), {"user", "assistant", "tool_call"});
}

bool is_typical(json::Value record) {
  return is_payload(record) || (is_one_of(record["kind"].text(), {"Prompt", "AssistantMessage"}) &&
                                record["data"]["content"].is_array());
}

// By its place if that tells, as a new log may have no typical record yet.
bool holds_payloads(const std::string& path) {
  const std::string_view folder = file_name(parent_folder(path));
  if (file_name(path) == "messages.jsonl" || folder == "sub-executions") return true;
  return folder != "cli" && has_typical_record(path, is_payload);
}

std::unique_ptr<Reader> open_log(const std::string& path, const Cursor& cursor) {
  return read_jsonl(File::open_to_read(path), cursor,
                    holds_payloads(path) ? payload_parser(path) : message_parser(path));
}

// The others hold tools' output and copies of the project's files.
bool may_hold_logs(std::string_view name, int depth) {
  return depth <= 2 ? !name.starts_with('.') : name == "sub-executions";
}

}  // namespace

Host host() {
  return {
      .name = host_name,
      .title = "Kiro",
      .tools = tools,
      .hooks = &hooks,
      .settings = &settings,
      .folders =
          [](const Environment& environment) {
            return folders_in(environment.folder("KIRO_HOME", ".kiro"), {"sessions"});
          },
      .is_log_name = [](std::string_view name) { return name.ends_with(".jsonl"); },
      .recognises = [](const std::string& path) { return has_typical_record(path, is_typical); },
      .open = open_log,
      .resume_command = "kiro-cli chat --resume-id",
      .may_hold_logs = may_hold_logs,
  };
}

}  // namespace annals::hosts::kiro
