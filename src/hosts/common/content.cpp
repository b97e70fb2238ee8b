#include "hosts/common/content.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cstddef>
#include <utility>
#include <vector>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "hosts/common/jsonl.hpp"

namespace annals::hosts {
namespace {

bool is_nested(json::Value value) { return value.is_object() || value.is_array(); }

void append_scalar(std::string& text, json::Value value) {
  text += ' ';
  if (value.is_text()) {
    text += value.text();
  } else {
    text += value.to_json();
  }
}

// A nested value keeps only its own name, and a list of plain values shares a line, so that the
// text is never much longer than the JSON.
void flatten(std::string_view name, json::Value value, std::string& text) {
  if (!value.exists()) return;
  if (value.is_object()) {
    for (const json::Member member : value.members()) flatten(member.name, member.value, text);
    return;
  }
  append_line(text, name);
  text += ':';
  if (!value.is_array()) append_scalar(text, value);
  for (const json::Value item : value.items()) {
    if (!is_nested(item)) append_scalar(text, item);
  }
  for (const json::Value item : value.items()) {
    if (is_nested(item)) flatten("item", item, text);
  }
}

// A string, or an argument list, which most often wraps a script as `bash -lc SCRIPT`.
std::string command_line(json::Value command) {
  if (command.is_text()) return std::string(command.text());
  std::vector<std::string> words;
  for (const json::Value word : command.items()) words.emplace_back(word.text());
  if (words.size() == 3 && is_one_of(words[1], {"-c", "-lc", "-Command"}) &&
      is_one_of(file_name(words[0]), {"bash", "zsh", "sh", "dash", "pwsh", "powershell.exe"})) {
    return std::move(words[2]);
  }
  for (std::string& word : words) word = shell_quoted(word);
  return join(words, " ");
}

void add_file(json::Value arguments, std::vector<std::string>& files) {
  json::Value path = arguments.is_text() ? arguments : json::Value();
  for (const char* name :
       {"file_path", "filePath", "notebook_path", "absolute_path", "target_file", "path"}) {
    path = path.or_else(arguments[name]);
  }
  if (!path.text().empty()) files.emplace_back(path.text());
}

std::int64_t new_bytes_in(json::Value arguments) {
  std::int64_t bytes = 0;
  for (const auto [name, value] : arguments.members()) {
    if (name.starts_with("new") || is_one_of(name, {"content", "contents", "file_text"}))
      bytes += std::ssize(value.text());
    for (const json::Value edit : value.items()) bytes += new_bytes_in(edit);
  }
  return bytes;
}

bool is_read_tool(std::string_view tool) {
  return is_one_of(tool, {"Read", "read", "NotebookRead", "read_image", "view_image", "view",
                          "read_file", "ReadFile"});
}

bool is_edit_tool(std::string_view tool) {
  return is_one_of(tool, {"Edit", "edit", "Write", "write", "MultiEdit", "multiedit",
                          "NotebookEdit", "write_file", "replace", "create", "editor", "StrReplace",
                          "Delete", "write_to_file", "replace_in_file"});
}

std::string_view todo_mark(std::string_view status) {
  if (status == "completed") return "[x]";
  if (status == "in_progress") return "[~]";
  return is_one_of(status, {"deleted", "cancelled"}) ? "[-]" : "[ ]";
}

}  // namespace

void append_line(std::string& text, std::string_view line) {
  if (!text.empty() && !line.empty() && !text.ends_with('\n')) text += '\n';
  text += line;
}

std::string text_of(json::Value content) {
  std::string text(content.text());
  for (const json::Value block : content.items()) {
    append_line(text, block["text"].or_else(block["tool_name"]).or_else(block).text());
  }
  return text;
}

std::string_view between(std::string_view text, std::string_view open, std::string_view close) {
  const std::size_t begin = text.find(open);
  if (begin == std::string_view::npos) return {};
  text.remove_prefix(begin + open.size());
  const std::size_t end = text.find(close);
  return text.substr(0, end == std::string_view::npos ? 0 : end);
}

std::optional<std::int64_t> number_after(std::string_view prefix, std::string_view text) {
  if (!text.starts_with(prefix)) return std::nullopt;
  std::int64_t number = 0;
  const auto result =
      std::from_chars(text.data() + prefix.size(), text.data() + text.size(), number);
  return result.ec == std::errc() ? std::optional(number) : std::nullopt;
}

json::Value decode_arguments(json::Value arguments, json::Parser& parser) {
  json::Value decoded = parser.parse(arguments.text()).root;
  // Some models encode them twice.
  if (decoded.is_text()) decoded = parser.parse(std::string(decoded.text())).root;
  return is_nested(decoded) ? decoded : arguments;
}

bool is_shell_tool(std::string_view tool) {
  return is_one_of(tool, {"Bash", "bash", "shell", "shell_command", "exec_command", "local_shell",
                          "PowerShell", "pwsh", "powershell", "Shell", "run_shell_command",
                          "run_commands", "execute_command"});
}

Event tool_call(std::string_view tool, std::string_view call_id, json::Value arguments) {
  Event call{
      .kind = EventKind::tool_call, .call_id = std::string(call_id), .tool = std::string(tool)};
  flatten("input", arguments, call.text);
  if (is_shell_tool(tool)) {
    call.command = command_line(arguments["command"].or_else(arguments["cmd"]));
    for (const json::Value next : arguments["commands"].items()) {
      append_line(call.command, command_line(next["command"].or_else(next)));
    }
    if (contains(call.command, "apply_patch")) add_patched_files(call.command, call);
  } else if (is_read_tool(tool)) {
    add_file(arguments, call.files_read);
  } else if (tool == "read_files") {
    for (const json::Value file : arguments["files"].or_else(arguments["file_paths"]).items()) {
      add_file(file, call.files_read);
    }
  } else if (is_edit_tool(tool)) {
    add_file(arguments, call.files_edited);
    call.mark("bytes", new_bytes_in(arguments));
  } else if (tool == "str_replace_editor") {
    add_file(arguments,
             arguments["command"].text() == "view" ? call.files_read : call.files_edited);
    if (!call.files_edited.empty()) call.mark("bytes", new_bytes_in(arguments));
  } else if (is_one_of(tool, {"apply_patch", "patch", "ApplyPatch"})) {
    add_patched_files(call.text, call);
  }
  return call;
}

void set_exit_code(Event& result, std::optional<std::int64_t> code) {
  result.exit_code = code;
  result.failed = result.failed || code.value_or(0) != 0;
}

void read_exit_marker(Event& result) {
  const std::string_view marker = last_line(result.text);
  if (!marker.ends_with(']')) return;
  set_exit_code(result, number_after("[exit code: ", marker));
  result.failed =
      result.failed || starts_with_one_of(marker, {"[killed by signal: ", "[timed out after "});
}

Event own_command(std::string_view command, std::string_view output,
                  std::optional<std::int64_t> exit_code) {
  Event notice{.text = fmt::format("!{}", command), .failed = exit_code.value_or(0) != 0};
  append_line(notice.text, output);
  return notice;
}

void add_patched_files(std::string_view text, Event& call) {
  constexpr std::array<std::string_view, 4> headings = {
      "*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "};
  if (!contains(text, "*** Begin Patch")) return;
  for (const std::string_view line : split(text, '\n')) {
    for (const std::string_view heading : headings) {
      if (!line.starts_with(heading)) continue;
      call.files_edited.emplace_back(trim(line.substr(heading.size())));
    }
  }
}

std::string todo_line(std::string_view status, std::string_view id, std::string_view text) {
  std::string line(todo_mark(status));
  if (!id.empty()) line.append(" #").append(id);
  if (!text.empty()) line.append(" ").append(one_line(text, text.size()));
  return line;
}

std::string todo_list(json::Value items, std::string_view text_member) {
  std::string list;
  for (const json::Value item : items.items()) {
    append_line(list, todo_line(item["status"].text(), {}, item[text_member].text()));
  }
  return list;
}

bool was_declined(const Event& result) {
  return result.failed &&
         starts_with_one_of(result.text, {"The user doesn't want to proceed", "The user rejected",
                                          "exec command rejected"});
}

}  // namespace annals::hosts
