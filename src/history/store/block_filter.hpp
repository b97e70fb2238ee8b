// Which sequences of four bytes a block's texts hold, so that a scan can pass over the blocks that
// cannot match. A filter is made from redacted text, and is written and deleted with its block.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "history/store/block_table.hpp"

namespace annals::history {

inline constexpr std::size_t gram_bytes = 4;

// The hashes of a text's sequences. ASCII letters count in either case.
using Grams = std::vector<std::uint32_t>;

// With `only_ascii`, it leaves out those whose bytes could differ in another case.
[[nodiscard]] Grams grams_of(std::string_view text, bool only_ascii);

// `texts` are those of a block, one after another.
[[nodiscard]] std::string pack_filter(std::string_view texts);

class BlockFilter {
 public:
  // It points into `packed`. One that is missing or damaged rules nothing out.
  explicit BlockFilter(std::string_view packed);

  // False only if the block lacks one of them.
  [[nodiscard]] bool may_hold(const Grams& grams) const;

 private:
  std::string_view bits_;
};

// The blocks of these sessions whose filters `admits`, each session's in order. A server keeps no
// filters, and gives them all.
[[nodiscard]] std::map<SessionId, std::vector<BlockHeader>> admitted_blocks_of_each(
    Store& store, const std::vector<SessionId>& sessions,
    const std::function<bool(const BlockFilter&)>& admits);

// Call it in the transaction that writes the block.
void save_filter(Store& store, BlockId block, std::string_view packed);

}  // namespace annals::history
