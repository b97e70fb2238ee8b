#include "hosts/common/content.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cstddef>

#include "base/text.hpp"

namespace annals::hosts {
namespace {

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
