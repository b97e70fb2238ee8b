#include "history/import/sources.hpp"

#include <algorithm>

namespace annals::history {
namespace {

constexpr std::size_t max_problems_a_log = 20;
constexpr std::size_t max_unknown_types_a_log = 50;

Hash hash_of_file(const hosts::Source& source) {
  Hash hash = hash_number(source.stamp.inode, hash_text(source.path));
  hash = hash_number(static_cast<std::uint64_t>(source.stamp.size), hash);
  return hash_number(static_cast<std::uint64_t>(source.stamp.modified_ns), hash);
}

// Of the file and its reader's version. Signed, as SQLite orders it.
std::int64_t stamp_hash(const hosts::Source& source) {
  return static_cast<std::int64_t>(hash_of_file(source) +
                                   static_cast<Hash>(reader_version_for(source)));
}

std::string encode_position(const ReadPosition& position) {
  ByteWriter out;
  const hosts::Cursor& cursor = position.cursor;
  for (const std::int64_t number : {cursor.offset, cursor.skip, cursor.line}) out.number(number);
  out.hash(cursor.fingerprint);
  out.count(cursor.state.size());
  for (const auto& [name, value] : cursor.state) {
    out.text(name);
    out.text(value);
  }
  position.calls.write(out);
  out.number(position.finished_size);
  return out.bytes();
}

ReadPosition decode_position(std::string_view bytes) {
  if (bytes.empty()) return {};
  ByteReader in(bytes);
  ReadPosition position{.cursor = {.offset = in.number(),
                                   .skip = in.number(),
                                   .line = in.number(),
                                   .fingerprint = in.hash()}};
  for (std::uint64_t left = in.count(); left > 0; --left) {
    const std::string name(in.text());
    position.cursor.state[name] = in.text();
  }
  position.calls.read(in);
  position.finished_size = in.number();
  return position;
}

std::string encode_notes(const LogNotes& notes) {
  if (notes.problems.empty() && notes.unknown_records.empty()) return {};
  ByteWriter out;
  out.text(notes.path);
  out.text(notes.host);
  out.number(notes.skipped_lines);
  out.count(notes.problems.size());
  for (const hosts::Problem& problem : notes.problems) {
    out.number(problem.line);
    out.text(problem.reason);
    out.count(problem.skipped ? 1 : 0);
  }
  for (const auto& [type, count] : notes.unknown_records) {
    out.text(type);
    out.number(count);
  }
  return out.bytes();
}

LogNotes decode_notes(std::string_view bytes) {
  if (bytes.empty()) return {};
  ByteReader in(bytes);
  LogNotes notes{
      .path = std::string(in.text()), .host = std::string(in.text()), .skipped_lines = in.number()};
  for (std::uint64_t left = in.count(); left > 0; --left) {
    notes.problems.push_back(
        {.line = in.number(), .reason = std::string(in.text()), .skipped = in.count() != 0});
  }
  while (!in.rest().empty()) {
    const std::string type(in.text());
    notes.unknown_records[type] = in.number();
  }
  return notes;
}

}  // namespace

std::int64_t reader_version_for(const hosts::Source& source) {
  if (source.host != nullptr) return source.host->version;
  std::int64_t sum = 0;
  for (const hosts::Host& host : hosts::all()) sum += host.version;
  return sum;
}

void LogNotes::add(const LogNotes& later) {
  path = later.path;
  host = later.host;
  skipped_lines += later.skipped_lines;
  for (const hosts::Problem& problem : later.problems) {
    if (problems.size() < max_problems_a_log) problems.push_back(problem);
  }
  for (const auto& [type, count] : later.unknown_records) {
    const bool fits =
        unknown_records.size() < max_unknown_types_a_log || unknown_records.contains(type);
    unknown_records[fits ? type : "(others)"] += count;
  }
}

std::vector<hosts::Source> changed_sources(Store& store, std::vector<hosts::Source> sources) {
  std::vector<std::int64_t> finished;
  for (db::Rows rows = store.db().query("SELECT stamp FROM sources ORDER BY stamp"); rows.next();) {
    finished.push_back(rows.integer(0));
  }
  std::erase_if(sources, [&finished](const hosts::Source& source) {
    return std::ranges::binary_search(finished, stamp_hash(source));
  });
  return sources;
}

std::vector<hosts::Source> take_repairs(Store& store, std::vector<hosts::Source>& sources) {
  const auto has_news = [&store](const hosts::Source& source) {
    db::Rows row = store.db().query("SELECT stamp, reader_version FROM sources WHERE key = ?",
                                    hash_text(source.path));
    if (!row.next()) return true;
    const Hash stored_stamp = row.hash(0);
    const Hash version_then = row.hash(1);
    return stored_stamp != hash_of_file(source) + version_then;
  };
  const auto taken = std::ranges::stable_partition(sources, has_news);
  std::vector<hosts::Source> repairs(taken.begin(), taken.end());
  sources.erase(taken.begin(), taken.end());
  return repairs;
}

SourceRecord load_source(Store& store, const hosts::Source& source) {
  db::Rows row = store.db().query(
      "SELECT position, notes, session_key, has_excluded, reader_version "
      "FROM sources WHERE key = ?",
      hash_text(source.path));
  if (!row.next()) return {};
  return {.position = decode_position(row.bytes(0)),
          .notes = decode_notes(row.bytes(1)),
          .session_key = row.hash(2),
          .has_excluded = row.integer(3) != 0,
          .reader_version = row.integer(4)};
}

std::vector<LogNotes> all_log_notes(Store& store) {
  std::vector<LogNotes> notes;
  db::Rows rows = store.db().query("SELECT notes FROM sources WHERE length(notes) > 0");
  while (rows.next()) notes.push_back(decode_notes(rows.bytes(0)));
  std::ranges::sort(notes, {}, &LogNotes::path);
  return notes;
}

std::vector<std::string> named_paths(Store& store) {
  std::vector<std::string> paths;
  db::Rows rows = store.db().query("SELECT path FROM named_paths");
  while (rows.next()) paths.push_back(rows.text(0));
  return paths;
}

void save_source(Store& store, const hosts::Source& source, const SourceRecord& record,
                 bool is_finished) {
  store.db().execute("INSERT OR REPLACE INTO sources VALUES (?, ?, ?, ?, ?, ?, ?)",
                     hash_text(source.path), is_finished ? stamp_hash(source) : 0,
                     record.session_key, record.has_excluded,
                     db::Blob{encode_position(record.position)},
                     db::Blob{encode_notes(record.notes)}, record.reader_version.value_or(0));
}

void add_named_path(Store& store, const std::string& path) {
  store.db().execute("INSERT INTO named_paths VALUES (?) ON CONFLICT DO NOTHING", path);
}

void clear_sources_of(Store& store, Hash session_key) {
  store.db().execute("UPDATE sources SET position = x'', notes = x'' WHERE session_key IN (?, 0)",
                     session_key);
}

}  // namespace annals::history
