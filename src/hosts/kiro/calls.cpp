#include "hosts/kiro/calls.hpp"

#include "base/text.hpp"
#include "hosts/common/object_text.hpp"
#include "hosts/kiro/host.hpp"

namespace annals::hosts::kiro {
namespace {

std::string_view usual_name(std::string_view argument, ToolKind kind) {
  if (argument == "oldStr") return "old_str";
  if (argument == "newStr") return "new_str";
  if (argument == "targetFile") return "path";
  if (!is_one_of(argument, {"content", "text"})) return argument;
  if (kind == ToolKind::write) return "content";
  return kind == ToolKind::edit ? "insert_text" : argument;
}

}  // namespace

Event call_of(std::string_view tool, std::string_view call_id, json::Value input) {
  ToolKind kind = kind_of(tools, tool);
  if (is_one_of(tool, {"write", "fs_write"}) && is_one_of(input["command"].text(), {"create", ""}))
    kind = ToolKind::write;
  ObjectText arguments;
  for (const auto [name, value] : input.members()) {
    if (name != "__tool_use_purpose") arguments.add(usual_name(name, kind), value);
  }
  json::Parser parser;
  Event call = tool_call(kind, tool, call_id, arguments.parse(parser));
  if (kind != ToolKind::read) return call;
  for (const json::Value operation : input["operations"].items()) {
    if (operation["path"].is_text() && operation["mode"].text() != "Directory")
      call.files_read.emplace_back(operation["path"].text());
  }
  return call;
}

}  // namespace annals::hosts::kiro
