// A block: consecutive entries of one session, compressed together.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "events/event.hpp"

namespace annals::history {

// An event or a model call, redacted, as it is stored.
struct Entry {
  Event event;
  bool is_replay = false;     // Only the kind, key and time are here: another session has the rest.
  bool is_own = false;        // A call of Annals, or its output.
  bool is_inherited = false;  // A replay that was filled in; not stored.
  std::uint32_t words = 0;
  std::vector<std::uint64_t> terms;  // For the word index; not stored.

  // Model calls have no number in their session.
  [[nodiscard]] bool is_numbered() const { return event.kind != EventKind::model_call; }
  [[nodiscard]] bool is_searchable() const { return is_numbered() && !is_replay && !is_own; }
  [[nodiscard]] Entry as_replay() const;
};

// A block ends at this many entries, or once its text reaches this size.
inline constexpr std::size_t block_slots = 128;
inline constexpr std::size_t block_text_bytes = std::size_t{64} << 10;

// What ranking needs of an entry. It is kept beside the block, uncompressed.
struct EntryMeta {
  EventKind kind = EventKind::notice;
  bool failed = false;
  bool is_searchable = false;
  std::uint8_t length_class = 0;

  static constexpr std::size_t stored_bytes = 2;
  [[nodiscard]] static EntryMeta at(std::string_view stored, std::size_t slot);
  // Estimates an entry's words from its length class, to within 5%.
  [[nodiscard]] static double words_in(std::uint8_t length_class);
};

struct PackedBlock {
  std::string meta;
  std::string body;
  std::string steps;   // See block_steps.hpp.
  std::string filter;  // See block_filter.hpp.

  [[nodiscard]] std::size_t size() const { return meta.size() / EntryMeta::stored_bytes; }
};

[[nodiscard]] PackedBlock pack_block(std::span<const Entry> entries);
// Into as many blocks as they need.
[[nodiscard]] std::vector<PackedBlock> pack_blocks(std::span<const Entry> entries);

// A decompressed block. Reuse one for many blocks to keep its buffer; unpack() invalidates texts().
class UnpackedBlock {
 public:
  UnpackedBlock() = default;
  UnpackedBlock(const UnpackedBlock&) = delete;
  UnpackedBlock& operator=(const UnpackedBlock&) = delete;
  ~UnpackedBlock() = default;

  // Throws `damaged` if the checksum fails.
  void unpack(std::string_view body);

  // By slot. They lie one after another.
  [[nodiscard]] const std::vector<std::string_view>& texts() const { return texts_; }
  // Without their texts, which stay in texts(), and without the structure of calls.
  [[nodiscard]] std::vector<Entry> details() const;
  [[nodiscard]] std::vector<Entry> entries() const;

 private:
  std::string buffer_;
  std::vector<std::string_view> texts_;
  std::string_view details_;
};

}  // namespace annals::history
