#include "events/arguments.hpp"

#include "base/text.hpp"

namespace annals {
namespace {

constexpr std::string_view input_name = "input";

bool is_nested(json::Value value) { return value.is_object() || value.is_array(); }

// Writes the text and notes where each value is in it. Events' keys depend on that text.
//
// A nested value keeps only its own name, and a list's plain values share a line, so that the text
// is never much longer than the JSON.
class Flattener {
 public:
  std::string text;
  std::vector<Argument> arguments;

  // `label` is what the text calls it.
  void add(std::string_view name, std::string_view label, json::Value value) {
    const std::size_t own = arguments.size();
    if (value.is_object()) {
      arguments.push_back({.type = Argument::Type::object, .name = std::string(name)});
      for (const json::Member member : value.members()) add(member.name, member.name, member.value);
    } else if (value.is_array()) {
      arguments.push_back({.type = Argument::Type::list, .name = std::string(name)});
      start_line(label);
      add_items(value);
    } else {
      if (value.exists()) start_line(label);
      arguments.push_back(value.exists() ? written(value) : Argument());
      arguments.back().name = name;
    }
    arguments[own].descendants = arguments.size() - own - 1;
  }

 private:
  void start_line(std::string_view label) {
    if (!text.empty() && !label.empty() && !text.ends_with('\n')) text += '\n';
    text.append(label).push_back(':');
  }

  Argument written(json::Value value) {
    text += ' ';
    const std::size_t begin = text.size();
    if (value.is_text()) {
      text += value.text();
      return {.type = Argument::Type::text, .value = {begin, text.size()}};
    }
    text += value.to_json();
    if (!value.exists()) return {};
    return {.type = Argument::Type::literal, .value = {begin, text.size()}};
  }

  // The plain values come first in the text, but keep their places in the list.
  void add_items(json::Value list) {
    std::vector<Argument> plain;
    for (const json::Value item : list.items()) {
      if (!is_nested(item)) plain.push_back(written(item));
    }
    auto next_plain = plain.begin();
    for (const json::Value item : list.items()) {
      if (is_nested(item)) {
        add("", "item", item);
      } else {
        arguments.push_back(std::move(*next_plain++));
      }
    }
  }
};

// The lines of a hunk that are unchanged or have this sign, without their signs.
std::string side_of_hunk(std::string_view hunk, char sign) {
  std::string side;
  if (hunk.empty()) return side;
  if (hunk.ends_with('\n')) hunk.remove_suffix(1);
  for (const std::string_view line : split(hunk, '\n')) {
    const bool has_sign = starts_with_one_of(line, {"+", "-", " "});
    if (!has_sign || line.front() == ' ' || line.front() == sign)
      side.append(line.substr(has_sign ? 1 : 0)).push_back('\n');
  }
  return side;
}

}  // namespace

ArgumentView::ArgumentView(const Event& call) : call_(call.arguments.empty() ? nullptr : &call) {}

Argument::Type ArgumentView::type() const {
  return call_ != nullptr ? call_->arguments[index_].type : Argument::Type::null;
}

std::string_view ArgumentView::name() const {
  return call_ != nullptr ? call_->arguments[index_].name : std::string_view();
}

TextRange ArgumentView::range() const {
  return call_ != nullptr ? call_->arguments[index_].value : TextRange();
}

std::string_view ArgumentView::text() const {
  return call_ != nullptr ? range().in(call_->ranged_text()) : std::string_view();
}

std::vector<ArgumentView> ArgumentView::children() const {
  std::vector<ArgumentView> children;
  if (call_ == nullptr) return children;
  const std::vector<Argument>& all = call_->arguments;
  const std::size_t end = std::min(index_ + 1 + all[index_].descendants, all.size());
  ArgumentView child = *this;
  // The arguments are stored depth first, so the next sibling comes after a child's descendants.
  for (++child.index_; child.index_ < end; child.index_ += 1 + all[child.index_].descendants)
    children.push_back(child);
  return children;
}

ArgumentView ArgumentView::operator[](std::string_view name) const { return first_of({name}); }

ArgumentView ArgumentView::first_of(std::span<const std::string_view> names) const {
  const std::vector<ArgumentView> members = children();
  for (const std::string_view name : names) {
    for (const ArgumentView& member : members) {
      if (member.name() == name && member.exists()) return member;
    }
  }
  return {};
}

void set_arguments(Event& call, json::Value arguments) {
  Flattener flat;
  if (arguments.is_object()) {
    flat.add("", "", arguments);
  } else {
    flat.arguments.push_back({.type = Argument::Type::object});
    if (arguments.exists()) flat.add(input_name, input_name, arguments);
    flat.arguments.front().descendants = flat.arguments.size() - 1;
  }
  call.arguments = std::move(flat.arguments);
  if (call.text.empty()) {
    call.text = std::move(flat.text);
  } else if (call.text != flat.text) {
    call.unsearched_text = std::move(flat.text);
  }
}

void set_text_as_input(Event& call) {
  const TextRange input{input_name.size() + std::string_view(": ").size(), call.text.size()};
  call.arguments = {
      {.type = Argument::Type::object, .descendants = 1},
      {.type = Argument::Type::text, .name = std::string(input_name), .value = input}};
}

TextRange range_for(Event& call, std::string_view piece) {
  if (piece.empty()) return {};
  // Only an argument's whole value is looked for, which keeps the time linear.
  for (const Argument& argument : call.arguments) {
    if (argument.value.in(call.ranged_text()) == piece) return argument.value;
  }
  std::string& text = call.unsearched_text;
  // Ranges will now point into `unsearched_text`, so it starts as a copy, to keep the old ones
  // valid.
  if (text.empty() && call.arguments.size() > 1) text = call.text;
  text.append("\n").append(piece);
  return {text.size() - piece.size(), text.size()};
}

std::string old_text(const Event& call, const FileEdit& edit) {
  if (!edit.is_hunk) return std::string(edit.before.in(call.ranged_text()));
  if (edit.kind == FileEdit::Kind::write) return {};
  return side_of_hunk(edit.after.in(call.ranged_text()), '-');
}

std::string new_text(const Event& call, const FileEdit& edit) {
  const std::string_view after = edit.after.in(call.ranged_text());
  return edit.is_hunk ? side_of_hunk(after, '+') : std::string(after);
}

}  // namespace annals
