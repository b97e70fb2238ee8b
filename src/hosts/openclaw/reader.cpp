// OpenClaw: a database for each agent or, in older releases, a file of JSON lines for each session.
// An entry has the same key in both.
#include <fmt/format.h>
#include <zstd.h>

#include "base/text.hpp"
#include "hosts/common/document.hpp"
#include "hosts/common/session_tables.hpp"
#include "hosts/openclaw/entries.hpp"
#include "hosts/openclaw/host.hpp"

namespace annals::hosts::openclaw {
namespace {

constexpr std::string_view host_name = "openclaw";
constexpr std::string_view database_name = "openclaw-agent.sqlite";

// Times are not committed in their order, so this looks back a minute.
constexpr SessionQueries queries{
    .all = "SELECT session_id FROM session_windows",
    .watermark =
        "SELECT max(max(updated_at, coalesce(transcript_updated_at, 0))) FROM session_windows",
    .since =
        "SELECT session_id FROM session_windows "
        "WHERE max(updated_at, coalesce(transcript_updated_at, 0)) > ?1 - 60000"};

// Empty if the frame is damaged.
std::string decompressed(std::string_view frame, std::int64_t bytes) {
  if (bytes <= 0 || bytes > max_line_bytes) return {};
  std::string text(static_cast<std::size_t>(bytes), '\0');
  const std::size_t size = ZSTD_decompress(text.data(), text.size(), frame.data(), frame.size());
  text.resize(ZSTD_isError(size) != 0 ? 0 : size);
  return text;
}

class Tables final : public SessionTables {
 public:
  Tables(db::ForeignDatabase& database, Transcript& transcript)
      : SessionTables(database, transcript),
        session_query_(
            fmt::format("SELECT {} FROM session_windows WHERE session_id = ?",
                        columns_or_null(database, "session_windows",
                                        {"display_name", "created_at", "spawned_by",
                                         "parent_session_key", "previous_session_id", "reason"}))),
        entry_query_(
            fmt::format("SELECT seq, {} FROM transcript_events WHERE session_id = ? ORDER BY seq",
                        columns_or_null(database, "transcript_events",
                                        {"event_json", "event_zstd", "event_utf8_bytes"}))) {}

  Hash mark(const std::string& id) override {
    Hash mark = hash_of(session_query_, id);
    mark =
        hash_of("SELECT transcript_updated_at FROM session_windows WHERE session_id = ?", id, mark);
    return hash_of("SELECT max(seq) FROM transcript_events WHERE session_id = ?", id, mark);
  }

  void read(const std::string& id) override {
    describe(id);
    RecentKeys places;
    Time latest = 0;
    const SessionFinder find_child = [&](std::string_view key) {
      return session_with(key, latest);
    };
    for (db::Rows rows = database().query(entry_query_, id); rows.next();) {
      const std::string unpacked =
          rows.bytes(1).empty() ? decompressed(rows.bytes(2), rows.integer(3)) : "";
      const json::Value entry = parser_.parse(unpacked.empty() ? rows.bytes(1) : unpacked).root;
      transcript().start_line(rows.integer(0) + 1);
      latest = time_of(entry["timestamp"]);
      if (entry.is_object()) {
        read_entry(entry, places, find_child, transcript());
      } else {
        report_damage(fmt::format("entry {} of transcript_events", rows.integer(0)));
      }
    }
  }

 private:
  void describe(const std::string& id) {
    db::Rows row = database().query(session_query_, id);
    if (!row.next()) return;
    SessionInfo& session = transcript().session();
    session.title = valid_utf8(row.bytes(0));
    session.created = time_in(row, 1);
    session.is_subagent = !row.bytes(2).empty();
    session.parent = session_with(row.bytes(session.is_subagent ? 2 : 3), session.created);
    if (session.parent.empty() &&
        is_one_of(row.bytes(5), {"fork", "rewind", "switch", "compaction"}))
      session.parent = valid_utf8(row.bytes(4));
    transcript().set_time(session.created);
  }

  // A key names a conversation, which gets a new session at each reset. This is the one of that
  // time, or else the first after it.
  std::string session_with(std::string_view key, Time time) {
    db::Rows row = database().query(
        "SELECT session_id FROM session_windows WHERE session_key = ?1 "
        "ORDER BY created_at > ?2, abs(created_at - ?2) LIMIT 1",
        key, time);
    return row.next() ? valid_utf8(row.bytes(0)) : "";
  }

  std::string session_query_;
  std::string entry_query_;
  json::Parser parser_;
};

class Records final : public RecordParser {
 public:
  explicit Records(const std::string& path)
      : RecordParser(host_name, log_stem(path)),
        index_(parse_side_file(fmt::format("{}/sessions.json", parent_folder(path)), parser_)) {}

  void read(json::Value record) override {
    const auto session_with = [this](std::string_view key) {
      return std::string(index_[key]["sessionId"].text());
    };
    read_entry(record, places_, session_with, transcript());
    if (record["type"].text() != "session") return;
    SessionInfo& session = transcript().session();
    for (const auto [key, listed] : index_.members()) {
      if (listed["sessionId"].text() != session.id || !listed["spawnedBy"].is_text()) continue;
      session.parent = session_with(listed["spawnedBy"].text());
      session.is_subagent = true;
    }
  }

  void remember(const CursorState& state) override { state.keep("places", places_); }

 private:
  json::Parser parser_;
  json::Value index_;  // Of the agent's sessions, by their keys.
  RecentKeys places_;
};

// An archive is ID.jsonl.reset.TIME or ID.jsonl.deleted.TIME. What is deleted is left alone.
bool is_transcript_name(std::string_view name) {
  return (name.ends_with(".jsonl") || contains(name, ".jsonl.reset.")) &&
         !contains(name, ".checkpoint.") && !contains(name, ".trajectory.");
}

// Only its place, agents/AGENT/sessions, tells a file from pi's.
bool recognises(const std::string& path) {
  const std::string_view folder = parent_folder(path);
  if (file_name(folder) == "sessions" &&
      file_name(parent_folder(parent_folder(folder))) == "agents")
    return has_typical_record(
        path, [](json::Value record) { return record["type"].text() == "session"; });
  return has_tables(path, {"transcript_events", "session_windows"});
}

std::unique_ptr<Reader> open_log(const std::string& path, const Cursor& cursor) {
  if (contains(file_name(path), ".jsonl"))
    return read_jsonl(File::open_to_read(path), cursor, std::make_unique<Records>(path));
  // A new agent's database, or one from before sessions were moved into it.
  const bool has_sessions = db::ForeignDatabase(path).has_table("session_windows");
  return has_sessions ? read_sessions(host_name, path, cursor, queries, make_tables<Tables>)
                      : read_nothing();
}

}  // namespace

Host host() {
  return {
      .name = host_name,
      .title = "OpenClaw",
      .version = 1,
      .tools = tools,
      .settings = &settings,
      .folders =
          [](const Environment& environment) {
            const std::string root = environment.folder("OPENCLAW_STATE_DIR", ".openclaw");
            const std::string old = environment.folder("OPENCLAW_STATE_DIR", ".clawdbot");
            return folders_in(is_folder(old) && !is_folder(root) ? old : root, {"agents"});
          },
      .is_log_name =
          [](std::string_view name) { return name == database_name || is_transcript_name(name); },
      .recognises = recognises,
      .open = open_log,
      .may_hold_logs =
          [](std::string_view name, int depth) {
            return depth == 1 || (depth == 2 && is_one_of(name, {"agent", "sessions"}));
          },
      .stamp_of_all =
          [](const std::string& path, FileStamp own) {
            return contains(file_name(path), ".jsonl") ? own : stamp_with_wal(path, own);
          },
      .finds_edits = true,
  };
}

}  // namespace annals::hosts::openclaw
