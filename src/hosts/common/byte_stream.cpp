#include "hosts/common/byte_stream.hpp"

#include <zstd.h>

#include <algorithm>
#include <array>
#include <deque>
#include <new>
#include <string>

namespace annals::hosts {
namespace {

class PlainStream final : public ByteStream {
 public:
  PlainStream(const File& file, std::int64_t offset) : file_(file), offset_(offset) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t size = file_.read_at(offset_, buffer);
    offset_ += static_cast<std::int64_t>(size);
    return size;
  }

  Place place(std::size_t unread) override { return {offset_ - static_cast<std::int64_t>(unread)}; }

 private:
  const File& file_;
  std::int64_t offset_;
};

enum class FrameState : std::uint8_t { open, whole, torn, damaged };

// Decodes one frame at a time, a piece at a time.
class FrameDecoder {
 public:
  explicit FrameDecoder(const File& file) : file_(file) {
    if (!context_) throw std::bad_alloc();
  }

  void start(std::int64_t frame) {
    ZSTD_DCtx_reset(context_.get(), ZSTD_reset_session_only);
    state_ = FrameState::open;
    if (frame != offset()) {
      input_offset_ = frame;
      input_ = {};
    }
  }

  // Valid until the next call.
  std::string_view next_piece() {
    ZSTD_outBuffer output{buffers_->decoded.data(), buffers_->decoded.size(), 0};
    while (state_ == FrameState::open && output.pos < output.size) {
      const bool has_input = input_.pos < input_.size || refill();
      const std::size_t filled = output.pos;
      const std::size_t result = ZSTD_decompressStream(context_.get(), &output, &input_);
      if (ZSTD_isError(result) != 0) {
        state_ = FrameState::damaged;
      } else if (result == 0) {
        state_ = FrameState::whole;
      } else if (!has_input && output.pos == filled) {
        state_ = FrameState::torn;
      }
    }
    return {buffers_->decoded.data(), output.pos};
  }

  void discard_rest() {
    while (state_ == FrameState::open) next_piece();
  }

  [[nodiscard]] FrameState state() const { return state_; }
  [[nodiscard]] std::int64_t offset() const {
    return input_offset_ + static_cast<std::int64_t>(input_.pos);
  }

 private:
  struct Buffers {
    std::array<char, std::size_t{128} << 10> encoded;
    std::array<char, std::size_t{1} << 20> decoded;
  };

  bool refill() {
    input_offset_ = offset();
    input_ = {buffers_->encoded.data(), file_.read_at(input_offset_, buffers_->encoded), 0};
    return input_.size > 0;
  }

  const File& file_;
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::unique_ptr<Buffers> buffers_ = std::make_unique_for_overwrite<Buffers>();
  ZSTD_inBuffer input_{};
  std::int64_t input_offset_ = 0;
  FrameState state_ = FrameState::whole;
};

// Where the next frame may start: at its magic number, or as much of one as the file ends with.
std::int64_t find_frame(const File& file, std::int64_t from) {
  constexpr std::size_t window = std::size_t{16} << 10;
  for (;; from += static_cast<std::int64_t>(window - zstd_magic.size())) {
    const std::string bytes = file.read_at(from, window);
    const std::size_t found = bytes.find(zstd_magic);
    if (found != std::string::npos) return from + static_cast<std::int64_t>(found);
    if (bytes.size() == window) continue;
    std::string_view begun = zstd_magic;
    while (!bytes.ends_with(begun)) begun.remove_suffix(1);
    return from + static_cast<std::int64_t>(bytes.size() - begun.size());
  }
}

class ZstdStream final : public ByteStream {
 public:
  ZstdStream(const File& file, Place start)
      : file_(file),
        decoder_(file),
        frames_{{.offset = start.offset, .end = start.frame_end, .position = -start.skip}},
        position_(-start.skip) {}

  std::size_t read(std::span<char> buffer) override {
    while (!piece_.empty() || decode_more()) {
      const bool was_read_before = position_ < 0;
      const std::size_t size = was_read_before
                                   ? std::min(piece_.size(), static_cast<std::size_t>(-position_))
                                   : piece_.copy(buffer.data(), buffer.size());
      piece_.remove_prefix(size);
      position_ += static_cast<std::int64_t>(size);
      if (piece_.empty() && decoder_.state() == FrameState::whole) move_to(decoder_.offset());
      if (!was_read_before && size > 0) return size;
    }
    return 0;
  }

  bool skip_damage() override {
    if (!stopped_) return false;
    const bool is_damaged = decoder_.state() == FrameState::damaged;
    const std::int64_t frame = frames_.back().offset;
    if (!is_damaged && decoder_.offset() == frame) return false;

    const std::int64_t next = find_frame(file_, frame + 1);
    // A torn frame is still being written, unless a whole one follows it.
    if (!is_damaged && !is_whole(next)) return false;
    position_ = std::max<std::int64_t>(position_, 0);
    move_to(next);
    stopped_ = false;
    return true;
  }

  Place place(std::size_t unread) override {
    const std::int64_t position =
        std::max<std::int64_t>(position_, 0) - static_cast<std::int64_t>(unread);
    while (frames_.size() > 1 && frames_[1].position <= position) frames_.pop_front();
    const Frame& frame = frames_.front();
    const std::int64_t skip = position - frame.position;
    return {.offset = frame.offset, .skip = skip, .frame_end = skip > 0 ? frame.end : 0};
  }

 private:
  struct Frame {
    std::int64_t offset = 0;
    std::int64_t end = 0;
    std::int64_t position = 0;  // Of its first decoded byte.
  };

  bool decode_more() {
    if (stopped_) return false;
    if (decoder_.state() == FrameState::open) {
      piece_ = decoder_.next_piece();
    } else {
      start_frame();
    }
    stopped_ = decoder_.state() == FrameState::torn || decoder_.state() == FrameState::damaged;
    if (stopped_) piece_ = {};
    return !stopped_;
  }

  // A frame of more than one piece is decoded twice: first only to see that it ends well.
  void start_frame() {
    Frame& frame = frames_.back();
    decoder_.start(frame.offset);
    piece_ = decoder_.next_piece();
    const bool is_large = decoder_.state() == FrameState::open;
    decoder_.discard_rest();
    if (decoder_.state() != FrameState::whole) return;
    frame.end = decoder_.offset();
    if (is_large) {
      decoder_.start(frame.offset);
      piece_ = decoder_.next_piece();
    }
  }

  void move_to(std::int64_t offset) {
    if (frames_.back().position == position_) frames_.pop_back();
    frames_.push_back({.offset = offset, .position = position_});
  }

  bool is_whole(std::int64_t frame) {
    FrameDecoder trial(file_);
    trial.start(frame);
    trial.discard_rest();
    return trial.state() == FrameState::whole;
  }

  const File& file_;
  FrameDecoder decoder_;
  std::deque<Frame> frames_;  // From the one that place() last named to the one being read.
  std::int64_t position_;     // In decoded bytes from the starting place.
  std::string_view piece_;
  bool stopped_ = false;
};

}  // namespace

std::unique_ptr<ByteStream> plain_stream(const File& file, Place start) {
  return std::make_unique<PlainStream>(file, start.offset);
}

std::unique_ptr<ByteStream> zstd_stream(const File& file, Place start) {
  return std::make_unique<ZstdStream>(file, start);
}

}  // namespace annals::hosts
