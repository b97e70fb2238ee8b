#include "hosts/common/tools.hpp"

#include <algorithm>
#include <set>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "events/arguments.hpp"
#include "hosts/common/argument_names.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/patches.hpp"

namespace annals::hosts {
namespace {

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

void read_command(json::Value arguments, Event& call) {
  call.command = command_line(arguments["command"].or_else(arguments["cmd"]));
  for (const json::Value next : arguments["commands"].items())
    append_line(call.command, command_line(next["command"].or_else(next)));
  if (contains(call.command, "apply_patch")) add_patch_edits({0, call.text.size()}, call);
}

// `holder` is the path itself, or an object with it.
std::string path_in(ArgumentView holder) {
  const bool is_path = holder.type() == Argument::Type::text;
  return std::string((is_path ? holder : holder.first_of(path_names)).text());
}

// A tool that takes plain text has the path as its input.
std::string own_path(ArgumentView arguments) {
  return path_in(arguments.first_of(path_names).exists() ? arguments : arguments["input"]);
}

void list_read_files(Event& call) {
  const ArgumentView arguments(call);
  call.files_read = {own_path(arguments)};
  for (const ArgumentView& file : arguments.first_of({"files", "file_paths"}).children())
    call.files_read.push_back(path_in(file));
  std::erase(call.files_read, "");
}

void add_replacement(const std::string& path, ArgumentView holder, Event& call) {
  const ArgumentView after = holder.first_of(new_text_names);
  const ArgumentView before = holder.first_of(old_text_names);
  if (before.exists() || after.exists())
    call.edits.push_back({.path = path, .before = before.range(), .after = after.range()});
}

// Some editors also view and create files, and only the arguments tell which.
ToolKind kind_of_editing(ArgumentView arguments) {
  if (arguments["command"].text() == "view") return ToolKind::read;
  const bool is_whole_text =
      arguments["new_text"].exists() && !arguments.first_of({"old_text", "insert_line"}).exists();
  return arguments["file_text"].exists() || is_whole_text ? ToolKind::write : ToolKind::edit;
}

void add_edits(Event& call) {
  const ArgumentView arguments(call);
  const std::string path = own_path(arguments);
  if (path.empty()) return;
  call.files_edited = {path};
  if (call.tool_kind == ToolKind::remove) {
    call.edits.push_back({.kind = FileEdit::Kind::remove, .path = path});
  } else if (call.tool_kind == ToolKind::write) {
    if (const ArgumentView content = arguments.first_of(content_names); content.exists())
      call.edits.push_back({.kind = FileEdit::Kind::write, .path = path, .after = content.range()});
  } else {
    add_replacement(path, arguments, call);
    for (const ArgumentView& edit : arguments["edits"].children())
      add_replacement(path, edit, call);
    add_search_replace_edits(path, arguments["diff"].range(), call);
  }
  mark_written_bytes(call);
}

}  // namespace

ToolKind kind_of(Tools tools, std::string_view tool) {
  const auto found = std::ranges::find(tools, tool, &Tool::name);
  return found != tools.end() ? found->kind : ToolKind::other;
}

Event tool_call(ToolKind kind, std::string_view tool, std::string_view call_id,
                json::Value arguments) {
  Event call{
      .kind = EventKind::tool_call, .call_id = std::string(call_id), .tool = std::string(tool)};
  set_arguments(call, arguments);
  call.tool_kind = kind == ToolKind::edit ? kind_of_editing(ArgumentView(call)) : kind;
  switch (call.tool_kind) {
    case ToolKind::shell:
      read_command(arguments, call);
      break;
    case ToolKind::read:
      list_read_files(call);
      break;
    case ToolKind::write:
    case ToolKind::edit:
    case ToolKind::remove:
      add_edits(call);
      break;
    case ToolKind::patch:
      add_patch_edits({0, call.text.size()}, call);
      break;
    default:
      break;
  }
  list_edited_files(call);
  return call;
}

json::Value decode_arguments(json::Value arguments, json::Parser& parser) {
  json::Value decoded = parser.parse(arguments.text()).root;
  // Some models encode them twice.
  if (decoded.is_text()) decoded = parser.parse(std::string(decoded.text())).root;
  return decoded.is_object() || decoded.is_array() ? decoded : arguments;
}

void mark_written_bytes(Event& call) {
  std::int64_t bytes = 0;
  for (const FileEdit& edit : call.edits) bytes += std::ssize(edit.after.in(call.text));
  call.marks.edit().bytes = bytes;
}

void list_edited_files(Event& event) {
  if (event.edits.empty()) return;
  std::set<std::string> listed(event.files_edited.begin(), event.files_edited.end());
  for (const FileEdit& edit : event.edits) {
    for (const std::string* path : {&edit.path, &edit.moved_to}) {
      if (!path->empty() && listed.insert(*path).second) event.files_edited.push_back(*path);
    }
  }
}

}  // namespace annals::hosts
