#include "hosts/codex/tool_text.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>

#include "base/text.hpp"
#include "events/arguments.hpp"
#include "hosts/codex/host.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/patches.hpp"

namespace annals::hosts::codex {
namespace {

// Appends what the escape at the start of `text` stands for, and returns its length.
std::size_t decode_escape(std::string_view text, json::Parser& parser, std::string& decoded) {
  constexpr std::string_view letters = "nrt\\\"'`/$";
  constexpr std::string_view meanings = "\n\r\t\\\"'`/$";
  if (text.starts_with("\\u")) {
    const bool is_pair = starts_with_one_of(text.substr(2), {"d", "D"}) && text.size() >= 12 &&
                         text.substr(6).starts_with("\\u");
    const std::string_view escape = text.substr(0, is_pair ? 12 : 6);
    const json::Value character = parser.parse('"' + std::string(escape) + '"').root;
    if (character.is_text()) {
      decoded += character.text();
      return escape.size();
    }
  }
  const std::size_t known = text.size() > 1 ? letters.find(text[1]) : std::string_view::npos;
  decoded += known == std::string_view::npos ? '\\' : meanings[known];
  return known == std::string_view::npos ? 1 : 2;
}

// Decodes a string from after its opening quote, and leaves `rest` at its end.
std::string take_string(std::string_view& rest, char quote, json::Parser& parser) {
  std::string decoded;
  while (!rest.empty() && rest.front() != quote && (quote == '`' || rest.front() != '\n')) {
    if (rest.front() == '\\') {
      rest.remove_prefix(decode_escape(rest, parser, decoded));
    } else {
      decoded += rest.front();
      rest.remove_prefix(1);
    }
  }
  return decoded;
}

bool ends_with_command_key(std::string_view source) {
  const auto drop_trailing = [&](std::string_view characters) {
    source = source.substr(0, source.find_last_not_of(characters) + 1);
  };
  drop_trailing(" \t\n");
  if (!source.ends_with(':')) return false;
  drop_trailing(": \"'");
  return source.ends_with("cmd") || source.ends_with("command");
}

std::optional<std::int64_t> milliseconds_in(std::optional<double> seconds) {
  if (!seconds || *seconds < 0 || *seconds > 1e9) return std::nullopt;
  return std::llround(*seconds * 1000);
}

// The oldest form: {"output": ..., "metadata": {"exit_code": ..., "duration_seconds": ...}}.
void unwrap_json(Event& result, json::Parser& parser) {
  const json::Value report = parser.parse(result.text).root;
  if (!report["output"].is_text()) return;
  result.text = report["output"].text();
  result.exit_code = report["metadata"]["exit_code"].integer();
  result.duration_ms = milliseconds_in(report["metadata"]["duration_seconds"].number());
}

// Lines of status, then "Output:". Only those that tell of trouble stay in the text.
void unwrap_header(Event& result) {
  constexpr std::string_view header_end = "\nOutput:";
  const std::string_view text = result.text;
  // The command is echoed first, and may hold anything.
  const std::size_t begin = text.starts_with("Command: ") ? text.find("\nWall time") : 0;
  const std::size_t end = std::min(text.find(header_end, begin), text.size());
  if (begin > end) return;

  std::string kept;
  for (const std::string_view line : split(text.substr(begin, end - begin), '\n')) {
    std::optional<std::int64_t> code = number_after("Process exited with code ", line);
    if (!code) code = number_after("Exit code: ", line);
    if (code) result.exit_code = code;
    if (line.starts_with("Wall time")) {
      result.duration_ms = parse_duration(between(line.substr(9), " ", " second"));
    } else if (code != 0 &&
               !starts_with_one_of(line,
                                   {"Chunk ID: ", "Original token count: ", "Script completed"})) {
      append_line(kept, line);
    }
  }
  result.failed = text.starts_with("Script failed");
  if (end == text.size()) return;
  const std::string_view output = text.substr(end + header_end.size());
  append_line(kept, output.substr(output.starts_with('\n') ? 1 : 0));
  result.text = std::move(kept);
}

}  // namespace

Event script_call(std::string_view call_id, std::string_view script) {
  Event call{.kind = EventKind::tool_call,
             .text = "input: ",
             .call_id = std::string(call_id),
             .tool = "exec"};
  json::Parser parser;
  const auto copy = [&](std::size_t bytes) {
    call.text += script.substr(0, bytes);
    script.remove_prefix(std::min(bytes, script.size()));
  };
  while (!script.empty()) {
    const char next = script.front();
    if (script.starts_with("//")) {
      copy(script.find('\n'));
    } else if (next == '"' || next == '\'' || next == '`') {
      const bool is_command = ends_with_command_key(call.text);
      copy(1);
      const std::string decoded = take_string(script, next, parser);
      call.text += decoded;
      add_patch_edits({call.text.size() - decoded.size(), call.text.size()}, call);
      copy(1);
      if (is_command) append_line(call.command, decoded);
    } else {
      copy(1);
    }
  }
  set_text_as_input(call);
  list_edited_files(call);
  return call;
}

bool runs_process(std::string_view tool) {
  return kind_of(tools, tool) == ToolKind::shell ||
         is_one_of(tool, {"write_stdin", "apply_patch", "exec", "wait"});
}

void unwrap_process_output(Event& result, json::Parser& parser) {
  if (result.text.starts_with('{')) {
    unwrap_json(result, parser);
  } else if (starts_with_one_of(result.text, {"Chunk ID: ", "Command: ", "Exit code: ", "Wall time",
                                              "Process exited with code ", "Script "})) {
    unwrap_header(result);
  } else {
    // The process never ran.
    result.failed = starts_with_one_of(
        result.text, {"patch rejected", "apply_patch verification failed", "exec_command failed",
                      "exec command rejected", "failed in sandbox", "execution error"});
  }
}

}  // namespace annals::hosts::codex
