#include "hosts/settings/yaml_file.hpp"

#include <fmt/format.h>
#include <yaml.h>

#include <optional>

#include "base/text.hpp"
#include "hosts/hook_payload.hpp"
#include "hosts/settings/hook_entries.hpp"

namespace annals::hosts {
namespace {

bool is_yaml_filler(std::string_view line) { return trim(line).empty() || trim(line)[0] == '#'; }

// Where the table and Annals' own entry are, as offsets of line starts.
struct YamlTable {
  bool is_plain = true;  // One document, and a map that is not written in braces.
  std::optional<TextRange> heading;
  std::optional<TextRange> own;
  std::size_t indent = 0;  // Of its entries; zero if it has none.
  int entries = 0;
};

// `range` is that of the line with its end.
void take_table_line(std::string_view line, TextRange range, std::string_view key, bool& is_own,
                     YamlTable& found) {
  const std::size_t indent = line.find_first_not_of(' ');
  if (found.indent == 0) found.indent = indent;
  // A list's items may stand directly below its key.
  const bool is_item = found.entries > 0 && trim(line).starts_with("- ");
  if (indent == found.indent && !is_item) {
    ++found.entries;
    is_own = trim(line).starts_with(fmt::format("{}:", key));
    if (is_own) found.own = range;
    if (starts_with_one_of(trim(line), {"{", "[", "-", "\"", "'"})) found.is_plain = false;
  }
  if (is_own && found.own) found.own->end = range.end;
}

YamlTable find_yaml_table(std::string_view text, std::string_view table, std::string_view key) {
  YamlTable found;
  bool is_inside = false;
  bool is_own = false;
  bool is_first = true;
  for (const std::string_view line : split(text, '\n')) {
    if (is_yaml_filler(line)) continue;
    if (std::exchange(is_first, false) && trim(line) == "---") continue;
    const auto begin = static_cast<std::size_t>(line.data() - text.data());
    const TextRange range{begin, std::min(begin + line.size() + 1, text.size())};
    if (line.starts_with(' ') || (is_inside && line.starts_with('-'))) {
      if (is_inside) take_table_line(line, range, key, is_own, found);
      continue;
    }
    const std::size_t colon = line.find(':');
    is_inside = colon != std::string_view::npos && trim(line.substr(0, colon)) == table;
    if (is_inside) found.heading = range;
    const bool has_value_on_line = is_inside && !is_yaml_filler(line.substr(colon + 1));
    if (has_value_on_line || starts_with_one_of(line, {"{", "[", "---", "...", "\"", "'"}))
      found.is_plain = false;
  }
  if (found.entries > 0 && found.indent == 0) found.is_plain = false;
  return found;
}

void remove_yaml_entry(const YamlTable& found, std::string& text) {
  if (!found.own || !found.heading) return;
  text.erase(found.own->begin, found.own->end - found.own->begin);
  if (found.entries == 1 && !contains(found.heading->in(text), "#"))
    text.erase(found.heading->begin, found.heading->end - found.heading->begin);
}

void set_yaml_entry(const YamlTable& found, std::string_view table, std::string_view entry,
                    std::string_view program, std::string& text) {
  const std::string indent(found.indent != 0 ? found.indent : 2, ' ');
  const std::string line = with_line_ends_of(text, fmt::format("{}{}\n", indent, entry));
  if (found.own) {
    // The host may have written the entry anew in its own style, with what the user added.
    const std::string_view own = found.own->in(text);
    if (!contains(trim(own), "\n") || !contains(own, program))
      text.replace(found.own->begin, own.size(), line);
  } else if (found.heading && found.heading->end < text.size()) {
    text.insert(found.heading->end, line);
  } else {
    if (!text.empty() && !text.ends_with('\n')) text += with_line_ends_of(text, "\n");
    if (!found.heading) text += with_line_ends_of(text, fmt::format("{}:\n", table));
    text += line;
  }
}

// This is how a host writes a map that has become empty.
void open_empty_table(std::string& text, std::string_view table) {
  const std::size_t empty = ("\n" + text).find(fmt::format("\n{}: {{}}", table));
  if (empty != std::string::npos) text.erase(empty + table.size() + 1, 3);
}

// Whether the entry for an event is a list of just one hook, which is Annals'.
bool is_only_own_hook(std::string_view entry, std::string_view host) {
  const std::vector<std::string> commands = yaml_commands(entry);
  return commands.size() == 1 && is_own_command(commands.front(), host);
}

void edit_yaml_server(const Planner& planner, SettingsEdit& edit, std::string_view table,
                      const Json& entry, std::string& text) {
  const bool removes = planner.request.removes;
  const std::string before = text;
  if (!removes) open_empty_table(text, table);
  const YamlTable found = find_yaml_table(text, table, "annals");
  const std::string own_line = fmt::format("annals: {}", entry.dump());  // JSON is YAML too.
  if (!found.is_plain) {
    throw unusable(edit.path, removes ? fmt::format("take annals out of {} by hand", table)
                                      : fmt::format("add this to {} by hand: {}", table, own_line));
  }
  if (removes) {
    remove_yaml_entry(found, text);
  } else {
    set_yaml_entry(found, table, own_line, planner.server.program, text);
  }
  describe_lines(edit, before, text);
}

// An event that has hooks of the user's is left to the user.
void edit_yaml_hook(Planner& planner, SettingsEdit& edit, std::string_view event,
                    std::string& text) {
  const std::string command = planner.hook_command();
  const std::string before = text;
  if (!command.empty()) open_empty_table(text, "hooks");
  const YamlTable found = find_yaml_table(text, "hooks", event);
  const std::string entry(found.own ? found.own->in(text) : "");
  const Json hook{{"command", command}, {"timeout", planner.host.hooks->timeout}};
  if (!found.is_plain || (found.own && !is_only_own_hook(entry, planner.host.name))) {
    const bool is_listed = contains(entry, fmt::format(" hook {}", planner.host.name));
    if (command.empty() && is_listed)
      planner.plan.notes.push_back(fmt::format("Take Annals out of hooks.{} by hand.", event));
    if (!command.empty() && !is_listed)
      planner.plan.notes.push_back(fmt::format("Add to hooks.{} by hand: {}", event, hook.dump()));
  } else if (command.empty()) {
    remove_yaml_entry(found, text);
  } else {
    set_yaml_entry(found, "hooks", fmt::format("{}: [{}]", event, hook.dump()), command, text);
  }
  describe_lines(edit, before, text);
}

}  // namespace

std::vector<std::string> yaml_commands(std::string_view text) {
  std::vector<std::string> commands;
  yaml_parser_t parser{};
  if (yaml_parser_initialize(&parser) == 0) return commands;
  const std::vector<unsigned char> bytes(text.begin(), text.end());
  if (!bytes.empty()) yaml_parser_set_input_string(&parser, bytes.data(), bytes.size());
  std::string previous;
  for (bool goes_on = !bytes.empty(); goes_on;) {
    yaml_event_t event{};
    goes_on = yaml_parser_parse(&parser, &event) != 0 && event.type != YAML_STREAM_END_EVENT;
    std::string scalar;
    if (event.type == YAML_SCALAR_EVENT) {
      // NOLINTNEXTLINE(cppcoreguidelines-pro-type-union-access): libyaml's own interface.
      const std::span value(event.data.scalar.value, event.data.scalar.length);
      scalar.assign(value.begin(), value.end());
      if (previous == "command") commands.push_back(scalar);
    }
    previous = std::move(scalar);
    yaml_event_delete(&event);
  }
  yaml_parser_delete(&parser);
  return commands;
}

void plan_yaml_settings(Planner& planner, std::string_view file, std::string_view table,
                        const Json& entry) {
  SettingsEdit edit = begin_edit(fmt::format("{}/{}", planner.folder, file));
  const std::string before = edit.before.value_or("");
  std::string text(without_bom(before));
  if (planner.request.removes && !contains(text, "annals")) return;
  edit_yaml_server(planner, edit, table, entry, text);
  if (planner.host.hooks != nullptr) {
    for (const std::string_view event : split(planner.host.hooks->events, ' '))
      edit_yaml_hook(planner, edit, event, text);
  }
  edit.after = bom_of(before) + text;
  planner.add(std::move(edit));
}

}  // namespace annals::hosts
