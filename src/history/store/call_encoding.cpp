// calls:     count, then for each: slot, tool kind, unsearched text, arguments, edits
// argument:  type, name, and then a range or, if it is nested, the number of its descendants
// edit:      kind, whether it is a hunk, path, new path, two ranges
// range:     its distance from the end of the range before, and its size
#include "history/store/call_encoding.hpp"

#include <algorithm>

namespace annals::history {
namespace {

bool has_structure(const Entry& entry) {
  const Event& event = entry.event;
  return event.tool_kind != ToolKind::other || !event.arguments.empty() || !event.edits.empty();
}

bool is_nested(const Argument& argument) {
  return argument.type == Argument::Type::object || argument.type == Argument::Type::list;
}

void write_range(ByteWriter& out, TextRange range, std::size_t& previous_end) {
  out.number(static_cast<std::int64_t>(range.begin - previous_end));
  out.count(range.end - range.begin);
  previous_end = range.end;
}

TextRange read_range(ByteReader& in, std::size_t& previous_end) {
  const std::size_t begin = previous_end + static_cast<std::size_t>(in.number());
  previous_end = begin + in.count();
  return {begin, previous_end};
}

std::uint64_t count_up_to(ByteReader& in, std::uint64_t largest) {
  const std::uint64_t count = in.count();
  if (count > largest) throw Error(ErrorCode::damaged, "a stored call is damaged");
  return count;
}

template <class Kind>
Kind read_kind(ByteReader& in, Kind last) {
  return static_cast<Kind>(count_up_to(in, static_cast<std::uint64_t>(last)));
}

void write_call(ByteWriter& out, const Event& call) {
  out.count(static_cast<std::uint64_t>(call.tool_kind));
  out.text(call.unsearched_text);
  std::size_t end = 0;
  out.count(call.arguments.size());
  for (const Argument& argument : call.arguments) {
    out.count(static_cast<std::uint64_t>(argument.type));
    out.text(argument.name);
    if (is_nested(argument)) {
      out.count(argument.descendants);
    } else {
      write_range(out, argument.value, end);
    }
  }
  out.count(call.edits.size());
  for (const FileEdit& edit : call.edits) {
    out.count(static_cast<std::uint64_t>(edit.kind));
    out.count(edit.is_hunk ? 1 : 0);
    out.text(edit.path);
    out.text(edit.moved_to);
    write_range(out, edit.before, end);
    write_range(out, edit.after, end);
  }
}

void read_call(ByteReader& in, Event& call) {
  // A later release may know more kinds, and share a server with this one.
  const std::uint64_t kind = in.count();
  if (kind <= static_cast<std::uint64_t>(ToolKind::script))
    call.tool_kind = static_cast<ToolKind>(kind);
  call.unsearched_text = in.text();
  std::size_t end = 0;
  for (std::uint64_t left = in.count(); left > 0; --left) {
    Argument& argument = call.arguments.emplace_back();
    argument.type = read_kind(in, Argument::Type::list);
    argument.name = in.text();
    if (is_nested(argument)) {
      argument.descendants = count_up_to(in, left - 1);
    } else {
      argument.value = read_range(in, end);
    }
  }
  for (std::uint64_t left = in.count(); left > 0; --left) {
    FileEdit& edit = call.edits.emplace_back();
    edit.kind = read_kind(in, FileEdit::Kind::move);
    edit.is_hunk = in.count() != 0;
    edit.path = in.text();
    edit.moved_to = in.text();
    edit.before = read_range(in, end);
    edit.after = read_range(in, end);
  }
}

}  // namespace

void write_calls(ByteWriter& out, std::span<const Entry> entries) {
  const auto calls = std::ranges::count_if(entries, has_structure);
  if (calls == 0) return;
  out.count(static_cast<std::uint64_t>(calls));
  for (std::size_t slot = 0; slot < entries.size(); ++slot) {
    if (!has_structure(entries[slot])) continue;
    out.count(slot);
    write_call(out, entries[slot].event);
  }
}

void read_calls(ByteReader& in, std::span<Entry> entries) {
  for (std::uint64_t left = count_up_to(in, entries.size()); left > 0; --left)
    read_call(in, entries[count_up_to(in, entries.size() - 1)].event);
}

}  // namespace annals::history
