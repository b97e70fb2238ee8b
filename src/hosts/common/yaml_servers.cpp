#include "hosts/common/yaml_servers.hpp"

#include <fmt/format.h>

#include <optional>

#include "base/text.hpp"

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

YamlTable find_yaml_table(std::string_view text, std::string_view table) {
  YamlTable found;
  bool is_inside = false;
  bool is_own = false;
  for (const std::string_view line : split(text, '\n')) {
    if (is_yaml_filler(line) || (line.data() == text.data() && trim(line) == "---")) continue;
    const auto begin = static_cast<std::size_t>(line.data() - text.data());
    const TextRange range{begin, std::min(begin + line.size() + 1, text.size())};
    const std::size_t indent = line.find_first_not_of(' ');
    const std::string_view key = trim(line.substr(0, line.find(':')));
    if (indent == 0) {
      const bool is_list_of_ours = is_inside && line.starts_with('-');
      is_inside = key == table && contains(line, ":");
      if (is_inside) found.heading = range;
      if (is_list_of_ours || starts_with_one_of(line, {"{", "[", "---", "...", "\"", "'"}) ||
          (is_inside && !is_yaml_filler(line.substr(line.find(':') + 1))))
        found.is_plain = false;
    } else if (is_inside) {
      if (found.indent == 0) found.indent = indent;
      if (indent == found.indent) {
        ++found.entries;
        is_own = key == "annals";
        if (is_own) found.own = range;
        if (starts_with_one_of(key, {"{", "[", "-", "\"", "'"})) found.is_plain = false;
      }
      if (is_own && found.own) found.own->end = range.end;
    }
  }
  return found;
}

}  // namespace

void plan_yaml_server(Planner& planner, std::string_view file, std::string_view table,
                      const Json& entry) {
  SettingsEdit edit = begin_edit(fmt::format("{}/{}", planner.folder, file));
  const std::string before = edit.before.value_or("");
  std::string text(without_bom(before));
  const std::string bom = before.substr(0, before.size() - text.size());
  const bool removes = planner.request.removes;
  // This is how a host writes a map that has become empty.
  if (const std::size_t at = ("\n" + text).find(fmt::format("\n{}: {{}}", table));
      !removes && at != std::string::npos)
    text.erase(at + table.size() + 1, 3);
  const YamlTable found = find_yaml_table(text, table);
  const std::string own_line = fmt::format("annals: {}", entry.dump());  // JSON is YAML too.
  if (!found.is_plain) {
    if (removes && !contains(text, "annals")) return;
    throw unusable(edit.path, removes ? fmt::format("take annals out of {} by hand", table)
                                      : fmt::format("add this to {} by hand: {}", table, own_line));
  }
  const std::string line = with_line_ends_of(
      text,
      fmt::format("{}{}\n", std::string(found.indent != 0 ? found.indent : 2, ' '), own_line));
  if (removes) {
    if (!found.own || !found.heading) return;
    text.erase(found.own->begin, found.own->end - found.own->begin);
    if (found.entries == 1)
      text.erase(found.heading->begin, found.heading->end - found.heading->begin);
  } else if (found.own) {
    // The host may have written the entry anew in its own style, with what the user added.
    const std::string_view own = found.own->in(text);
    if (contains(trim(own), "\n") && contains(own, planner.server.program)) return;
    text.replace(found.own->begin, own.size(), line);
  } else {
    const bool is_at_end = !found.heading || found.heading->end == text.size();
    if (is_at_end && !text.empty() && !text.ends_with('\n')) text += with_line_ends_of(text, "\n");
    if (!found.heading) text += with_line_ends_of(text, fmt::format("{}:\n", table));
    text.insert(found.heading && !is_at_end ? found.heading->end : text.size(), line);
  }
  describe_lines(edit, without_bom(before), text);
  edit.after = bom + text;
  planner.add(std::move(edit));
}

}  // namespace annals::hosts
