#include "ops/sessions/folded_call.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "base/diff.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "events/arguments.hpp"
#include "history/index/error_text.hpp"
#include "ops/output/layout.hpp"

namespace annals::ops {
namespace {

constexpr std::size_t diff_lines_shown = 24;
constexpr std::size_t new_file_lines_shown = 8;
constexpr std::size_t tool_name_width = 32;
constexpr std::size_t call_subject_characters = 2000;

// The project's own folder would fill most of every line.
std::string without_folder(std::string text, const history::Session& session) {
  for (const std::string& folder : {session.info.cwd + "/", session.root + "/"}) {
    if (folder.size() > 2) replace_all(text, folder, "");
  }
  return text;
}

std::size_t room_after(std::string_view start, std::size_t reserved, const Style& style) {
  const std::size_t used = display_width(start) + reserved;
  return std::max(style.columns, used + min_last_column) - used;
}

// A path that is too long loses its first folders, as its end says more.
std::string path_within(const std::string& path, std::size_t room, const history::Session& session,
                        const Style& style) {
  std::string label = safe_line(without_folder(path, session));
  while (display_width(label) > room) {
    const std::size_t slash = label.find('/', label.starts_with("…/") ? label.find('/') + 1 : 1);
    if (slash == std::string::npos) break;
    label.replace(0, slash, "…");
  }
  return style.link(cut_to_width(label, room),
                    path.starts_with('/') ? path : session.info.cwd + "/" + path);
}

// What the call is about: its command, the argument that usually says so, or all of them.
std::string_view subject_of_call(const Event& call) {
  if (!call.command.empty()) return call.command;
  const ArgumentView subject =
      ArgumentView(call).first_of({"pattern", "query", "url", "subject", "description"});
  return subject.text().empty() ? call.text : subject.text();
}

std::string diff_line_text(const std::string& indent, const DiffLine& line, const Style& style) {
  const std::string text = safe(line.text.substr(0, line.text.find_last_not_of('\r') + 1));
  switch (line.kind) {
    case DiffLine::Kind::removed:
      return wrapped(indent + style.bad("- "), style.bad(text), style);
    case DiffLine::Kind::added:
      return wrapped(indent + style.good("+ "), style.good(text), style);
    case DiffLine::Kind::kept:
      return wrapped(indent + "  ", style.dim(text), style);
    case DiffLine::Kind::gap:
      break;
  }
  return indent + style.dim("⋮") + "\n";
}

// "  +3 -1"
std::string edit_outcome(const FileEdit& edit, std::span<const DiffLine> diff, const Style& style) {
  if (edit.kind == FileEdit::Kind::remove) return "  " + style.bad("removed");
  if (edit.kind == FileEdit::Kind::move) return "  moved to " + safe_line(file_name(edit.moved_to));
  const auto added = std::ranges::count(diff, DiffLine::Kind::added, &DiffLine::kind);
  const auto removed = std::ranges::count(diff, DiffLine::Kind::removed, &DiffLine::kind);
  std::string text = " ";
  if (added > 0) text += " " + style.good(fmt::format("+{}", added));
  if (removed > 0) text += " " + style.bad(fmt::format("-{}", removed));
  return text;
}

std::string diff_block(const std::string& indent, std::span<const DiffLine> diff, std::size_t limit,
                       const Style& style) {
  // The note of a cut takes a line itself.
  const std::size_t shown = diff.size() <= limit + 1 ? diff.size() : limit;
  std::string text;
  for (const DiffLine& line : diff.first(shown)) text += diff_line_text(indent, line, style);
  if (shown == diff.size()) return text;
  return text + indent + style.dim(fmt::format("… {} more lines", diff.size() - shown)) + "\n";
}

// "<error>text</error>" is "text".
std::string_view without_outer_tag(std::string_view text) {
  const std::size_t name_end = text.find('>');
  if (!text.starts_with('<') || name_end == std::string_view::npos) return text;
  const std::string closing = fmt::format("</{}", text.substr(1, name_end));
  const std::string_view rest = text.substr(name_end + 1);
  return rest.ends_with(closing) ? rest.substr(0, rest.size() - closing.size()) : text;
}

}  // namespace

std::string folded_call(std::string_view margin, const search::ShownEvent& shown,
                        const history::Session& session, bool is_whole, const Style& style) {
  const Event& call = shown.event;
  const std::string indent(display_width(margin), ' ');
  const std::string name = "▸ " + cut_to_width(safe_line(call.tool), tool_name_width);
  const std::string tool = (shown.has_failed_result ? style.bad(name) : style.name(name)) + " ";
  std::string start = std::string(margin) + tool;
  if (call.edits.empty()) {
    const std::size_t room = room_after(start, 0, style);
    if (call.tool_kind == ToolKind::read && call.files_read.size() == 1)
      return start + path_within(call.files_read[0], room, session, style) + "\n";
    const std::string subject = safe_line(subject_of_call(call), call_subject_characters);
    return start + cut_to_width(without_folder(subject, session), room) + "\n";
  }
  std::string text;
  for (const FileEdit& edit : call.edits) {
    const std::string before = old_text(call, edit);
    const std::string after = new_text(call, edit);
    const std::vector<DiffLine> diff = diff_of(before, after);
    const std::string outcome =
        shown.has_failed_result ? "  " + style.bad("not made") : edit_outcome(edit, diff, style);
    const std::size_t room = room_after(start, display_width(outcome), style);
    text += fmt::format("{}{}{}\n", start, path_within(edit.path, room, session, style), outcome);
    start = indent + tool;
    if (shown.has_failed_result && !is_whole) continue;
    const std::size_t usual =
        edit.kind == FileEdit::Kind::write ? new_file_lines_shown : diff_lines_shown;
    text += diff_block(indent + "  ", diff, is_whole ? diff.size() : usual, style);
  }
  return text;
}

std::string failure_line(const Event& result) {
  const std::string_view text = without_outer_tag(trim(result.text));
  const std::vector<history::ErrorLine> errors = history::errors_in(text);
  return errors.empty() ? std::string(text) : errors.front().text;
}

}  // namespace annals::ops
