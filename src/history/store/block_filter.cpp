// A filter is a checksum, and then a Bloom filter with one hash: a bit for every two bytes of text.
// About a third of the bits are set, so each sequence that the block lacks has two chances in three
// of showing it.
#include "history/store/block_filter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/checksum.hpp"
#include "base/text.hpp"

namespace annals::history {
namespace {

// Raise it with conclusions_version, which has the filters written anew.
constexpr int filter_version = 1;
constexpr std::size_t text_bytes_a_filter_byte = 16;
constexpr std::size_t least_filter_bytes = 64;

std::uint32_t gram_at(const char* text) {
  const auto byte = [text](int at) { return std::uint32_t{static_cast<unsigned char>(text[at])}; };
  // Setting this bit lowers a letter. That it makes some signs equal costs only a few more reads.
  const std::uint32_t folded = byte(0) | byte(1) << 8 | byte(2) << 16 | byte(3) << 24 | 0x20202020U;
  return folded * 0x9E3779B1U;
}

std::size_t bit_for(std::uint32_t gram, std::size_t bits) {
  return static_cast<std::size_t>(std::uint64_t{gram} * bits >> 32);
}

// When case is ignored, the Kelvin sign matches "k", and the long s matches "s".
bool holds_twin_of_ascii(std::string_view texts) {
  return contains(texts, "\u212A") || contains(texts, "\u017F");
}

}  // namespace

Grams grams_of(std::string_view text, bool only_ascii) {
  Grams grams;
  for (std::size_t at = 0; at + gram_bytes <= text.size(); ++at) {
    if (!only_ascii || std::ranges::all_of(text.substr(at, gram_bytes), is_ascii))
      grams.push_back(gram_at(&text[at]));
  }
  return grams;
}

std::string pack_filter(std::string_view texts) {
  if (holds_twin_of_ascii(texts)) return {};
  std::string bits(std::max(least_filter_bytes, texts.size() / text_bytes_a_filter_byte), '\0');
  // A byte for each bit first, as stores that read nothing do not wait for each other.
  std::vector<std::uint8_t> is_set(8 * bits.size());
  std::uint8_t* const flags = is_set.data();
  const std::size_t count = is_set.size();
  for (std::size_t at = 0; at + gram_bytes <= texts.size(); ++at)
    flags[bit_for(gram_at(&texts[at]), count)] = 1;
  for (std::size_t at = 0; at < bits.size(); ++at) {
    const std::uint8_t* const own = flags + 8 * at;
    bits[at] = static_cast<char>(own[0] | own[1] << 1 | own[2] << 2 | own[3] << 3 | own[4] << 4 |
                                 own[5] << 5 | own[6] << 6 | own[7] << 7);
  }
  return with_checksum(bits);
}

BlockFilter::BlockFilter(std::string_view packed) : bits_(checked_body(packed).value_or("")) {}

bool BlockFilter::may_hold(const Grams& grams) const {
  return bits_.empty() || std::ranges::all_of(grams, [this](std::uint32_t gram) {
           const std::size_t bit = bit_for(gram, 8 * bits_.size());
           return (static_cast<unsigned char>(bits_[bit / 8]) >> bit % 8 & 1) != 0;
         });
}

std::map<SessionId, std::vector<BlockHeader>> admitted_blocks_of_each(
    Store& store, const std::vector<SessionId>& sessions,
    const std::function<bool(const BlockFilter&)>& admits) {
  if (store.db().server() != nullptr) return blocks_of_each(store, sessions);
  std::vector<BlockId> ids;
  store.db().for_each_with(fmt::format("SELECT b.id, f.body FROM blocks b LEFT JOIN block_filters "
                                       "f ON f.id = b.id AND version = {} WHERE session",
                                       filter_version),
                           sessions, [&](const db::Rows& row) {
                             if (admits(BlockFilter(row.bytes(1)))) ids.push_back(row.integer(0));
                           });
  std::vector<BlockHeader> headers = find_blocks(store, ids);
  std::ranges::sort(headers, {}, &BlockHeader::first_position);
  std::map<SessionId, std::vector<BlockHeader>> found;
  for (BlockHeader& header : headers) found[header.session].push_back(std::move(header));
  return found;
}

void save_filter(Store& store, BlockId block, std::string_view packed) {
  store.db().execute("INSERT OR REPLACE INTO block_filters VALUES (?, ?, ?)", block,
                     db::Blob{packed}, filter_version);
}

}  // namespace annals::history
