// read_json() and edit_json()
#include <fmt/core.h>

#include <cmath>
#include <filesystem>
#include <set>

#include "base/text.hpp"
#include "hosts/settings/commented_json.hpp"

namespace annals::hosts {
namespace {

constexpr int max_settings_depth = 200;

// Refuses what would not be written back as it is.
Json parse_object(const SettingsEdit& file) {
  const std::string text = without_comments(file.before ? without_bom(*file.before) : "");
  if (trim(text).empty()) return Json::object();
  std::vector<std::set<std::string>> keys;
  const auto check = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > max_settings_depth) throw unusable(file.path, "it is nested too deeply");
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(value.get<std::string>()).second)
      throw unusable(file.path, fmt::format("it has the key {} twice", value.dump()));
    if (value.is_number_float() && std::abs(value.get<double>()) >= 0x1p63)
      throw unusable(file.path, "it has a number that is too large to be kept exactly");
    return true;
  };
  try {
    Json root = Json::parse(text, check);
    if (!root.is_object()) throw unusable(file.path, "it is not a JSON object");
    return root;
  } catch (const Json::exception& error) {
    // What follows quotes the file, which may hold secrets.
    const std::string_view message = error.what();
    const std::string_view reason = message.substr(message.find("] ") + 2);
    throw unusable(file.path, "it is not JSON in UTF-8: " +
                                  std::string(reason.substr(0, reason.find("; last read"))));
  }
}

std::string written_like(std::string_view old, const Json& root) {
  const std::size_t second_line = std::min(old.find('\n'), old.size() - 1) + 1;
  const std::size_t indent =
      old.empty() ? 0
                  : std::min(old.find_first_not_of(" \t", second_line), old.size()) - second_line;
  const std::string text =
      indent == 0 ? root.dump(2) : root.dump(static_cast<int>(indent), old[second_line]);
  return bom_of(old) + with_line_ends_of(old, text + (old.ends_with('}') ? "" : "\n"));
}

void list_missing(char sign, const std::string& name, const Json& own, const Json& other,
                  std::vector<std::string>& changes) {
  for (const Json& item : own.is_array() ? own : Json::array({own})) {
    const bool is_kept =
        other.is_array() && std::ranges::count(other.get_ref<const Json::array_t&>(), item) > 0;
    if (!item.is_null() && !is_kept)
      changes.push_back(fmt::format("{} {}: {}", sign, name, item.dump()));
  }
}

void describe(const std::string& name, const Json& before, const Json& after,
              std::vector<std::string>& changes) {
  if (before == after) return;
  const auto is_group = [](const Json& value) {
    return value.is_null() || (value.is_object() && !value.contains("command"));
  };
  if (is_group(before) && is_group(after)) {
    Json both = before.is_null() ? Json::object() : before;
    if (!after.is_null()) both.update(after);
    for (const auto& member : both.items()) {
      const auto in = [&](const Json& object) {
        return object.contains(member.key()) ? object[member.key()] : Json();
      };
      describe(name + (name.empty() ? "" : ".") + member.key(), in(before), in(after), changes);
    }
    return;
  }
  list_missing('-', name, before, after, changes);
  list_missing('+', name, after, before, changes);
}

// Without the empty objects and lists that taking Annals out cannot tell from its own.
Json without_empty_parts(const Json& value, bool is_root = true) {
  if (!value.is_object()) return value;
  Json kept = Json::object();
  for (const auto& member : value.items()) {
    const bool is_ours = !is_root || member.key() == "hooks" || member.key() == "sandbox" ||
                         member.key().starts_with("mcp");
    Json part = is_ours ? without_empty_parts(member.value(), false) : member.value();
    if (!is_ours || !part.is_structured() || !part.empty()) kept[member.key()] = std::move(part);
  }
  return kept;
}

bool is_same_as_backup(const SettingsEdit& backup, const Json& root) try {
  return backup.before && without_empty_parts(parse_object(backup)) == without_empty_parts(root);
} catch (const Error&) {
  return false;
}

std::string comments_in(std::string_view text) {
  const std::string plain = without_comments(text);
  std::string comments;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != plain[at] && text[at] != ',') comments += text[at];
  }
  return comments;
}

// `after`, in which the groups that have lost all their members remain.
Json with_emptied_groups(const Json& before, const Json& after) {
  Json kept = Json::object();
  for (const auto& [key, value] : before.items()) {
    if (value.is_object() && (key != "annals" || after.contains(key))) {
      kept[key] = with_emptied_groups(value, after.value(key, Json::object()));
    } else if (after.contains(key) || value.is_array()) {
      kept[key] = after.value(key, Json::array());
    }
  }
  for (const auto& [key, value] : after.items()) {
    if (!kept.contains(key)) kept[key] = value;
  }
  return kept;
}

std::string with_comments_kept(const SettingsEdit& file, const Json& before, const Json& after) {
  std::string text = file.before.value_or("");
  if (trim(without_comments(without_bom(text))).empty()) text += with_line_ends_of(text, "\n{}\n");
  text = edited_in_place(std::move(text), before, after);
  if (parse_object({.path = file.path, .before = text}) != after)
    throw unusable(file.path, "it could not be changed with its comments kept");
  return text;
}

}  // namespace

Json read_json(const std::string& path) { return parse_object(begin_edit(path)); }

SettingsEdit edit_json(const std::string& path, const std::function<void(Json&)>& change) {
  SettingsEdit edit = begin_edit(path);
  const Json before = parse_object(edit);
  Json after = before;
  try {
    change(after);
  } catch (const Json::type_error&) {
    throw unusable(path, "its hooks, MCP servers or sandbox settings do not have the usual shape");
  }
  if (after == before) return edit;
  describe("", before, after, edit.changes);
  const std::string text = edit.before.value_or("");
  const SettingsEdit backup = begin_edit(backup_path(path));
  // Undoing gives back the very bytes, unless the file has been changed otherwise since.
  if (is_same_as_backup(backup, after) &&
      comments_in(backup.before.value_or("")) == comments_in(text)) {
    edit.after = backup.before;
  } else if (without_comments(text) != text) {
    edit.after = with_comments_kept(edit, before, after);
    if (comments_in(edit.after.value_or("")) != comments_in(text))
      edit.after = with_comments_kept(edit, before, with_emptied_groups(before, after));
  } else if (after.empty() && !std::filesystem::is_symlink(path)) {
    edit.after.reset();
  } else {
    edit.after = written_like(text, after);
  }
  return edit;
}

}  // namespace annals::hosts
