// Cursor's editor: JSON values in one table of keys, which can reach gigabytes. A session is
// "composerData:ID", and each of its messages "bubbleId:ID:BUBBLE". The editor's other table holds
// its login, and is never read in this database.
#include <fmt/format.h>

#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "hosts/common/document.hpp"
#include "hosts/common/editors.hpp"
#include "hosts/common/session_tables.hpp"
#include "hosts/cursor/host.hpp"
#include "hosts/cursor_ide/bubbles.hpp"
#include "hosts/cursor_ide/host.hpp"

namespace annals::hosts::cursor_ide {
namespace {

constexpr std::string_view host_name = "cursor-ide";
constexpr const char* database_below_editors = "Cursor/User/globalStorage/state.vscdb";

// A row that is edited may keep its number, so this looks back over the newest rows.
constexpr SessionQueries queries{
    .all =
        "SELECT substr(key, 14) FROM cursorDiskKV "
        "WHERE key > 'composerData:' AND key < 'composerData;'",
    .watermark = "SELECT max(rowid) FROM cursorDiskKV",
    .since =
        "SELECT iif(key GLOB 'c*', substr(key, 14), "
        "substr(key, 10, instr(substr(key, 10), ':') - 1)) FROM cursorDiskKV NOT INDEXED "
        "WHERE rowid > ?1 - 500 AND (key GLOB 'composerData:*' OR key GLOB 'bubbleId:*')"};

constexpr const char* session_query =
    "SELECT value FROM cursorDiskKV WHERE key = 'composerData:' || ?";

class Tables final : public SessionTables {
 public:
  using SessionTables::SessionTables;

  // Only the last messages are still being written.
  Hash mark(const std::string& id) override {
    return hash_of(
        "SELECT value FROM cursorDiskKV WHERE rowid IN (SELECT rowid FROM cursorDiskKV WHERE key > "
        "'bubbleId:' || ?1 || ':' AND key < 'bubbleId:' || ?1 || ';' ORDER BY +rowid DESC LIMIT "
        "20)",
        id, hash_of(session_query, id));
  }

  void read(const std::string& id) override {
    db::Rows row = database().query(session_query, id);
    if (!row.next() || row.bytes(0).empty()) return;
    const json::Value composer = session_parser_.parse(row.bytes(0)).root;
    if (!composer.is_object()) {
      report_damage("composerData");
      return;
    }
    describe(id, composer);
    constexpr std::int64_t tools_capability = 15;
    json::Parser tools_parser;
    json::Value old_tools;
    for (const json::Value capability : composer["capabilities"].items()) {
      if (capability["type"].integer() == tools_capability)
        old_tools = decode_arguments(capability["data"]["bubbleDataMap"], tools_parser);
    }
    model_ = composer["modelConfig"]["modelName"].text();
    for (const json::Value bubble : composer["conversation"].items()) add(bubble, old_tools);
    for (const json::Value header : composer["fullConversationHeadersOnly"].items()) {
      const std::string key = fmt::format("bubbleId:{}:{}", id, header["bubbleId"].text());
      db::Rows value = database().query("SELECT value FROM cursorDiskKV WHERE key = ?", key);
      if (!value.next() || value.bytes(0).empty()) continue;
      if (const json::Value bubble = bubble_parser_.parse(value.bytes(0)).root;
          bubble.is_object()) {
        add(bubble, old_tools, header["bubbleId"].text());
      } else {
        report_damage(fmt::format("bubble {}", header["bubbleId"].text()));
      }
    }
    claim_subagents(composer["subComposerIds"]);
  }

 private:
  // In older versions, a subagent's own row does not say that it is one.
  void claim_subagents(json::Value ids) {
    const SessionInfo parent = transcript().session();
    for (const json::Value id : ids.items()) {
      if (id.text() == parent.id || !database().query(session_query, id.text()).next()) continue;
      transcript().switch_to({.host = parent.host,
                              .id = std::string(id.text()),
                              .cwd = parent.cwd,
                              .parent = parent.id,
                              .is_subagent = true});
    }
  }

  void describe(const std::string& id, json::Value composer) {
    SessionInfo& session = transcript().session();
    session.title = composer["name"].text();
    session.created = time_of(composer["createdAt"]);
    session.parent = composer["subagentInfo"]["parentComposerId"].text();
    session.is_subagent = !session.parent.empty();
    session.agent_type = composer["subagentInfo"]["subagentTypeName"].text();
    session.cwd = project_of(id, composer);
    if (session.cwd.empty() && session.is_subagent) {
      db::Rows parent = database().query(session_query, session.parent);
      if (parent.next())
        session.cwd = project_of(session.parent, bubble_parser_.parse(parent.bytes(0)).root);
    }
    transcript().set_time(session.created);
  }

  void add(json::Value bubble, json::Value old_tools, std::string_view listed_id = {}) {
    const std::string_view id = listed_id.empty() ? bubble["bubbleId"].text() : listed_id;
    if (bubble["modelInfo"]["modelName"].is_text())
      model_ = bubble["modelInfo"]["modelName"].text();
    if (std::string& cwd = transcript().session().cwd; cwd.empty())
      cwd = bubble["workspaceProjectDir"].text();
    const Hash identity =
        hash_text(id, is_globally_unique(id) ? 0 : hash_text(transcript().session_id()));
    read_bubble(identity, bubble, bubble["toolFormerData"].or_else(old_tools[id]), model_,
                transcript());
  }

  // Before version 3.12, only each window's own database says which sessions it has.
  std::string project_of(const std::string& id, json::Value composer) {
    const json::Value uri = composer["workspaceIdentifier"]["uri"];
    if (const json::Value path = uri["fsPath"].or_else(uri["path"]); path.is_text())
      return std::string(path.text());
    if (!std::exchange(has_listed_windows_, true)) {
      const std::string storage =
          fmt::format("{}/workspaceStorage", parent_folder(parent_folder(database().path())));
      list_folder(storage, [&](const FolderEntry& entry) {
        list_window(fmt::format("{}/{}", storage, entry.name));
      });
    }
    const auto found = projects_.find(id);
    return found != projects_.end() ? found->second : "";
  }

  void list_window(const std::string& folder) {
    const std::string project = project_of_storage(folder);
    if (project.empty() || !stamp_of_file(folder + "/state.vscdb")) return;
    try {
      db::ForeignDatabase window(folder + "/state.vscdb");
      db::Rows row =
          window.query("SELECT value FROM ItemTable WHERE key = 'composer.composerData'");
      if (!row.next()) return;
      json::Parser parser;
      const json::Value lists = parser.parse(row.bytes(0)).root;
      for (const json::Value item :
           lists["allComposers"].or_else(lists["selectedComposerIds"]).items())
        projects_.emplace(item["composerId"].or_else(item).text(), project);
    } catch (const Error&) {
      return;  // Its sessions are whole without their folder.
    }
  }

  json::Parser session_parser_;
  json::Parser bubble_parser_;
  std::string model_;
  bool has_listed_windows_ = false;
  std::map<std::string, std::string> projects_;  // By session.
};

// A transcript is HOME/.cursor/projects/SLUG/agent-transcripts/…/ID.jsonl.
bool editor_has_session(std::string_view transcript) {
  const std::size_t home_end = transcript.rfind("/.cursor/projects/");
  if (home_end == std::string_view::npos) return false;
  const Environment environment(
      {fmt::format("HOME={}", transcript.substr(0, home_end)),
       fmt::format("{}={}", editors_variable, Environment::of_process().get(editors_variable))});
  const std::string path = fmt::format(
      "{}/{}", environment.folder(editors_variable, editors_under_home), database_below_editors);
  const std::string_view name = file_name(transcript);
  try {
    constexpr const char* query =
        "SELECT 1 FROM cursorDiskKV WHERE key = 'composerData:' || ? AND typeof(value) != 'null'";
    const std::string_view id = name.substr(0, name.find('.'));
    return stamp_of_file(path) && db::ForeignDatabase(path).query(query, id).next();
  } catch (const Error&) {
    return false;  // Reading the database itself reports it.
  }
}

}  // namespace

Host host() {
  return {
      .name = host_name,
      .title = "Cursor",
      .version = 1,
      .tools = tools,
      .folders =
          [](const Environment& environment) {
            return folders_in(environment.folder(editors_variable, editors_under_home),
                              {database_below_editors});
          },
      .is_log_name = [](std::string_view name) { return name == "state.vscdb"; },
      .recognises = [](const std::string& path) { return has_tables(path, {"cursorDiskKV"}); },
      .open =
          [](const std::string& path, const Cursor& cursor) {
            return read_sessions(host_name, path, cursor, queries, make_tables<Tables>);
          },
      .stamp_of_all = stamp_with_wal,
      .finds_edits = true,
      .shares_sessions_with = "cursor",
  };
}

Host cli_host_without_editor_sessions() {
  Host cli = cursor_cli::host();
  cli.open = [](const std::string& path, const Cursor& cursor) {
    return editor_has_session(path) ? read_nothing() : cursor_cli::host().open(path, cursor);
  };
  return cli;
}

}  // namespace annals::hosts::cursor_ide
