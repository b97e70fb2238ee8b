#include "hosts/flat_calls.hpp"

#include <map>

#include "base/text.hpp"
#include "hosts/common/argument_names.hpp"
#include "hosts/common/patches.hpp"
#include "hosts/hosts.hpp"

namespace annals::hosts {
namespace {

// The other arguments of editing tools, which end the value before them.
constexpr auto setting_names =
    std::to_array<std::string_view>({"replace_all", "replaceAll", "allow_multiple",
                                     "expected_replacements", "instruction", "edits"});

// The value of each argument, by the first spelling of its name.
using FlatValues = std::map<std::string_view, TextRange>;

std::optional<std::string_view> argument_started_by(std::string_view line) {
  const std::string_view name = line.substr(0, line.find(':'));
  if (name.size() == line.size()) return std::nullopt;
  const auto is_among = [name](Names names) { return std::ranges::count(names, name) > 0; };
  for (const Names names :
       std::initializer_list<Names>{path_names, old_text_names, new_text_names, content_names}) {
    if (is_among(names)) return names.front();
  }
  return is_among(setting_names) ? std::optional(name) : std::nullopt;
}

// Nothing if a name comes twice, or a setting has several lines, since a file's own lines may look
// like arguments.
FlatValues values_in(std::string_view text) {
  FlatValues values;
  TextRange* open = nullptr;
  bool is_one_line = false;
  for (const std::string_view line : split(text, '\n')) {
    const auto begin = static_cast<std::size_t>(line.data() - text.data());
    const std::size_t end = begin + line.size();
    if (const auto name = argument_started_by(line)) {
      const auto [value, is_new] =
          values.try_emplace(*name, TextRange{std::min(begin + line.find(':') + 2, end), end});
      if (!is_new) return {};
      open = &value->second;
      is_one_line = is_one_of(*name, {"replace_all", "replaceAll", "allow_multiple",
                                      "expected_replacements", path_names.front()});
    } else if (open == nullptr || is_one_line) {
      return {};
    } else {
      open->end = end;
    }
  }
  return values;
}

// A value's last newline also served to end its line. The call's count of bytes tells if it had
// one.
bool fit_to_count(const Event& call, TextRange& written) {
  if (!call.marks->bytes) return true;
  const std::int64_t missing = *call.marks->bytes - std::ssize(written.in(call.text));
  if (missing == 1 && written.end < call.text.size()) ++written.end;
  return *call.marks->bytes == std::ssize(written.in(call.text)) ||
         contains(written.in(call.text), "[redacted:") || contains(written.in(call.text), "\x1B");
}

void recover_edit(Event& call) {
  const FlatValues values = values_in(call.text);
  const auto value = [&values](Names names) {
    const auto found = values.find(names.front());
    return found != values.end() ? std::optional(found->second) : std::nullopt;
  };
  const std::string& path = call.files_edited.front();
  if (value(path_names).value_or(TextRange()).in(call.text) != path) return;
  std::optional<TextRange> content = value(content_names);
  std::optional<TextRange> before = value(old_text_names);
  std::optional<TextRange> after = value(new_text_names);
  // Only Gemini CLI's tool takes an instruction. In any other call that is a line of the file.
  if (values.contains("instruction") && call.tool != "replace") return;
  if (content && values.size() == 2 && fit_to_count(call, *content)) {
    call.edits.push_back({.kind = FileEdit::Kind::write, .path = path, .after = *content});
  } else if (before && after && !content && fit_to_count(call, *after)) {
    // Nothing counts the old text. It ends as the new one does, unless that is the whole change.
    const std::string_view new_text = after->in(call.text);
    const TextRange with_newline{before->begin, std::min(before->end + 1, call.text.size())};
    if (new_text.ends_with('\n') ? with_newline.in(call.text) != new_text
                                 : before->in(call.text) == new_text)
      before = with_newline;
    call.edits.push_back({.path = path, .before = *before, .after = *after});
  }
}

}  // namespace

void recover_structure(std::string_view host, Event& event) {
  if (event.kind != EventKind::tool_call || event.tool_kind != ToolKind::other) return;
  event.tool_kind = kind_of_tool(host, event.tool);
  if (!event.arguments.empty() || !event.edits.empty() || event.files_edited.empty()) return;
  if (event.tool_kind == ToolKind::edit || event.tool_kind == ToolKind::write) {
    recover_edit(event);
  } else {
    add_patch_edits({0, event.text.size()}, event);
  }
}

}  // namespace annals::hosts
