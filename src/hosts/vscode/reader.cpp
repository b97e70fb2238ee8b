// VS Code Copilot Chat: a document for each chat, kept whole or as a log of changes. Its
// `inputState` holds unsent drafts and the account's name, and is not read.
#include "base/text.hpp"
#include "hosts/common/document.hpp"
#include "hosts/common/editors.hpp"
#include "hosts/vscode/changes.hpp"
#include "hosts/vscode/host.hpp"
#include "hosts/vscode/requests.hpp"

namespace annals::hosts::vscode {
namespace {

constexpr std::string_view host_name = "vscode";

std::string_view id_in(std::string_view name) { return name.substr(0, name.rfind(".json")); }

class Chat final : public RecordParser {
 public:
  explicit Chat(const std::string& path)
      : RecordParser(host_name, id_in(file_name(path))),
        storage_(parent_folder(parent_folder(path))) {}

  void read(json::Value chat) override {
    std::vector<json::Value> requests;
    for (const json::Value request : chat["requests"].items()) requests.push_back(request);
    if (requests.empty()) return;  // Each window opens with an empty chat.
    SessionInfo& session = transcript().session();
    session.id = chat["sessionId"].text();
    session.cwd = project_of_storage(storage_);
    session.title = chat["customTitle"].text();
    session.created = time_of(chat["creationDate"]);
    transcript().set_time(session.created);
    const Hash own = hash_text(transcript().session_id());
    for (std::size_t at = 0; at < requests.size(); ++at) {
      const std::string_view id = requests[at]["requestId"].text();
      const Hash identity = is_globally_unique(id) ? hash_text(id) : hash_number(at, own);
      read_request(identity, requests[at], /*is_last=*/at + 1 == requests.size(), transcript());
    }
  }

  void remember(const CursorState& /*state*/) override {}

 private:
  std::string storage_;
};

void read_changes(const File& log, std::size_t /*size*/, RecordParser& chat) {
  json::Parser parser;
  chat.read(parser.parse(replay_changes(log, chat.transcript())).root);
}

std::unique_ptr<Reader> open_log(const std::string& path, const Cursor& /*cursor*/) {
  File file = File::open_to_read(path);
  auto chat = std::make_unique<Chat>(path);
  if (path.ends_with(".json")) return read_document(std::move(file), std::move(chat));
  return read_document(std::move(file), std::move(chat), read_changes);
}

bool is_typical(json::Value chat) {
  return chat["requests"].is_array() && chat["version"].exists();
}

// A UUID, so that not every JSON file below a named folder is taken for a chat.
bool is_log_name(std::string_view name) {
  const std::string_view id = id_in(name);
  return (name.ends_with(".json") || name.ends_with(".jsonl")) && id.size() == 36 && id[8] == '-';
}

}  // namespace

Host host() {
  return {
      .name = host_name,
      .title = "VS Code Copilot Chat",
      .version = 1,
      .tools = tools,
      .hooks = &hooks,
      .settings = &settings,
      .folders =
          [](const Environment& environment) {
            std::vector<std::string> folders;
            for (const std::string& user : editor_user_folders(environment)) {
              folders.push_back(user + "/workspaceStorage");
              folders.push_back(user + "/globalStorage/emptyWindowChatSessions");
            }
            return folders;
          },
      .is_log_name = is_log_name,
      .recognises =
          [](const std::string& path) {
            if (path.ends_with(".json")) return is_typical_document(path, is_typical);
            return has_typical_record(path, [](json::Value line) {
              return line["kind"].integer() == 0 && is_typical(line["v"]);
            });
          },
      .open = open_log,
      .edition_of =
          [](std::string_view name) {
            return Edition{id_in(name), name.ends_with(".jsonl") ? 1 : 0};
          },
      .may_hold_logs =
          [](std::string_view name, int depth) {
            return depth == 1 || (depth == 2 && name == "chatSessions");
          },
  };
}

}  // namespace annals::hosts::vscode
