// Follows a live log, reading only what was appended since the last hook. The saved state is a
// cache: the result always equals that of reading the whole log afresh.
#pragma once

#include "base/os/files.hpp"
#include "base/os/stop.hpp"
#include "guard/loop_detector.hpp"
#include "guard/progress.hpp"
#include "guard/session_state.hpp"
#include "hosts/hosts.hpp"

namespace annals::guard {

// All that the guard has concluded from the events so far.
struct Fold {
  LoopDetector watch;
  SessionState session_state;
  Progress progress;
  std::vector<Hash> recent_events;  // Hosts write some events more than once.
  std::vector<Hash> recent_model_calls;

  void add(const Event& event, const redact::Redactor& redactor);

  static auto fields(auto& self) {
    return std::tie(self.watch, self.session_state, self.progress, self.recent_events,
                    self.recent_model_calls);
  }
  bool operator==(const Fold&) const = default;
};

// A hash of a file's first `bytes`, chained by chunks so that it can be extended.
struct Digest {
  std::int64_t bytes = 0;
  Hash of_whole_chunks = 0;
  Hash of_all = 0;
  bool operator==(const Digest&) const = default;
};

struct LogTail {
  Fold fold;
  hosts::Cursor cursor;
  FileStamp stamp;  // When it was last read.
  Digest digest;
  bool is_at_end = false;
  std::int64_t bytes_folded = 0;  // By the last reading.
  std::string saved_in;           // Empty if the log is missing.
  Hash saved_as = 0;              // The version of that file.
};

struct Reading {
  const hosts::Host* host = nullptr;
  std::string log;
  std::string cursor_file;
  // Hash all that was read before, to notice a rewrite. Otherwise, for a large file that has grown,
  // only both ends of it are checked.
  bool checks_all = false;
  Stop stop;
};

// Gets as far as it can, and the next reading goes on from there. A missing log has no events.
[[nodiscard]] LogTail follow(const Reading& reading, const redact::Redactor& redactor);

// Adds a tool hook's call to the tail's detector, and returns its place there. The saved state
// still has only what the log has, but the next hook need not read a check's output again.
[[nodiscard]] std::size_t add_hooked_call(LogTail& tail, const hosts::HookPayload& payload);

}  // namespace annals::guard
