#include "hosts/common/lines.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <string>
#include <tuple>
#include <utility>

#include "base/json.hpp"
#include "base/text.hpp"
#include "hosts/common/cursor_state.hpp"

namespace annals::hosts {
namespace {

// Small enough to be parsed while it is still in the processor's cache.
constexpr std::size_t chunk_bytes = std::size_t{128} << 10;
constexpr std::size_t sample_bytes = 4096;
constexpr std::string_view frame_end_key = "frame_end";
constexpr std::string_view long_line_key = "in_long_line";

// `head` is the start of the file.
Hash fingerprint(const File& file, std::string_view head, const Place& place) {
  const std::int64_t end = std::max(place.offset, place.frame_end);
  if (end <= 0) return 0;
  const std::size_t size = std::min(sample_bytes, static_cast<std::size_t>(end));
  const std::string tail = file.read_at(end - static_cast<std::int64_t>(size), size);
  return hash_text(tail, hash_text(head.substr(0, size)));
}

// The name decides when the first frame is damaged or has hardly begun.
bool is_compressed(std::string_view path, std::string_view head) {
  if (head.starts_with(zstd_magic)) return true;
  return (path.ends_with(".zst") || path.ends_with(".zstd")) && !without_bom(head).starts_with('{');
}

// Empty if the file may be UTF-8 text. A crash can leave a run of NULs, which counts as one.
std::string_view why_not_text(std::string_view head) {
  if (contains(head, R"(":")")) return {};
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) {
    return "the file is UTF-16; convert it to UTF-8";
  }
  std::size_t controls = 0;
  std::size_t others = 0;
  char previous = '\0';
  for (const char byte : head) {
    if (byte == '\0' && previous == '\0') continue;
    ++(is_ascii(byte) && byte < ' ' && !is_space(byte) ? controls : others);
    previous = byte;
  }
  return controls > 2 && controls * 16 > others ? "the file is not UTF-8 text" : "";
}

}  // namespace

Lines::Lines(const File& file, const Cursor& cursor) : file_(file) {
  const std::string head = file.read_at(0, sample_bytes);
  const CursorState state = CursorState::loading(cursor);
  Place start{cursor.offset, cursor.skip};
  state.keep(frame_end_key, start.frame_end);

  began_at_top_ = (start.offset <= 0 && start.frame_end <= 0) ||
                  fingerprint(file, head, start) != cursor.fingerprint;
  if (began_at_top_) {
    start = {};
  } else {
    newlines_ = cursor.line;
    state.keep(long_line_key, in_long_line_);
  }

  const bool compressed = is_compressed(file.path(), head);
  stream_ = compressed ? zstd_stream(file, start) : plain_stream(file, start);
  if (!compressed && began_at_top_) refusal_ = why_not_text(head);
  resize_buffer(2 * chunk_bytes);
}

std::optional<Line> Lines::next(std::vector<Problem>& problems) {
  if (!refusal_.empty()) {
    problems.push_back({1, std::string(std::exchange(refusal_, {}))});
    ended_ = true;
  }
  while (!ended_) {
    if (auto line = take_finished_line(problems)) return line;
    if (read_more()) continue;

    ended_ = !stream_->skip_damage();
    const Line rest{.text = held(), .number = newlines_ + 1, .is_finished = !ended_};
    if (!ended_) {
      problems.push_back({rest.number, "a damaged zstd frame"});
      accept_unfinished();
      in_long_line_ = false;
    }
    if (!rest.text.empty()) return rest;
  }
  return std::nullopt;
}

std::optional<Line> Lines::take_finished_line(std::vector<Problem>& problems) {
  while (searched_ < end_) {
    const std::size_t newline = held().find('\n', searched_ - begin_);
    const Line line{held().substr(0, newline), newlines_ + 1};
    if (!in_long_line_ && std::cmp_greater(line.text.size(), max_line_bytes)) {
      problems.push_back({line.number, "the line is longer than 64 MiB"});
      in_long_line_ = true;
    }
    if (newline == std::string_view::npos) break;
    begin_ = searched_ = begin_ + newline + 1;
    ++newlines_;
    if (!std::exchange(in_long_line_, false)) return line;
  }
  searched_ = end_;
  if (in_long_line_) begin_ = end_;
  return std::nullopt;
}

bool Lines::read_more() {
  if (begin_ > 0) {
    std::memmove(buffer_.get(), buffer_.get() + begin_, end_ - begin_);
    end_ -= begin_;
    searched_ = end_;
    begin_ = 0;
  }
  if (end_ + chunk_bytes > capacity_) {
    resize_buffer(2 * capacity_);
  } else if (capacity_ > 32 * chunk_bytes && end_ <= chunk_bytes) {
    resize_buffer(2 * chunk_bytes);
  }
  const std::size_t size = stream_->read({buffer_.get() + end_, chunk_bytes});
  end_ += size;
  return size > 0;
}

// realloc() neither clears new memory nor copies a large block.
void Lines::resize_buffer(std::size_t capacity) {
  void* resized = std::realloc(buffer_.get(), capacity + json::padding);
  if (!resized) throw std::bad_alloc();
  std::ignore = buffer_.release();
  buffer_.reset(static_cast<char*>(resized));
  capacity_ = capacity;
}

Cursor Lines::cursor() {
  Place place = stream_->place(end_ - begin_);
  Cursor cursor{.offset = place.offset,
                .skip = place.skip,
                .line = newlines_,
                .fingerprint = fingerprint(file_, file_.read_at(0, sample_bytes), place)};
  const CursorState state = CursorState::saving(cursor);
  state.keep(frame_end_key, place.frame_end);
  state.keep(long_line_key, in_long_line_);
  return cursor;
}

}  // namespace annals::hosts
