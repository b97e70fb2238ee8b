// Hermes Agent: a database for each profile. Usage is kept only as running totals.
#include <fmt/format.h>

#include "base/text.hpp"
#include "hosts/common/session_tables.hpp"
#include "hosts/hermes/host.hpp"
#include "hosts/hermes/messages.hpp"

namespace annals::hosts::hermes {
namespace {

constexpr std::string_view host_name = "hermes";

// A message may be completed after later ones were written, so this looks back a little.
constexpr SessionQueries queries{.all = "SELECT id FROM sessions",
                                 .watermark = "SELECT max(id) FROM messages",
                                 .since = "SELECT session_id FROM messages WHERE id > ?1 - 100"};

class Tables final : public SessionTables {
 public:
  Tables(db::ForeignDatabase& database, Transcript& transcript)
      : SessionTables(database, transcript),
        session_columns_(columns_or_null(
            database, "sessions",
            {"title", "cwd", "git_branch", "parent_session_id", "source", "model_config"})),
        message_columns_(columns_or_null(database, "messages",
                                         {"role", "content", "reasoning", "reasoning_content",
                                          "tool_calls", "tool_call_id", "tool_name"})),
        has_usage_table_(database.has_table("session_model_usage")),
        totals_(usage_query("sessions", "id", "started_at")),
        by_model_(usage_query("session_model_usage", "session_id", "first_seen")) {}

  Hash mark(const std::string& id) override {
    Hash mark = hash_of("SELECT count(*) || ' ' || max(id) FROM messages WHERE session_id = ?", id);
    mark = hash_of("SELECT id FROM sessions WHERE parent_session_id = ?", id, mark);
    return hash_number(row_mark(id), mark);
  }

  Hash row_mark(const std::string& id) override {
    Hash mark = hash_of(fmt::format("SELECT {} FROM sessions WHERE id = ?", session_columns_), id);
    for (const Usage& usage : usage_of(id)) mark = hash_number(usage.tokens.total(), mark);
    return mark;
  }

  void read(const std::string& id) override {
    transcript().session() = describe(id);
    Time called = 0;
    for (const Message& message : messages_of(id, /*generation=*/0)) {
      if (!message.calls.empty()) called = message.time;
      const bool is_delegation = kind_of(tools, message.tool) == ToolKind::subagent;
      if (!add_message(message, is_delegation ? subagent_between(id, called, message.time) : "",
                       transcript()))
        report_damage(fmt::format("row {} of messages", message.row));
    }
    transcript().set_summing(true);
    for (const Usage& usage : usage_of(id)) {
      transcript().set_time(usage.time);
      transcript().add_model_call(usage.identity, usage.model, usage.tokens, usage.cost_usd);
    }
  }

 private:
  struct Usage {
    Hash identity = 0;
    std::string model;
    Time time = 0;
    Tokens tokens;
    double cost_usd = 0;
  };

  std::string usage_query(const char* table, const char* key, const char* time) {
    const auto column = [&](const char* name) {
      return columns_or_null(database(), table, {name});
    };
    return fmt::format(
        "SELECT model, {}, min({}) * 1000, total({}), total({}), total({}), total({}), "
        "total(coalesce(nullif({}, 0), {})) * 1e9 FROM {} WHERE {} = ? GROUP BY 1, 2 ORDER BY 2, 3",
        column("task"), column(time), column("input_tokens"), column("output_tokens"),
        column("cache_read_tokens"), column("cache_write_tokens"), column("actual_cost_usd"),
        column("estimated_cost_usd"), table, key);
  }

  std::vector<Usage> usage_of(const std::string& id) {
    std::vector<Usage> all;
    for (const std::string* sql : {&by_model_, &totals_}) {
      if (!all.empty() || (sql == &by_model_ && !has_usage_table_)) continue;
      for (db::Rows rows = database().query(*sql, id); rows.next();) {
        const Tokens tokens = tokens_in(rows, 3);
        if (tokens.total() == 0) continue;
        const Hash purpose = hash_text(rows.bytes(1), hash_text(id));
        // The first model's share goes on from the session's totals, which older stores have alone.
        const bool is_by_model = !rows.bytes(1).empty() || !all.empty();
        all.push_back({.identity = is_by_model ? hash_text(rows.bytes(0), purpose) : purpose,
                       .model = valid_utf8(rows.bytes(0)),
                       .time = time_in(rows, 2),
                       .tokens = tokens,
                       .cost_usd = static_cast<double>(rows.integer(7)) / 1e9});
      }
    }
    return all;
  }

  // A session also has a parent when it is a branch, or goes on after a compaction.
  SessionInfo describe(const std::string& id) {
    SessionInfo session{.host = std::string(host_name), .id = valid_utf8(id)};
    db::Rows row = database().query(
        fmt::format("SELECT {}, started_at * 1000 FROM sessions WHERE id = ?", session_columns_),
        id);
    if (!row.next()) return session;
    session.title = valid_utf8(row.bytes(0));
    session.cwd = valid_utf8(row.bytes(1));
    session.branch = valid_utf8(row.bytes(2));
    session.parent = valid_utf8(row.bytes(3));
    session.is_subagent =
        row.bytes(4) == "subagent" || contains(row.bytes(5), "\"_delegate_from\"");
    session.created = time_in(row, 6);
    if (session.cwd.empty() && !session.parent.empty()) {
      db::Rows parent = database().query(
          fmt::format("SELECT {} FROM sessions WHERE id = ?", session_columns_), session.parent);
      if (parent.next()) session.cwd = valid_utf8(parent.bytes(1));
    }
    return session;
  }

  std::vector<Message> messages_of(const std::string& id, int generation) {
    std::vector<Message> inherited;
    const SessionInfo session = describe(id);
    if (!session.parent.empty() && !session.is_subagent && generation < max_generations)
      inherited = messages_of(session.parent, generation + 1);
    std::vector<Message> own;
    // A time may be a date in text, milliseconds or seconds. 2440587.5 is the Julian day of 1970.
    db::Rows rows = database().query(
        fmt::format(
            "SELECT {}, id, CASE "
            "WHEN timestamp GLOB '*-*' THEN round((julianday(timestamp) - 2440587.5) * 864e5) "
            "WHEN timestamp + 0 > 1e11 THEN timestamp ELSE timestamp * 1000 END "
            "FROM messages WHERE session_id = ? ORDER BY id",
            message_columns_),
        id);
    while (rows.next()) {
      own.push_back({.row = rows.integer(7),
                     .identity = hash_number(rows.hash(7), hash_text(id)),
                     .time = time_in(rows, 8),
                     .role = valid_utf8(rows.bytes(0)),
                     .content = valid_utf8(rows.bytes(1)),
                     .reasoning = valid_utf8(rows.bytes(rows.bytes(2).empty() ? 3 : 2)),
                     .calls = rows.text(4),
                     .call_id = valid_utf8(rows.bytes(5)),
                     .tool = rows.text(6)});
    }
    return without_copies(std::move(own), inherited, session.created);
  }

  // No result names its subagent. One that runs in the background starts just after the result.
  std::string subagent_between(const std::string& id, Time call, Time result) {
    db::Rows children = database().query(
        "SELECT id FROM sessions WHERE parent_session_id = ? AND started_at * 1000 BETWEEN ? AND ? "
        "ORDER BY started_at",
        id, call, result + 10 * second_ms);
    while (children.next()) {
      if (const SessionInfo child = describe(children.text(0)); child.is_subagent) return child.id;
    }
    return {};
  }

  std::string session_columns_;
  std::string message_columns_;
  bool has_usage_table_;
  std::string totals_;
  std::string by_model_;
};

}  // namespace

Host host() {
  return {
      .name = host_name,
      .title = "Hermes Agent",
      .version = 1,
      .tools = tools,
      .hooks = &hooks,
      .settings = &settings,
      .folders =
          [](const Environment& environment) {
            const std::string home = environment.folder("HERMES_HOME", ".hermes");
            return home.empty() ? std::vector<std::string>() : std::vector{home};
          },
      .is_log_name = [](std::string_view name) { return name == "state.db"; },
      .recognises =
          [](const std::string& path) {
            return has_tables(path, {"sessions", "messages"}) &&
                   db::ForeignDatabase(path).has_column("messages", "tool_call_id");
          },
      .open =
          [](const std::string& path, const Cursor& cursor) {
            return read_sessions(host_name, path, cursor, queries, make_tables<Tables>);
          },
      .resume_command = "hermes --resume",
      .may_hold_logs = [](std::string_view name,
                          int depth) { return depth == 2 || (depth == 1 && name == "profiles"); },
      .stamp_of_all = stamp_with_wal,
      .finds_edits = true,
  };
}

}  // namespace annals::hosts::hermes
