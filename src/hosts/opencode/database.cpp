#include "hosts/opencode/database.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "hosts/common/database.hpp"
#include "hosts/opencode/messages.hpp"

namespace annals::hosts::opencode {
namespace {

// A part can change while its session's row does not, and only reading every row shows it. In a
// large database that would take seconds, so it is done for the most recent sessions alone.
constexpr std::int64_t large_database_bytes = std::int64_t{512} << 20;
constexpr std::size_t recent_sessions = 100;

struct SessionRow {
  SessionInfo info;
  Time updated = 0;
  bool is_version_2 = false;
};

struct MessageRow {
  const SessionRow* session = nullptr;
  std::string id;
  Time created = 0;
};

// Both versions may list their sessions in one table. An old session can have a few rows among the
// new messages too, so the old ones decide.
const char* version_2_test(db::ForeignDatabase& database) {
  if (!database.has_table("session_message")) return "0";
  if (!database.has_table("message")) return "1";
  return "NOT EXISTS (SELECT 1 FROM message WHERE session_id = session.id)";
}

// The most recently changed first.
std::vector<SessionRow> list_sessions(std::string_view host, db::ForeignDatabase& database) {
  std::vector<SessionRow> sessions;
  std::set<std::string> listed;
  // Version 2 may leave stale copies in the old tables.
  for (const bool is_version_2 : {true, false}) {
    const char* const table = is_version_2 ? "session_v2" : "session";
    if (!database.has_table(table)) continue;
    db::Rows rows = database.query(fmt::format(
        "SELECT id, directory, title, parent_id, time_created, time_updated, {} FROM {}",
        is_version_2 ? "1" : version_2_test(database), table));
    while (rows.next()) {
      if (!listed.insert(rows.text(0)).second) continue;
      sessions.push_back({.info = {.host = std::string(host),
                                   .id = valid_utf8(rows.bytes(0)),
                                   .cwd = valid_utf8(rows.bytes(1)),
                                   .title = valid_utf8(rows.bytes(2)),
                                   .parent = valid_utf8(rows.bytes(3)),
                                   .is_subagent = !rows.bytes(3).empty(),
                                   .created = rows.integer(4)},
                          .updated = rows.integer(5),
                          .is_version_2 = rows.integer(6) != 0});
    }
  }
  std::ranges::stable_sort(sessions, std::greater(), &SessionRow::updated);
  return sessions;
}

// What a cursor holds of one session.
struct Seen {
  std::int64_t updated = 0;
  Hash rows = 0;
  std::int64_t newest_row = 0;
  bool has_inherited = false;

  [[nodiscard]] std::string text() const {
    return fmt::format("{} {} {} {:d}", updated, static_cast<std::int64_t>(rows), newest_row,
                       has_inherited);
  }

  [[nodiscard]] static Seen in(std::string_view text) {
    std::vector<std::string_view> words = split(text, ' ');
    words.resize(4);
    const auto number = [&](std::size_t at) { return parse_integer(words[at]).value_or(0); };
    return {.updated = number(0),
            .rows = static_cast<Hash>(number(1)),
            .newest_row = number(2),
            .has_inherited = number(3) != 0};
  }
};

class DatabaseReader final : public Reader {
 public:
  DatabaseReader(std::string_view host, db::ForeignDatabase& database, Cursor cursor)
      : database_(&database),
        is_large_(stamp_of_file(database.path()).value_or(FileStamp{}).size > large_database_bytes),
        cursor_(std::move(cursor)),
        at_top_(cursor_.state.empty()),
        transcript_(host, ""),
        sessions_(list_sessions(host, database)) {}

  Batch next() override {
    bytes_ = 0;
    while (bytes_ < batch_bytes && at_ < sessions_.size()) {
      if (!is_open_ && !open(sessions_[at_])) {
        ++at_;
      } else if (messages_.empty()) {
        cursor_.state[key_of(sessions_[at_++])] = seen_.text();
        is_open_ = false;
      } else {
        read_message(*messages_.back().session, messages_.back().id);
        messages_.pop_back();
      }
    }
    Batch batch = transcript_.take_batch();
    batch.is_last = at_ == sessions_.size();
    batch.restarted = std::exchange(at_top_, false);
    batch.bytes_read = static_cast<std::int64_t>(bytes_);
    batch.cursor = cursor_;
    return batch;
  }

 private:
  static std::string key_of(const SessionRow& session) {
    return fmt::format("{:x}", hash_text(session.info.id));
  }

  // Returns false if the session has not changed.
  bool open(const SessionRow& session) {
    const auto saved = cursor_.state.find(key_of(session));
    const bool is_known = saved != cursor_.state.end();
    const Seen before = is_known ? Seen::in(saved->second) : Seen{.newest_row = -1};
    if (is_known && before.updated == session.updated && is_large_ && at_ >= recent_sessions)
      return false;
    seen_ = look_at(session);
    if (is_known && before.updated == seen_.updated && before.rows == seen_.rows) return false;
    counted_through_ = before.newest_row;
    messages_ = list_messages(session);
    const std::vector<MessageRow> inherited = originals_of(session);
    seen_.has_inherited = is_known ? before.has_inherited : !inherited.empty();
    if (seen_.has_inherited) {
      std::erase_if(messages_,
                    [&](const MessageRow& row) { return row.created < session.info.created; });
      messages_.insert(messages_.begin(), inherited.begin(), inherited.end());
    }
    std::ranges::reverse(messages_);
    transcript_.switch_to(session.info);
    return is_open_ = true;
  }

  Seen look_at(const SessionRow& session) {
    Seen seen{.updated = session.updated, .rows = hash_text(session.info.title)};
    for (const char* table :
         session.is_version_2 ? std::vector{"session_message"} : std::vector{"message", "part"}) {
      const char* const updated = updated_column(session);
      db::Rows row = database_->query(
          fmt::format("SELECT count(*), total({0}), max({0}) FROM {1} WHERE session_id = ?",
                      updated, table),
          session.info.id);
      if (!row.next()) continue;
      seen.rows = hash_number(row.hash(0), hash_number(row.hash(1), seen.rows));
      seen.newest_row = std::max(seen.newest_row, row.integer(2));
    }
    return seen;
  }

  // Some builds of version 2 lack this column.
  const char* updated_column(const SessionRow& session) {
    return session.is_version_2 && !database_->has_column("session_message", "time_updated")
               ? "length(data)"
               : "time_updated";
  }

  // A fork copies messages under new ids, with their old times. It is read with the originals in
  // their place, as far as those remain.
  std::vector<MessageRow> originals_of(const SessionRow& fork) {
    std::vector<MessageRow> originals;
    if (messages_.empty() || messages_.front().created >= fork.info.created) return originals;
    const Time first = messages_.front().created;
    std::set<Time> copied;
    for (const MessageRow& row : messages_) copied.insert(row.created);
    for (const SessionRow& other : sessions_) {
      if (other.info.created >= fork.info.created || other.is_version_2 != fork.is_version_2)
        continue;
      const std::vector<MessageRow> opening = list_messages(other, 1);
      if (opening.empty() || opening.front().created != first) continue;
      for (MessageRow& row : list_messages(other)) {
        const bool is_its_own = row.created >= other.info.created;
        if (is_its_own && row.created < fork.info.created && copied.contains(row.created))
          originals.push_back(std::move(row));
      }
    }
    std::ranges::stable_sort(originals, {}, &MessageRow::created);
    return originals;
  }

  std::vector<MessageRow> list_messages(const SessionRow& session, std::int64_t limit = -1) {
    db::Rows rows = database_->query(
        session.is_version_2
            ? "SELECT id, data FROM session_message WHERE session_id = ? ORDER BY seq LIMIT ?"
            : "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id LIMIT ?",
        session.info.id, limit);
    std::vector<MessageRow> messages;
    while (rows.next()) {
      const Time created = time_of(part_parser_.parse(rows.bytes(1)).root["time"]["created"]);
      messages.push_back({.session = &session,
                          .id = rows.text(0),
                          .created = created != 0 ? created : session.info.created});
    }
    return messages;
  }

  void read_message(const SessionRow& session, const std::string& id) {
    db::Rows row = database_->query(
        session.is_version_2
            ? fmt::format("SELECT data, {}, 0, type FROM session_message WHERE id = ?",
                          updated_column(session))
            : "SELECT data, time_updated, time_created FROM message WHERE id = ?",
        id);
    if (!row.next()) return;
    const json::Value data = parse(row, message_parser_);
    Message message(transcript_, session.info.id, id, data, row.integer(2));
    if (session.is_version_2) {
      message.counts_unknown = is_new(row);
      if (data.exists()) message.read_whole(row.bytes(3));
      return;
    }
    db::Rows parts = database_->query(
        "SELECT data, time_updated, id FROM part WHERE message_id = ? ORDER BY id", id);
    while (parts.next()) {
      message.counts_unknown = is_new(parts);
      const json::Value part = parse(parts, part_parser_);
      if (part.exists()) message.read_part(parts.bytes(2), part);
    }
    message.finish();
  }

  // These take a row that begins with its data and the time of its last change.
  [[nodiscard]] bool is_new(const db::Rows& row) const { return row.integer(1) > counted_through_; }

  json::Value parse(const db::Rows& row, json::Parser& parser) {
    bytes_ += row.bytes(0).size() + 1;
    const json::Value data = parser.parse(row.bytes(0)).root;
    if (data.is_object()) return data;
    if (is_new(row)) {
      transcript_.report(fmt::format("a row of session {} is not valid JSON",
                                     one_line(transcript_.session_id(), 40)),
                         /*skipped=*/true);
    }
    return {};
  }

  db::ForeignDatabase* database_;
  bool is_large_;
  Cursor cursor_;
  bool at_top_;
  Transcript transcript_;
  std::vector<SessionRow> sessions_;
  json::Parser message_parser_;
  json::Parser part_parser_;
  std::size_t bytes_ = 0;  // In this batch.

  // The session being read.
  std::size_t at_ = 0;
  bool is_open_ = false;
  Seen seen_;
  std::int64_t counted_through_ = 0;
  std::vector<MessageRow> messages_;  // Those left, the last first.
};

}  // namespace

std::unique_ptr<Reader> open_database(std::string_view host, const std::string& path,
                                      const Cursor& cursor) {
  return read_database(path, cursor, [host](db::ForeignDatabase& database, const Cursor& from) {
    return std::make_unique<DatabaseReader>(host, database, from);
  });
}

bool is_database(const std::string& path) {
  return has_tables(path, {"session_message"}) || has_tables(path, {"session", "part"});
}

bool database_holds(const std::string& path, std::string_view session) {
  try {
    db::ForeignDatabase database(path);
    return std::ranges::any_of(std::array{"session_v2", "session"}, [&](const char* table) {
      return database.has_table(table) &&
             database.query(fmt::format("SELECT 1 FROM {} WHERE id = ?", table), session).next();
    });
  } catch (const Error&) {
    return false;  // Reading the database itself reports it.
  }
}

}  // namespace annals::hosts::opencode
