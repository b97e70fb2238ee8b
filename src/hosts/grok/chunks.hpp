// Grok may write one message as several chunks in a row. They are one event, which grows.
#pragma once

#include <string>

#include "hosts/common/transcript.hpp"

namespace annals::hosts::grok {

class Chunks {
 public:
  Chunks(std::string log, Transcript& transcript)
      : log_(std::move(log)), transcript_(&transcript) {}

  // `identity` and `time` are those of the chunk's own record.
  void add(Hash identity, Time time, EventKind kind, std::string_view text);
  // At any record that is no such chunk.
  void end() { first_line_ = 0; }
  void remember(const CursorState& state);

 private:
  [[nodiscard]] std::string text_so_far(EventKind kind) const;

  std::string log_;
  Transcript* transcript_;
  std::int64_t first_line_ = 0;  // Of the message that is open; zero if none is.
  std::int64_t kind_ = 0;
  Hash identity_ = 0;
  Time time_ = 0;
};

}  // namespace annals::hosts::grok
