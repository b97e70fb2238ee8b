#include "hosts/common/session_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"

namespace annals::hosts {
namespace {

// The cursor holds the watermark, and "MARK PROBLEMS UNKNOWN ROW_MARK" for each session. A session
// is read whole, so the two counts keep its problems and unknown records from being reported again.
class SessionsReader final : public Reader {
 public:
  SessionsReader(std::string_view host, db::ForeignDatabase& database, Cursor cursor,
                 const SessionQueries& queries, TablesMaker make)
      : host_(host),
        cursor_(std::move(cursor)),
        at_top_(cursor_.state.empty()),
        transcript_(host, ""),
        tables_(make(database, transcript_)) {
    list_candidates(database, queries);
  }

  Batch next() override {
    Batch batch;
    while (std::cmp_less(batch.bytes_read, batch_bytes) && at_ < candidates_.size())
      read_if_changed(candidates_[at_++], batch);
    batch.is_last = at_ == candidates_.size();
    batch.restarted = std::exchange(at_top_, false);
    // A first reading needs no watermark to go on: the sessions that it has left are still new.
    if (batch.is_last || batch.restarted) cursor_.state[watermark_key] = std::to_string(watermark_);
    batch.cursor = cursor_;
    return batch;
  }

 private:
  static constexpr const char* watermark_key = "watermark";

  static std::string key_of(std::string_view id) { return fmt::format("{:x}", hash_text(id)); }

  void list_candidates(db::ForeignDatabase& database, const SessionQueries& queries) {
    if (db::Rows row = database.query(queries.watermark); row.next()) watermark_ = row.integer(0);
    std::int64_t before = 0;
    CursorState::loading(cursor_).keep(watermark_key, before);
    std::set<std::string, std::less<>> touched;
    if (!at_top_) {
      for (db::Rows rows = database.query(queries.since, before); rows.next();)
        touched.insert(rows.text(0));
    }
    const bool was_cut_back = watermark_ < before;
    for (db::Rows rows = database.query(queries.all); rows.next();) {
      const std::string_view id = rows.bytes(0);
      if (id.empty()) continue;
      const auto saved = cursor_.state.find(key_of(id));
      if (was_cut_back || touched.contains(id) || saved == cursor_.state.end() ||
          !saved->second.ends_with(row_mark_of(std::string(id))))
        candidates_.emplace_back(id);
    }
  }

  std::string row_mark_of(const std::string& id) try {
    return fmt::format(" {:x}", tables_->row_mark(id));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::damaged) throw;
    return " damaged";
  }

  void read_if_changed(const std::string& id, Batch& batch) {
    std::string& saved = cursor_.state[key_of(id)];
    std::vector<std::string_view> words = split(saved, ' ');
    words.resize(3);
    const std::string_view old_mark = words[0];
    const std::string_view old_problems = words[1];
    const std::string_view old_unknown = words[2];
    const std::string row_mark = row_mark_of(id);
    const std::string mark = read_unless_marked(id, old_mark);
    if (mark == old_mark) {
      saved = fmt::format("{} {} {}{}", mark, old_problems, old_unknown, row_mark);
      return;
    }

    Batch read = transcript_.take_batch();
    const std::int64_t problems = std::ssize(read.problems);
    const std::int64_t reported =
        std::clamp<std::int64_t>(parse_integer(old_problems).value_or(0), 0, problems);
    std::move(read.problems.begin() + reported, read.problems.end(),
              std::back_inserter(batch.problems));
    std::int64_t unknown = 0;
    std::int64_t counted = parse_integer(old_unknown).value_or(0);
    for (const auto& [type, count] : read.unknown_records) {
      unknown += count;
      if (count > counted) batch.unknown_records[type] += count - counted;
      counted = std::max<std::int64_t>(0, counted - count);
    }
    for (SessionEvents& session : read.sessions) {
      for (const Event& event : session.events) batch.bytes_read += std::ssize(event.text) + 1;
      // One without events is kept only where its parent claims it as a subagent.
      if (!session.events.empty() || (session.session.is_subagent && session.session.id != id))
        batch.sessions.push_back(std::move(session));
    }
    saved = fmt::format("{} {} {}{}", mark, problems, unknown, row_mark);
  }

  // Returns the session's mark. A damaged page costs only the sessions that are on it.
  std::string read_unless_marked(const std::string& id, std::string_view known) {
    std::string mark = "damaged";
    try {
      mark = fmt::format("{:x}", tables_->mark(id));
      if (mark == known) return mark;
      transcript_.switch_to({.host = std::string(host_), .id = valid_utf8(id)});
      transcript_.set_summing(false);
      tables_->read(id);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::damaged) throw;
      if (mark == known) return mark;
      transcript_.report(
          fmt::format("session {} is on a damaged page", one_line(valid_utf8(id), 40)),
          /*skipped=*/true);
    }
    return mark;
  }

  std::string_view host_;
  Cursor cursor_;
  bool at_top_;
  Transcript transcript_;
  std::unique_ptr<SessionTables> tables_;
  std::int64_t watermark_ = 0;  // From before anything was read.
  std::vector<std::string> candidates_;
  std::size_t at_ = 0;
};

}  // namespace

// Only sixteen bits of each row, as the mark is stored and a row may hold a secret.
Hash SessionTables::hash_of(std::string_view sql, const std::string& id, Hash seed) {
  for (db::Rows rows = database_->query(sql, id); rows.next();)
    seed = hash_number(short_digest(rows.bytes(0)), hash_number(rows.bytes(0).size(), seed));
  return seed;
}

void SessionTables::report_damage(std::string_view place) {
  transcript_->report(
      fmt::format("{} in session {} is not valid JSON", one_line(valid_utf8(place), 80),
                  one_line(transcript_->session_id(), 40)),
      /*skipped=*/true);
}

std::unique_ptr<Reader> read_sessions(std::string_view host, const std::string& path,
                                      const Cursor& cursor, const SessionQueries& queries,
                                      TablesMaker make) {
  return read_database(path, cursor, [=](db::ForeignDatabase& database, const Cursor& from) {
    return std::make_unique<SessionsReader>(host, database, from, queries, make);
  });
}

}  // namespace annals::hosts
