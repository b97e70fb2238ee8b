#include "hosts/cline/calls.hpp"

#include "base/text.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/tools.hpp"

namespace annals::hosts::cline {
namespace {

std::vector<json::Value> one_or_many(json::Value value) {
  if (!value.is_array()) return {value};
  std::vector<json::Value> all;
  for (const json::Value item : value.items()) all.push_back(item);
  return all;
}

std::string command_in(json::Value entry) {
  std::string line(entry["command"].or_else(entry["cmd"]).or_else(entry).text());
  for (const json::Value word : entry["args"].items()) line += " " + shell_quoted(word.text());
  return line;
}

}  // namespace

void read_any_shape(json::Value arguments, Event& call) {
  if (!arguments.exists()) return;
  json::Parser parser;
  if (call.tool_kind == ToolKind::shell) {
    call.command.clear();
    for (const json::Value entry :
         one_or_many(decode_arguments(arguments["commands"].or_else(arguments), parser)))
      append_line(call.command, command_in(entry));
  } else if (call.tool_kind == ToolKind::read) {
    call.files_read.clear();
    const json::Value files =
        arguments["files"].or_else(arguments["file_paths"]).or_else(arguments["paths"]);
    for (const json::Value file : one_or_many(files.or_else(arguments))) {
      const json::Value path =
          file["path"].or_else(file["file_path"]).or_else(file["filePath"]).or_else(file);
      if (!path.text().empty()) call.files_read.emplace_back(path.text());
    }
  }
}

void read_outcome(ToolKind kind, Event& result) {
  // A single outcome is kept as JSON in a string.
  if (starts_with_one_of(result.text, {R"({"query":)", R"({"error":)"})) {
    json::Parser parser;
    const json::Value outcome = parser.parse(result.text).root;
    result.failed =
        result.failed || outcome["success"].is_false() || !outcome["error"].text().empty();
  }
  if (kind != ToolKind::shell) return;
  for (const std::string_view line : split(result.text, '\n')) {
    for (const char* start : {"Command failed with exit code ", "Command exited with code ",
                              "[Command exited with code "}) {
      if (const auto code = number_after(start, line)) set_exit_code(result, code);
    }
  }
}

}  // namespace annals::hosts::cline
