// Turns one log into events, a bounded batch at a time, from where the last reading ended.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "events/event.hpp"

namespace annals::hosts {

inline constexpr std::int64_t max_line_bytes = std::int64_t{64} << 20;
// A reader ends a batch once it has read this much.
inline constexpr std::size_t batch_bytes = std::size_t{1} << 20;

// Where a reading ended. Stored by the caller; a default one means the start.
struct Cursor {
  std::int64_t offset = 0;  // In the file; of a frame, if it is compressed.
  std::int64_t skip = 0;    // Decoded bytes already read after `offset`.
  std::int64_t line = 0;    // Lines read.
  Hash fingerprint = 0;     // Of both ends of what was read. If it differs, reading restarts.
  // What the reader must remember: small, and only ids, names and numbers, never a message's text.
  // The one path in it is under `cwd_key`; a reader must cope with its loss.
  std::map<std::string, std::string, std::less<>> state;

  bool operator==(const Cursor&) const = default;
};

inline constexpr const char* cwd_key = "cwd";

struct Problem {
  std::int64_t line = 0;  // From 1.
  std::string reason;     // Never quotes the log.
  bool skipped = true;    // Otherwise the line was repaired and kept.
};

// The session went on in another folder than its first.
struct Move {
  std::size_t first_event = 0;  // Its place in the batch.
  std::string folder;
};

// The ids under which sessions are stored, by SessionInfo::alias.
using IdsByAlias = std::map<Hash, std::string>;

struct SessionEvents {
  SessionInfo session;
  std::vector<Event> events;
  std::vector<Move> moves;
};

struct Batch {
  std::vector<SessionEvents> sessions;
  std::vector<Problem> problems;
  std::map<std::string, std::int64_t> unknown_records;  // Counts by type.
  Cursor cursor;                                        // After this batch.
  std::int64_t bytes_read = 0;  // Only where the cursor's offset does not tell it.
  bool restarted = false;       // This batch begins at the start of the log.
  bool is_last = false;         // Nothing more can be read now.
};

// However a log is cut into batches and readings, the events are the same once those with
// one key are merged.
class Reader {
 public:
  Reader() = default;
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  virtual ~Reader() = default;

  // Before the first batch. `ids` must outlive the reader.
  virtual void use_known_ids(const IdsByAlias& /*ids*/) {}

  // About a megabyte of log, or one longer line. An unfinished last line or frame is left for
  // a later reader. Throws only if the file cannot be read at all.
  [[nodiscard]] virtual Batch next() = 0;
};

}  // namespace annals::hosts
