// The layout is that of sqlite.org/fileformat2.html, in big-endian words:
//
//   header:  magic | version | page size | checkpoints | salt | salt | checksum | checksum
//   frame:   page | pages in the database, for a commit | salt | salt | checksum | checksum | bytes
#include "db/wal.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "db/database.hpp"

namespace annals::db {
namespace {

constexpr bool is_big_endian_machine = std::endian::native == std::endian::big;
// 64 GiB of pages. A number above it is taken for noise, if the checksum does not vouch for it.
constexpr std::uint32_t max_likely_page = 1U << 24;

struct WordPair {
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  bool operator==(const WordPair&) const = default;
};

WordPair in_order(WordPair words, bool is_big_endian) {
  if (is_big_endian == is_big_endian_machine) return words;
  return {__builtin_bswap32(words.first), __builtin_bswap32(words.second)};
}

WordPair words_at(std::string_view bytes, std::size_t at, bool is_big_endian = true) {
  WordPair words;
  std::memcpy(&words.first, bytes.data() + at, 4);
  std::memcpy(&words.second, bytes.data() + at + 4, 4);
  return in_order(words, is_big_endian);
}

WordPair add_to_checksum(WordPair sum, std::string_view bytes, bool is_big_endian) {
  for (std::size_t at = 0; at < bytes.size(); at += 8) {
    const WordPair words = words_at(bytes, at, is_big_endian);
    sum.first += words.first + sum.second;
    sum.second += words.second + sum.first;
  }
  return sum;
}

// The first two words that a frame must have had, if the fault is in them and not in its page.
// The checksum is run backwards through the page.
WordPair implied_start(WordPair before, WordPair after, std::string_view page, bool is_big_endian) {
  for (std::size_t end = page.size(); end > 0; end -= 8) {
    const WordPair words = words_at(page, end - 8, is_big_endian);
    after.second -= words.second + after.first;
    after.first -= words.first + after.second;
  }
  const WordPair as_summed{after.first - before.first - before.second,
                           after.second - before.second - after.first};
  return in_order(in_order(as_summed, is_big_endian), true);
}

bool is_likely_start(WordPair start) {
  return start.first != 0 && start.first < max_likely_page && start.second < max_likely_page;
}

class WalReader {
 public:
  explicit WalReader(const std::string& database)
      : file_(File::open_to_read(database + "-wal")), database_bytes_(size_of_file(database)) {}

  Wal read() {
    if (!read_header()) return {};
    const std::size_t page_bytes = wal_.page_bytes != 0 ? wal_.page_bytes : usual_page_bytes;
    last_page_ = static_cast<std::uint32_t>(static_cast<std::size_t>(database_bytes_) / page_bytes);
    std::string frame(frame_header_bytes + page_bytes, '\0');
    for (std::int64_t at = wal_header_bytes; file_.read_at(at, frame) == frame.size();
         at += std::ssize(frame))
      read_frame(frame, at);
    wal_.frames.resize(committed_);
    return std::move(wal_);
  }

 private:
  bool read_header() {
    const std::string start = file_.read_at(0, wal_header_bytes + frame_header_bytes);
    if (std::ssize(start) < wal_header_bytes + frame_header_bytes) return false;
    const std::string_view summed = std::string_view(start).substr(0, 24);
    const bool says_big_endian = words_at(start, 0).first % 2 == 1;
    const std::size_t page_bytes = words_at(start, 8).first;
    stored_ = words_at(start, 24);
    computed_ = add_to_checksum({}, summed, says_big_endian);
    has_fault_ = stored_ != computed_ || !is_page_size(page_bytes);
    // If the header is damaged, the first frame's salts stand in for its own.
    salts_ = words_at(start, has_fault_ ? wal_header_bytes + 8 : 16);
    if (has_fault_) return true;
    is_big_endian_ = says_big_endian;
    wal_.page_bytes = page_bytes;
    return true;
  }

  void read_frame(std::string_view frame, std::int64_t offset) {
    const std::string_view page = frame.substr(frame_header_bytes);
    const auto checksum_from = [&](WordPair before) {
      return add_to_checksum(add_to_checksum(before, frame.substr(0, 8), is_big_endian_), page,
                             is_big_endian_);
    };
    const WordPair salts = words_at(frame, 8);
    const WordPair stored = words_at(frame, 16);
    const WordPair computed = checksum_from(stored_);
    // The fault of the frame before may have been in its checksum alone.
    bool is_sound = computed == stored || checksum_from(computed_) == stored;
    has_fault_ = has_fault_ || computed != stored || salts != salts_;

    WordPair start = words_at(frame, 0);
    if (!is_sound)
      is_sound = mend_start(start, implied_start(stored_, stored, page, is_big_endian_));
    stored_ = stored;
    computed_ = computed;

    // Both salts change when the log starts over, and what it held before is left behind.
    const bool is_current = salts.first == salts_.first || salts.second == salts_.second;
    if (!is_current || !(is_sound || is_likely_start(start))) {
      wal_.frames.push_back({.is_doubtful = true});
      return;
    }
    const auto [number, database_pages] = start;
    wal_.frames.push_back(
        {.page = number, .offset = offset + frame_header_bytes, .is_doubtful = !is_sound});
    if (is_sound) last_page_ = std::max({last_page_, number, database_pages});
    if (database_pages == 0) return;  // Not a commit.
    committed_ = wal_.frames.size();
    wal_.database_pages = is_sound ? database_pages : 0;
    wal_.is_damaged = has_fault_;
  }

  // True if the fault is in the frame's first words alone, which are then put right. A fault in the
  // page can imply a likely start too, so the size of the database has to decide between them.
  bool mend_start(WordPair& start, WordPair implied) {
    if (!is_likely_start(implied)) return false;
    const auto can_be = [&](std::uint32_t page) { return page > 0 && page <= last_page_ + 8; };
    if (!is_likely_start(start) || (!can_be(start.first) && can_be(implied.first))) {
      start = implied;
      return true;
    }
    if (implied.first == start.first) {
      start.second = std::max(start.second, implied.second);
    } else if (can_be(implied.first)) {
      wal_.frames.push_back({.is_doubtful = true});  // It may have been for the other page.
    }
    return false;
  }

  File file_;
  std::int64_t database_bytes_;
  std::uint32_t last_page_ = 0;
  Wal wal_;
  bool is_big_endian_ = is_big_endian_machine;  // Of the words that are summed.
  WordPair salts_;
  WordPair stored_;    // The checksum of the frame before, as it is written there,
  WordPair computed_;  // and as its bytes give it.
  bool has_fault_ = false;
  std::size_t committed_ = 0;
};

}  // namespace

bool is_page_size(std::size_t size) {
  return std::has_single_bit(size) && size >= 512 && size <= 65536;
}

Wal read_wal(const std::string& database) {
  return exists(database + "-wal") ? WalReader(database).read() : Wal();
}

void require_sound_wal(const std::string& database) {
  const std::string path = database + "-wal";
  const std::optional<FileStamp> before = stamp_of_file(path);
  // What was read of a changing log proves nothing, and its writer has made this check itself.
  if (read_wal(database).is_damaged && stamp_of_file(path) == before)
    throw Error(ErrorCode::damaged, path + ", which holds the latest changes, is damaged",
                salvage_hint);
}

}  // namespace annals::db
