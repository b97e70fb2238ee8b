#include "guard/log_tail.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/os/state_file.hpp"

namespace annals::guard {
namespace {

constexpr Hash cursor_version = 8;  // Raise it with any change to a fold.
constexpr std::size_t keys_kept = 96;
constexpr std::size_t digest_chunk_bytes = std::size_t{64} << 10;
constexpr std::int64_t always_checked_bytes = std::int64_t{8} << 20;

// What is kept of a LogTail between hooks.
struct SavedTail {
  LogTail tail;
  std::vector<std::string> reader_state;  // Names and values in turn.

  static auto fields(auto& self) {
    auto& own = self.tail;
    return std::tie(own.fold, own.cursor.offset, own.cursor.skip, own.cursor.line,
                    own.cursor.fingerprint, own.stamp.size, own.stamp.modified_ns, own.stamp.inode,
                    own.digest.bytes, own.digest.of_whole_chunks, own.digest.of_all, own.is_at_end,
                    self.reader_state);
  }
};

LogTail load_tail(const StateFile& file) {
  auto [tail, state] = file.load<SavedTail>();
  for (std::size_t at = 0; at + 1 < state.size(); at += 2)
    tail.cursor.state[state[at]] = state[at + 1];
  return std::move(tail);
}

void save_tail(StateFile& file, const LogTail& tail) {
  SavedTail saved{tail};
  for (const auto& [name, value] : tail.cursor.state)
    saved.reader_state.insert(saved.reader_state.end(), {name, value});
  file.save(saved);
}

// Extends the digest to the file's first `bytes`. It ends short if the file does, or at `stop`.
Digest extended(Digest digest, const File& file, std::int64_t bytes, const Stop& stop = {}) {
  if (bytes <= digest.bytes) return digest;
  std::string chunk(digest_chunk_bytes, '\0');
  digest.bytes -= digest.bytes % std::ssize(chunk);  // A partial last chunk is hashed again.
  while (digest.bytes < bytes && !stop.requested()) {
    const auto wanted = static_cast<std::size_t>(std::min(bytes - digest.bytes, std::ssize(chunk)));
    const std::size_t size = file.read_at(digest.bytes, std::span(chunk).first(wanted));
    digest.of_all = hash_text({chunk.data(), size}, digest.of_whole_chunks);
    digest.bytes += static_cast<std::int64_t>(size);
    if (size < chunk.size()) break;
    digest.of_whole_chunks = digest.of_all;
  }
  return digest;
}

// Whether the part of the log that was read is unchanged. The host's reader checks both ends of it
// in any case.
bool still_holds(const LogTail& tail, const File& file, const FileStamp& stamp,
                 const Reading& reading) {
  if (stamp.inode != tail.stamp.inode || stamp.size < tail.stamp.size) return false;
  const bool is_small = stamp.size < always_checked_bytes;
  const bool changed_in_place = stamp.size == tail.stamp.size && stamp != tail.stamp;
  if (!is_small && !changed_in_place && !reading.checks_all) return true;
  const Digest digest = extended({}, file, tail.digest.bytes, is_small ? Stop() : reading.stop);
  // A check that ran out of time passes, unless the file is known to have been rewritten.
  return digest == tail.digest || (digest.bytes < tail.digest.bytes && !changed_in_place);
}

bool is_new_key(std::vector<Hash>& recent, Hash key) {
  if (std::ranges::find(recent, key) != recent.end()) return false;
  if (recent.size() == keys_kept) recent.erase(recent.begin());
  recent.push_back(key);
  return true;
}

}  // namespace

void Fold::add(const Event& event, const redact::Redactor& redactor) {
  if (event.is_relisted && event.kind != EventKind::compaction) return;
  if (!is_new_key(event.kind == EventKind::model_call ? recent_model_calls : recent_events,
                  event.key))
    return;
  watch.add(event);
  session_state.add(event, redactor);
  progress.add(event, redactor);
}

LogTail follow(const Reading& reading, const redact::Redactor& redactor) {
  if (!exists(reading.log)) return {};
  const File file = File::open_to_read(reading.log);
  // Another reader, other redaction rules or another log make the saved state void.
  const Hash version = hash_number(static_cast<std::uint64_t>(reading.host->version),
                                   redactor.version() + cursor_version);
  const Hash saved_as = hash_text(reading.log, version);
  StateFile saved(reading.cursor_file, saved_as, reading.stop);
  LogTail tail = load_tail(saved);
  const FileStamp stamp = file.stamp();
  if (!still_holds(tail, file, stamp, reading)) tail = {};
  const auto placed = [&] {
    tail.saved_in = reading.cursor_file;
    tail.saved_as = saved_as;
    return std::move(tail);
  };
  if (tail.is_at_end && tail.stamp == stamp) return placed();

  const std::unique_ptr<hosts::Reader> reader = reading.host->open(reading.log, tail.cursor);
  do {
    hosts::Batch batch = reader->next();
    if (batch.restarted) tail = {};
    for (const hosts::SessionEvents& session : batch.sessions) {
      for (const Event& event : session.events) tail.fold.add(event, redactor);
    }
    tail.bytes_folded += batch.cursor.offset - tail.cursor.offset;
    tail.cursor = std::move(batch.cursor);
    tail.is_at_end = batch.is_last;
    tail.digest =
        extended(tail.digest, file, std::max(tail.cursor.offset, batch.is_last ? stamp.size : 0));
  } while (!tail.is_at_end && !reading.stop.requested());
  tail.stamp = stamp;
  save_tail(saved, tail);
  return placed();
}

std::size_t add_hooked_call(LogTail& tail, const hosts::HookPayload& payload) {
  const CheckFailures& failures = tail.fold.watch.failures();
  const Hash output_before = failures.last_output();
  const std::size_t place = tail.fold.watch.add(payload);
  if (failures.last_output() == output_before || tail.saved_in.empty()) return place;
  try {
    StateFile file(tail.saved_in, tail.saved_as, Stop().within(0));
    LogTail saved = load_tail(file);
    saved.fold.watch.failures().take_last_output_of(failures);
    save_tail(file, saved);
  } catch (const Error&) {
    return place;  // Another hook holds the file, and this would only have saved time.
  }
  return place;
}

}  // namespace annals::guard
