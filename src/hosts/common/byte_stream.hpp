// The bytes of a log, plain or out of zstd frames, from a place where an earlier reading ended.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "base/os/files.hpp"

namespace annals::hosts {

struct Place {
  std::int64_t offset = 0;     // In the file; of a frame, if it is compressed.
  std::int64_t skip = 0;       // Decoded bytes after `offset`.
  std::int64_t frame_end = 0;  // Only with a `skip`.
};

class ByteStream {
 public:
  ByteStream() = default;
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;
  virtual ~ByteStream() = default;

  // Zero at the end, before an unfinished frame, and before a damaged one.
  [[nodiscard]] virtual std::size_t read(std::span<char> buffer) = 0;
  // Moves past the damaged frame that read() stopped at. False if there is none.
  [[nodiscard]] virtual bool skip_damage() { return false; }
  // The place `unread` bytes before the end of what read() gave. It must not move backwards.
  [[nodiscard]] virtual Place place(std::size_t unread) = 0;
};

inline constexpr std::string_view zstd_magic = "\x28\xB5\x2F\xFD";

// `file` must outlive the stream.
[[nodiscard]] std::unique_ptr<ByteStream> plain_stream(const File& file, Place start);
// Gives no byte of a frame until all of it has proved sound. Memory use does not depend on
// the size of a frame.
[[nodiscard]] std::unique_ptr<ByteStream> zstd_stream(const File& file, Place start);

}  // namespace annals::hosts
