// The lines of a log, plain or compressed, from where the last reading ended.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "base/os/files.hpp"
#include "hosts/common/byte_stream.hpp"
#include "hosts/common/reader.hpp"

namespace annals::hosts {

struct Line {
  // Valid until the next line is asked for, and followed by json::padding readable bytes.
  std::string_view text;
  std::int64_t number = 0;
  bool is_finished = true;  // Otherwise it is the last, and may still grow.
};

class Lines {
 public:
  // Starts again from the top if what `cursor` had read is no longer in the file.
  // `file` must outlive this.
  Lines(const File& file, const Cursor& cursor);

  [[nodiscard]] bool began_at_top() const { return began_at_top_; }
  // Passes over what cannot be a line, and adds the reason to `problems`.
  [[nodiscard]] std::optional<Line> next(std::vector<Problem>& problems);
  // An unfinished line counts as read only after this.
  void accept_unfinished() { begin_ = searched_ = end_; }
  [[nodiscard]] Cursor cursor();

 private:
  [[nodiscard]] std::string_view held() const { return {buffer_.get() + begin_, end_ - begin_}; }
  [[nodiscard]] std::optional<Line> take_finished_line(std::vector<Problem>& problems);
  [[nodiscard]] bool read_more();
  void resize_buffer(std::size_t capacity);

  const File& file_;
  std::unique_ptr<ByteStream> stream_;
  std::unique_ptr<char, decltype(&std::free)> buffer_{nullptr, std::free};
  std::size_t capacity_ = 0;
  std::size_t begin_ = 0;     // Of the next line.
  std::size_t searched_ = 0;  // There is no newline from begin_ to here.
  std::size_t end_ = 0;
  std::int64_t newlines_ = 0;
  std::string_view refusal_;  // Why the file is not text, until that is reported.
  bool began_at_top_ = false;
  bool in_long_line_ = false;
  bool ended_ = false;
};

}  // namespace annals::hosts
