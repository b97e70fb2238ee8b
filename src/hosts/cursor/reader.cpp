// Cursor CLI: a message a line, with no ids, times, usage or tool results, and no folder.
#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "base/error.hpp"
#include "base/text.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/document.hpp"
#include "hosts/cursor/host.hpp"
#include "hosts/cursor/text_transcript.hpp"

namespace annals::hosts::cursor_cli {
namespace {

constexpr std::string_view host_name = "cursor";

// Each run of other characters than letters and digits becomes one dash.
std::string slug_of(std::string_view name) {
  std::string slug;
  for (const char c : name) {
    if (is_alnum(c) || (!slug.empty() && !slug.ends_with('-'))) slug += is_alnum(c) ? c : '-';
  }
  return slug.ends_with('-') ? slug : slug + '-';
}

// Adds the folders below `folder` whose further path gives `slug`, which ends in a dash.
void find_folders(const std::string& folder, std::string_view slug,
                  std::vector<std::string>& found) {
  if (slug.empty()) {
    found.push_back(folder);
    return;
  }
  try {
    list_folder(folder + "/", [&](const FolderEntry& entry) {
      const std::string part = slug_of(entry.name);
      if (!entry.is_folder || !slug.starts_with(part)) return;
      find_folders(fmt::format("{}/{}", folder, entry.name), slug.substr(part.size()), found);
    });
  } catch (const Error&) {
    return;  // A folder that cannot be listed is not the one.
  }
}

// A slug is lossy, so it counts only if exactly one folder on this machine has it.
std::string workspace_of(std::string_view log) {
  const std::size_t end = log.rfind("/agent-transcripts/");
  if (end == std::string_view::npos) return {};
  const std::string_view project = log.substr(0, end);
  json::Parser parser;
  const json::Value trusted =
      parse_side_file(fmt::format("{}/.workspace-trusted", project), parser);
  if (trusted["workspacePath"].is_text()) return std::string(trusted["workspacePath"].text());
  std::vector<std::string> found;
  find_folders("", slug_of(file_name(project)), found);
  return valid_utf8(found.size() == 1 ? found.front() : file_name(project));
}

// "Thursday, Oct 15, 2026, 5:05 PM (UTC+5:30)"
Time time_in(const std::string& stamp) {
  std::tm fields{};
  if (strptime(stamp.c_str(), "%A, %b %d, %Y, %I:%M %p", &fields) == nullptr) return 0;
  const std::string_view zone = between(stamp, "(UTC", ")");
  const std::vector<std::string_view> parts = split(zone.substr(zone.empty() ? 0 : 1), ':');
  const std::int64_t offset =
      parse_integer(parts.front()).value_or(0) % 24 * hour_ms +
      (parts.size() > 1 ? parse_integer(parts[1]).value_or(0) % 60 * minute_ms : 0);
  return timegm(&fields) * second_ms + (zone.starts_with('-') ? offset : -offset);
}

std::string_view id_in_name(std::string_view path) {
  const std::string_view stem = log_stem(path);
  return stem.ends_with(".txt") ? stem.substr(0, stem.size() - 4) : stem;
}

// Any folder may hold text files, so only those that are named by a UUID count.
bool is_text_transcript(std::string_view name) {
  return name.ends_with(".txt") && id_in_name(name).size() == 36 &&
         std::ranges::count(name, '-') == 4;
}

// Where a session has both, its JSON lines are beside the text or in a folder of its name.
bool is_superseded(const std::string& text_file) {
  const std::string_view id = id_in_name(text_file);
  const std::string base = fmt::format("{}/{}", parent_folder(text_file), id);
  return exists(base + ".jsonl") || exists(fmt::format("{}/{}.jsonl", base, id));
}

class Records final : public RecordParser {
 public:
  explicit Records(const File& file)
      : RecordParser(host_name, id_in_name(file.path())),
        path_(real_path(file.path())),
        created_(file.created()) {}

  void read(json::Value record) override {
    if (transcript().session().id.empty()) describe_session();
    Hash identity = transcript().identity_of_line();
    const std::string_view role = record["role"].text();
    const json::Value content = record["message"]["content"];
    if (role == "user") {
      const std::string text = text_of(content);
      transcript().set_time(time_in(std::string(between(text, "<timestamp>", "</timestamp>"))));
      const std::string_view query = between(text, "<user_query>", "</user_query>");
      transcript().add(identity, EventKind::prompt,
                       std::string(trim(query.empty() ? text : query)));
    } else if (role == "assistant") {
      transcript().add(identity, EventKind::reply, std::string(content.text()));
      for (const json::Value block : content.items()) read_block(++identity, block);
    } else if (record["type"].text() == "turn_ended") {
      transcript().add_error(identity, text_of(record["error"]));
    } else {
      transcript().count_unknown(record["type"].or_else(record["role"]).text());
    }
  }

  void remember(const CursorState& /*state*/) override {}

 private:
  void describe_session() {
    SessionInfo& session = transcript().session();
    session.cwd = workspace_of(path_);
    const std::string_view folder = parent_folder(path_);
    session.is_subagent = file_name(folder) == "subagents";
    if (session.is_subagent) session.parent = valid_utf8(file_name(parent_folder(folder)));
    transcript().set_time(created_);
  }

  void read_block(Hash identity, json::Value block) {
    const std::string_view type = block["type"].text();
    if (type == "text") {
      // The host leaves this where it removed the model's reasoning.
      constexpr std::string_view removed = "[REDACTED]";
      std::string_view text = trim(block["text"].text());
      if (text.ends_with(removed)) text.remove_suffix(removed.size());
      transcript().add(identity, EventKind::reply, std::string(trim(text)));
    } else if (type == "thinking") {
      transcript().add(identity, EventKind::reasoning, text_of(block["thinking"]));
    } else if (type == "tool_use") {
      transcript().add(identity,
                       tool_call(tools, block["name"].text(), block["id"].text(), block["input"]));
      if (block["name"].text() != "TodoWrite") return;
      transcript().add(identity, EventKind::todo, todo_list(block["input"]["todos"], "content"));
    } else {
      transcript().count_unknown("assistant", type);
    }
  }

  std::string path_;
  Time created_;
};

bool is_typical(json::Value record) {
  return is_one_of(record["role"].text(), {"user", "assistant"}) &&
         record["message"]["content"].exists();
}

}  // namespace

Host host() {
  return {
      .name = host_name,
      .title = "Cursor CLI",
      .version = 1,
      .tools = tools,
      .hooks = &hooks,
      .settings = &settings,
      .folders =
          [](const Environment& environment) {
            return folders_in(environment.folder("CURSOR_DATA_DIR", ".cursor"), {"projects"});
          },
      .is_log_name =
          [](std::string_view name) {
            return name.ends_with(".jsonl") || is_text_transcript(file_name(name));
          },
      .recognises =
          [](const std::string& path) {
            if (!is_text_transcript(file_name(path))) return has_typical_record(path, is_typical);
            return without_bom(File::open_to_read(path).read_at(0, 16)).starts_with("user:");
          },
      .open =
          [](const std::string& path, const Cursor& cursor) {
            File file = File::open_to_read(path);
            auto records = std::make_unique<Records>(file);
            if (path.ends_with(".txt")) {
              return read_text_transcript(
                  is_superseded(path) ? "" : read_file(path, max_document_bytes),
                  std::move(records));
            }
            return read_jsonl(std::move(file), cursor, std::move(records));
          },
      .resume_command = "cursor-agent --resume",
      .may_hold_logs = [](std::string_view name,
                          int depth) { return depth != 2 || name == "agent-transcripts"; },
  };
}

}  // namespace annals::hosts::cursor_cli
