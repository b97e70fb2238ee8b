// A block's body is one checksummed zstd frame:
//
//   count | size of each text | texts | details of each entry | calls (call_encoding.cpp)
//
//   details:  key | time since the entry before | kind | bitmap of set fields | those fields
//
// A scan needs only the first three parts. Blocks of format 2 have no calls, and a release of that
// format stops reading before them.
#include "history/store/block.hpp"

#include <zstd.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "base/bytes.hpp"
#include "db/database.hpp"
#include "history/store/block_filter.hpp"
#include "history/store/block_steps.hpp"
#include "history/store/call_encoding.hpp"

namespace annals::history {
namespace {

// A scan's time goes on copying matches, so fewer and longer ones are worth a little space.
constexpr int compression_level = 3;
constexpr int shortest_match = 7;
// Bounds what a damaged size can allocate.
constexpr std::uint64_t max_unpacked_bytes = std::uint64_t{1} << 30;
constexpr double length_classes_a_doubling = 8;

// The stored order. A bit for each says whether it is set; new ones go at the end.
template <class AnEntry, class Visit>
void for_each_detail(AnEntry& entry, Visit visit) {
  auto& event = entry.event;
  const auto each = [&visit](auto&... details) { (visit(details), ...); };
  each(entry.words, event.call_id, event.tool, event.command, event.files_read, event.files_edited,
       event.failed, event.revisable, event.model, event.tokens.input, event.tokens.output,
       event.tokens.cache_read, event.tokens.cache_write, event.exit_code, event.duration_ms,
       entry.is_replay, entry.is_own, event.subagent, event.amends, event.ordinal,
       event.compacted_through, event.cost_nano_usd, event.marks);
}

// A bool is stored only as its bit in the bitmap.
void put(ByteWriter& /*out*/, bool /*is_set*/) {}
void put(ByteWriter& out, std::uint32_t value) { out.count(value); }
void put(ByteWriter& out, std::int64_t value) { out.number(value); }
void put(ByteWriter& out, const std::optional<std::int64_t>& value) {
  out.number(value.value_or(0));
}
void put(ByteWriter& out, const std::string& value) { out.text(value); }
void put(ByteWriter& out, const std::vector<std::string>& values) { out.texts(values); }
void put(ByteWriter& out, const Sparse<Marks>& marks) { out.texts(list_of(*marks)); }

void get(ByteReader& /*in*/, bool& value) { value = true; }
void get(ByteReader& in, std::uint32_t& value) { value = static_cast<std::uint32_t>(in.count()); }
void get(ByteReader& in, std::int64_t& value) { value = in.number(); }
void get(ByteReader& in, std::optional<std::int64_t>& value) { value = in.number(); }
void get(ByteReader& in, std::string& value) { value = in.text(); }
void get(ByteReader& in, std::vector<std::string>& values) { values = in.texts(); }
void get(ByteReader& in, Sparse<Marks>& marks) { marks.edit() = marks_in(in.texts()); }

template <class Detail>
bool is_set(const Detail& detail) {
  return detail != Detail{};
}

void put_details(ByteWriter& out, const Entry& entry, Time previous) {
  std::uint64_t set = 0;
  int bit = 0;
  for_each_detail(entry,
                  [&](const auto& detail) { set |= std::uint64_t{is_set(detail)} << bit++; });
  out.hash(entry.event.key);
  out.number(entry.event.time - previous);
  out.count(static_cast<std::uint64_t>(entry.event.kind));
  out.count(set);
  for_each_detail(entry, [&out](const auto& detail) {
    if (is_set(detail)) put(out, detail);
  });
}

Entry get_details(ByteReader& in, Time previous) {
  Entry entry;
  entry.event.key = in.hash();
  entry.event.time = previous + in.number();
  entry.event.kind = static_cast<EventKind>(in.count());
  std::uint64_t set = in.count();
  for_each_detail(entry, [&](auto& detail) {
    if ((set & 1) != 0) get(in, detail);
    set >>= 1;
  });
  return entry;
}

std::vector<Entry> get_all_details(ByteReader& in, std::size_t count) {
  std::vector<Entry> entries;
  entries.reserve(count);
  while (entries.size() < count)
    entries.push_back(get_details(in, entries.empty() ? 0 : entries.back().event.time));
  return entries;
}

// Two bytes an entry:
//   byte 0:  bits 0-3 kind, bit 4 failed, bit 5 searchable
//   byte 1:  length class, 8 * log2(1 + words)
void put_meta(std::string& out, const Entry& entry) {
  out += static_cast<char>(static_cast<int>(entry.event.kind) | (entry.event.failed ? 0x10 : 0) |
                           (entry.is_searchable() ? 0x20 : 0));
  out += static_cast<char>(std::lround(length_classes_a_doubling * std::log2(1.0 + entry.words)));
}

std::string compress(std::string_view plain) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, compression_level);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_minMatch, shortest_match);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string body(ZSTD_compressBound(plain.size()), '\0');
  const std::size_t size =
      ZSTD_compress2(context.get(), body.data(), body.size(), plain.data(), plain.size());
  if (ZSTD_isError(size) != 0) throw Error(ErrorCode::internal, ZSTD_getErrorName(size));
  return body.substr(0, size);
}

}  // namespace

Entry Entry::as_replay() const {
  return {.event = {.kind = event.kind, .key = event.key, .time = event.time}, .is_replay = true};
}

EntryMeta EntryMeta::at(std::string_view stored, std::size_t slot) {
  if (slot * stored_bytes >= stored.size()) return {};
  const auto flags = static_cast<std::uint8_t>(stored[slot * stored_bytes]);
  return {.kind = static_cast<EventKind>(flags & 0x0F),
          .failed = (flags & 0x10) != 0,
          .is_searchable = (flags & 0x20) != 0,
          .length_class = static_cast<std::uint8_t>(stored[slot * stored_bytes + 1])};
}

double EntryMeta::words_in(std::uint8_t length_class) {
  return std::exp2(length_class / length_classes_a_doubling) - 1;
}

PackedBlock pack_block(std::span<const Entry> entries) {
  PackedBlock block;
  ByteWriter out;
  std::size_t text_bytes = 0;
  out.count(entries.size());
  for (const Entry& entry : entries) {
    out.count(entry.event.text.size());
    text_bytes += entry.event.text.size();
  }
  out.bytes().reserve(text_bytes + 128 * entries.size());
  for (const Entry& entry : entries) out.raw(entry.event.text);
  block.filter = pack_filter(std::string_view(out.bytes()).substr(out.bytes().size() - text_bytes));
  Time previous = 0;
  for (const Entry& entry : entries) {
    put_details(out, entry, previous);
    put_meta(block.meta, entry);
    previous = entry.event.time;
  }
  write_calls(out, entries);
  block.body = compress(out.bytes());
  block.steps = pack_steps(entries);
  return block;
}

std::vector<PackedBlock> pack_blocks(std::span<const Entry> entries) {
  std::vector<PackedBlock> blocks;
  while (!entries.empty()) {
    std::size_t count = 1;
    std::size_t bytes = entries.front().event.text.size();
    // A huge entry gets a block of its own, so that reading its neighbours stays quick.
    while (count < std::min(entries.size(), block_slots) && bytes < block_text_bytes &&
           entries[count].event.text.size() < 4 * block_text_bytes) {
      bytes += entries[count++].event.text.size();
    }
    blocks.push_back(pack_block(entries.first(count)));
    entries = entries.subspan(count);
  }
  return blocks;
}

void UnpackedBlock::unpack(std::string_view body) {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx);
  const std::uint64_t size = ZSTD_getFrameContentSize(body.data(), body.size());
  if (size <= max_unpacked_bytes && size > buffer_.size()) buffer_.resize(size);
  if (ZSTD_decompressDCtx(context.get(), buffer_.data(), buffer_.size(), body.data(),
                          body.size()) != size ||
      size > buffer_.size()) {
    throw Error(ErrorCode::damaged, "a block of stored events is damaged", db::salvage_hint);
  }

  ByteReader in(std::string_view(buffer_).substr(0, size));
  std::vector<std::uint64_t> sizes(std::min<std::uint64_t>(in.count(), block_slots));
  for (std::uint64_t& text_size : sizes) text_size = in.count();
  texts_.clear();
  for (const std::uint64_t text_size : sizes) texts_.push_back(in.raw(text_size));
  details_ = in.rest();
}

std::vector<Entry> UnpackedBlock::details() const {
  ByteReader in(details_);
  return get_all_details(in, texts_.size());
}

std::vector<Entry> UnpackedBlock::entries() const {
  ByteReader in(details_);
  std::vector<Entry> entries = get_all_details(in, texts_.size());
  for (std::size_t slot = 0; slot < entries.size(); ++slot) entries[slot].event.text = texts_[slot];
  if (!in.rest().empty()) read_calls(in, entries);  // A block may have no calls.
  return entries;
}

}  // namespace annals::history
