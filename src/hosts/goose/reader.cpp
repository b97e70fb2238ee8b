// Goose: one database. A compaction or a fork inserts a session's messages again with their ids.
#include <fmt/format.h>

#include <map>

#include "base/text.hpp"
#include "events/arguments.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/session_tables.hpp"
#include "hosts/goose/host.hpp"

namespace annals::hosts::goose {
namespace {

constexpr std::string_view host_name = "goose";

// A name or a total is written after the message that led to it, so this looks back a little.
constexpr SessionQueries queries{.all = "SELECT id FROM sessions",
                                 .watermark = "SELECT max(id) FROM messages",
                                 .since = "SELECT session_id FROM messages WHERE id > ?1 - 100"};

// The columns of the query for a session. Its four counts of tokens start at `tokens`.
namespace session_column {
constexpr int name = 0;
constexpr int description = 1;
constexpr int folder = 2;
constexpr int type = 3;
constexpr int parent = 4;
constexpr int model_config = 5;
constexpr int tokens = 6;
constexpr int created = 10;
constexpr int cost_nano_usd = 11;
}  // namespace session_column

struct Message {
  std::int64_t row = 0;
  std::string id;
  Time time = 0;
  bool is_user = false;
  bool is_hidden = false;     // From the person.
  bool is_withdrawn = false;  // From the model.
  std::string content;        // A JSON list of blocks.
};

Event call_of(json::Value block) {
  const json::Value request = block["toolCall"]["value"];
  Event call = tool_call(tools, request["name"].text(), block["id"].text(), request["arguments"]);
  const ArgumentView arguments(call);
  if (call.tool_kind == ToolKind::edit && arguments["before"].exists() &&
      !call.files_edited.empty()) {
    call.edits.push_back({.path = call.files_edited.front(),
                          .before = arguments["before"].range(),
                          .after = arguments["after"].range()});
    call.marks.edit().bytes = std::ssize(arguments["after"].text());
  }
  return call;
}

Event result_of(json::Value block) {
  const json::Value outcome = block["toolResult"];
  const json::Value value = outcome["value"];
  Event result{.kind = EventKind::tool_result,
               .call_id = std::string(block["id"].text()),
               .failed = outcome["status"].text() == "error" || value["isError"].is_true()};
  for (const json::Value part : value["content"].or_else(value).items()) {
    // Older tools give their output twice, once for each reader.
    if (part["annotations"]["audience"].to_json() == R"(["user"])") continue;
    append_line(result.text, part["text"].or_else(part["resource"]["text"]).text());
  }
  append_line(result.text, outcome["error"].text());
  set_exit_code(result, value["structuredContent"]["exit_code"].integer());
  result.subagent = value["_meta"]["subagent_session_id"].text();
  return result;
}

class Tables final : public SessionTables {
 public:
  Tables(db::ForeignDatabase& database, Transcript& transcript)
      : SessionTables(database, transcript),
        session_query_(fmt::format(
            "SELECT {}, strftime('%s', created_at) * 1000, {} * 1e9 FROM sessions WHERE id = ?",
            columns_or_null(
                database, "sessions",
                {"name", "description", "working_dir", "session_type", "parent_session_id",
                 "model_config_json", "accumulated_input_tokens", "accumulated_output_tokens",
                 "accumulated_cache_read_tokens", "accumulated_cache_write_tokens"}),
            columns_or_null(database, "sessions", {"accumulated_cost"}))),
        message_query_(
            fmt::format("SELECT id, created_timestamp * iif(created_timestamp < 1e10, 1000, 1), "
                        "role, content_json, {} "
                        "FROM messages WHERE session_id = ? ORDER BY id",
                        columns_or_null(database, "messages", {"message_id", "metadata_json"}))),
        has_ledger_(database.has_table("usage_ledger")) {}

  Hash mark(const std::string& id) override {
    Hash mark = hash_of("SELECT count(*) || ' ' || max(id) FROM messages WHERE session_id = ?", id);
    if (has_ledger_)
      mark = hash_of("SELECT count(*) FROM usage_ledger WHERE session_id = ?", id, mark);
    // The last messages may be edited in place.
    return hash_of(
        "SELECT content_json FROM messages WHERE session_id = ? ORDER BY id DESC LIMIT 20", id,
        hash_number(row_mark(id), mark));
  }

  Hash row_mark(const std::string& id) override {
    db::Rows row = database().query(session_query_, id);
    if (!row.next()) return 0;
    return hash_number(tokens_in(row, session_column::tokens).total(),
                       short_digest(row.bytes(session_column::name)));
  }

  void read(const std::string& id) override {
    db::Rows row = database().query(session_query_, id);
    if (!row.next()) return;
    const std::vector<Message> messages = messages_of(id);
    SessionInfo& session = transcript().session();
    const std::string_view name = row.bytes(session_column::name);
    session.title = valid_utf8(name.empty() ? row.bytes(session_column::description) : name);
    session.cwd = valid_utf8(row.bytes(session_column::folder));
    session.is_subagent = row.bytes(session_column::type) == "sub_agent";
    session.parent = valid_utf8(row.bytes(session_column::parent));
    session.created = time_in(row, session_column::created);
    if (session.parent.empty() && !messages.empty() && messages.front().time < session.created)
      session.parent = first_session_with(messages.front(), id);
    transcript().set_time(session.created);
    read_messages(messages);

    if (has_ledger_ && read_ledger(id)) return;
    const Tokens totals = without_cached_input(tokens_in(row, session_column::tokens));
    if (totals.total() == 0) return;
    transcript().set_summing(true);
    const json::Value config = parser_.parse(row.bytes(session_column::model_config)).root;
    const double cost_usd = static_cast<double>(row.integer(session_column::cost_nano_usd)) / 1e9;
    transcript().add_model_call(hash_text(id, session.created), config["model_name"].text(), totals,
                                cost_usd);
  }

 private:
  std::vector<Message> messages_of(const std::string& id) {
    std::vector<Message> messages;
    for (db::Rows rows = database().query(message_query_, id); rows.next();) {
      const json::Value metadata = parser_.parse(rows.bytes(5)).root;
      messages.push_back({.row = rows.integer(0),
                          .id = rows.text(4),
                          .time = time_in(rows, 1),
                          .is_user = rows.bytes(2) == "user",
                          .is_hidden = metadata["userVisible"].is_false(),
                          .is_withdrawn = metadata["agentVisible"].is_false(),
                          .content = rows.text(3)});
    }
    return messages;
  }

  // A fork does not name its source.
  std::string first_session_with(const Message& message, const std::string& fork) {
    if (!is_globally_unique(message.id)) return {};
    db::Rows row = database().query(
        "SELECT s.id FROM messages m JOIN sessions s ON s.id = m.session_id WHERE message_id = ? "
        "ORDER BY s.rowid LIMIT 1",
        message.id);
    return row.next() && row.bytes(0) != fork ? valid_utf8(row.bytes(0)) : "";
  }

  // A compaction adds a hidden summary, a hidden answer, and a copy of the prompt that it
  // interrupted. It may hide that prompt's original.
  void read_messages(const std::vector<Message>& messages) {
    const auto is_summary = [&](std::size_t at) {
      return at + 1 < messages.size() && messages[at].is_user && messages[at].is_hidden &&
             !messages[at + 1].is_user && messages[at + 1].is_hidden;
    };
    const Hash session = hash_text(transcript().session_id());
    std::map<Hash, std::uint64_t> repeats;  // The parts of one answer share its id.
    std::string last_prompt;
    for (std::size_t at = 0; at < messages.size(); ++at) {
      const Message& message = messages[at];
      const Hash name = hash_number(
          message.time, is_globally_unique(message.id) ? hash_text(message.id) : session);
      Hash identity = hash_number(repeats[name]++, name);
      const json::Value blocks = parser_.parse(message.content).root;
      transcript().set_time(message.time);
      const bool was_interrupted = message.is_user && message.is_withdrawn && is_summary(at + 1);
      if (!blocks.is_array()) {
        report_damage(fmt::format("row {} of messages", message.row));
      } else if (is_summary(at)) {
        transcript().add(identity, EventKind::compaction, text_of(blocks));
      } else if (!message.is_hidden || was_interrupted) {
        if (std::string text = text_of(blocks); message.is_user && !text.empty()) {
          if (at >= 2 && is_summary(at - 2) && text == last_prompt) continue;
          last_prompt = std::move(text);
        }
        for (const json::Value block : blocks.items())
          read_block(++identity, block, message.is_user);
      }
    }
  }

  void read_block(Hash identity, json::Value block, bool is_user) {
    const std::string_view type = block["type"].text();
    if (type == "text") {
      const std::string_view text = block["text"].text();
      const bool is_command =
          is_one_of(trim(text), {"/compact", "/summarize", "/clear", "/prompts"});
      const EventKind typed = is_command ? EventKind::notice : EventKind::prompt;
      transcript().add(identity, is_user ? typed : EventKind::reply, std::string(text));
    } else if (type == "thinking" || type == "reasoning") {
      transcript().add(identity, EventKind::reasoning,
                       text_of(block["thinking"].or_else(block["text"])));
    } else if (type == "toolRequest" || type == "frontendToolRequest") {
      transcript().add(identity, call_of(block));
    } else if (type == "toolResponse") {
      transcript().add(identity, result_of(block));
    } else if (!is_one_of(type, {"image", "redactedThinking", "toolConfirmationRequest",
                                 "actionRequired", "systemNotification"})) {
      transcript().count_unknown("block", type);
    }
  }

  // Returns whether the session has rows there.
  bool read_ledger(const std::string& id) {
    db::Rows rows = database().query(
        "SELECT id, created_timestamp * 1000, model, input_tokens, output_tokens, "
        "cache_read_tokens, cache_write_tokens, cost * 1e9, cost_source "
        "FROM usage_ledger WHERE session_id = ? ORDER BY id",
        id);
    const Hash session = hash_text(id, transcript().session().created);
    bool has_rows = false;
    while (rows.next()) {
      has_rows = true;
      // What was used before there was a ledger may have been read as the session's totals.
      const bool is_total = rows.bytes(8) == "carried_forward";
      transcript().set_summing(is_total);
      transcript().set_time(time_in(rows, 1));
      transcript().add_model_call(
          is_total ? session : hash_number(rows.hash(0), session), valid_utf8(rows.bytes(2)),
          without_cached_input(tokens_in(rows, 3)), static_cast<double>(rows.integer(7)) / 1e9);
    }
    return has_rows;
  }

  std::string session_query_;
  std::string message_query_;
  bool has_ledger_;
  json::Parser parser_;
};

}  // namespace

Host host() {
  return {
      .name = host_name,
      .title = "Goose",
      .version = 1,
      .tools = tools,
      .settings = &settings,
      .folders =
          [](const Environment& environment) {
            if (!environment.get("GOOSE_PATH_ROOT").empty())
              return folders_in(environment.folder("GOOSE_PATH_ROOT", ""), {"data/sessions"});
            return folders_in(environment.folder("XDG_DATA_HOME", ".local/share"),
                              {"goose/sessions"});
          },
      .is_log_name = [](std::string_view name) { return name == "sessions.db"; },
      .recognises =
          [](const std::string& path) {
            return has_tables(path, {"sessions", "messages"}) &&
                   db::ForeignDatabase(path).has_column("messages", "content_json");
          },
      .open =
          [](const std::string& path, const Cursor& cursor) {
            return read_sessions(host_name, path, cursor, queries, make_tables<Tables>);
          },
      .resume_command = "goose session --resume --session-id",
      .may_hold_logs = [](std::string_view /*name*/, int /*depth*/) { return false; },
      .stamp_of_all = stamp_with_wal,
      .finds_edits = true,
  };
}

}  // namespace annals::hosts::goose
