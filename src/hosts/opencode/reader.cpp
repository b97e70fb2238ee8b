// OpenCode: a database or, before version 1.2, a JSON file for each session, message and part.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "hosts/common/database.hpp"
#include "hosts/common/document.hpp"
#include "hosts/opencode/database.hpp"
#include "hosts/opencode/host.hpp"
#include "hosts/opencode/messages.hpp"

namespace annals::hosts::opencode {
namespace {

bool is_database_name(std::string_view name) {
  return name.starts_with("opencode") && name.ends_with(".db");
}

// Of storage/session/PROJECT/ID.json.
std::string storage_of(std::string_view session_file) {
  return std::string(parent_folder(parent_folder(parent_folder(session_file))));
}

std::string_view json_stem(std::string_view name) { return name.substr(0, name.rfind(".json")); }

// The JSON files in storage/KIND/ID, by name. An id comes from a file, and so is not trusted.
std::vector<std::string> files_of(const std::string& storage, const char* kind,
                                  std::string_view id) {
  std::vector<std::string> files;
  if (id.empty() || id.starts_with('.') || contains(id, "/")) return files;
  const std::string folder = fmt::format("{}/{}/{}", storage, kind, id);
  list_folder(folder, [&](const FolderEntry& entry) {
    if (entry.name.ends_with(".json")) files.push_back(fmt::format("{}/{}", folder, entry.name));
  });
  std::ranges::sort(files);
  return files;
}

class SessionFiles final : public RecordParser {
 public:
  explicit SessionFiles(const std::string& path)
      : RecordParser(host_name, json_stem(file_name(path))),
        storage_(storage_of(real_path(path))) {}

  void read(json::Value record) override {
    if (is_in_a_database(record["id"].text())) return;
    SessionInfo& session = transcript().session();
    session.id = record["id"].text();
    session.cwd = record["directory"].text();
    session.title = record["title"].text();
    session.parent = record["parentID"].text();
    session.is_subagent = !session.parent.empty();
    session.created = time_of(record["time"]["created"]);
    transcript().set_time(session.created);

    std::vector<std::pair<Time, std::string>> messages;
    for (std::string& file : files_of(storage_, "message", transcript().session_id())) {
      const Time time = time_of(parse_side_file(file, message_parser_)["time"]["created"]);
      messages.emplace_back(time, std::move(file));
    }
    std::ranges::sort(messages);
    for (const auto& [time, file] : messages) read_message(file);
  }

  void remember(const CursorState& /*state*/) override {}

 private:
  // The files are then left over from a migration, and stale.
  [[nodiscard]] bool is_in_a_database(std::string_view id) const {
    const std::string data(parent_folder(storage_));
    bool is_found = false;
    list_folder(data, [&](const FolderEntry& entry) {
      is_found = is_found || (is_database_name(entry.name) &&
                              database_holds(fmt::format("{}/{}", data, entry.name), id));
    });
    return is_found;
  }

  void read_message(const std::string& file) {
    const json::Value data = parse(file, message_parser_);
    if (!data.exists()) return;
    Message message(transcript(), transcript().session_id(), data["id"].text(), data, 0);
    for (const std::string& part_file : files_of(storage_, "part", data["id"].text())) {
      const json::Value part = parse(part_file, part_parser_);
      if (part.exists()) message.read_part(part["id"].text(), part);
    }
    message.finish();
  }

  json::Value parse(const std::string& file, json::Parser& parser) {
    const json::Value root = parse_side_file(file, parser);
    if (root.is_object()) return root;
    transcript().report(
        fmt::format("{} cannot be read as JSON", valid_utf8(file.substr(storage_.size() + 1))),
        /*skipped=*/true);
    return {};
  }

  std::string storage_;
  json::Parser message_parser_;
  json::Parser part_parser_;
};

// A message or a part can change alone. Looking at all of them before every answer would be slow,
// so that ends once the session has rested for a week.
FileStamp stamp_of_session_files(const std::string& path, FileStamp stamp) {
  if (stamp.modified_ns / ns_a_ms < now() - 7 * day_ms) return stamp;
  const std::string storage = storage_of(path);
  json::Parser parser;
  const auto add = [&stamp](const std::string& file) {
    stamp = combined(stamp, stamp_of_file(file).value_or(FileStamp{}));
  };
  for (const std::string& file :
       files_of(storage, "message", parse_side_file(path, parser)["id"].text())) {
    add(file);
    for (const std::string& part :
         files_of(storage, "part", parse_side_file(file, parser)["id"].text()))
      add(part);
  }
  return stamp;
}

bool is_typical(json::Value session) {
  return session["id"].is_text() && session["projectID"].is_text() && session["time"].is_object();
}

}  // namespace

Host host() {
  return {
      .name = host_name,
      .title = "OpenCode",
      .version = 2,
      .tools = tools,
      .settings = &settings,
      .folders =
          [](const Environment& environment) {
            std::vector<std::string> folders =
                folders_in(environment.folder("XDG_DATA_HOME", ".local/share"), {"opencode"});
            const std::string_view named = environment.get("OPENCODE_DB");
            if (named.starts_with('/')) {
              folders.emplace_back(named);
            } else if (!named.empty() && !folders.empty()) {
              folders.push_back(fmt::format("{}/{}", folders.front(), named));
            }
            return folders;
          },
      .is_log_name =
          [](std::string_view name) {
            return is_database_name(name) || (name.starts_with("ses_") && name.ends_with(".json"));
          },
      .recognises =
          [](const std::string& path) {
            return is_database(path) || is_typical_document(path, is_typical);
          },
      .open =
          [](const std::string& path, const Cursor& cursor) {
            if (!path.ends_with(".json")) return open_database(host_name, path, cursor);
            return read_document(File::open_to_read(path), std::make_unique<SessionFiles>(path));
          },
      .resume_command = "opencode --session",
      .may_hold_logs =
          [](std::string_view name, int depth) {
            return depth == 3 || (depth < 3 && name == (depth == 1 ? "storage" : "session"));
          },
      .stamp_of_all =
          [](const std::string& path, FileStamp own) {
            return path.ends_with(".json") ? stamp_of_session_files(path, own)
                                           : stamp_with_wal(path, own);
          },
      .finds_edits = true,
  };
}

}  // namespace annals::hosts::opencode
