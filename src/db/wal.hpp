// Reads a write-ahead log past a frame whose checksum fails. SQLite takes such a frame for the end
// of the log, and silently drops every commit from there on.
//
// Database keeps its log free of stale frames, so a write that was cut off can only leave one that
// is cut short, or that has no commit at its end. A bad frame that a commit follows is damage.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace annals::db {

inline constexpr std::int64_t wal_header_bytes = 32;
inline constexpr std::int64_t frame_header_bytes = 24;
inline constexpr std::size_t usual_page_bytes = 4096;

[[nodiscard]] bool is_page_size(std::size_t size);

struct WalFrame {
  std::uint32_t page = 0;    // Zero if that cannot be told.
  std::int64_t offset = 0;   // Of the page's bytes in the log.
  bool is_doubtful = false;  // They fail the checksum.
};

struct Wal {
  std::size_t page_bytes = 0;        // Zero if the log has no sound header.
  std::uint32_t database_pages = 0;  // After the last commit. Zero if that is not known.
  std::vector<WalFrame> frames;      // The committed ones, oldest first.
  bool is_damaged = false;           // SQLite would drop some of them.
};

// A missing log has no frames.
[[nodiscard]] Wal read_wal(const std::string& database);

// Throws `damaged` if SQLite would drop a commit. Others may write meanwhile.
void require_sound_wal(const std::string& database);

}  // namespace annals::db
