// The last part of a block: the tool kind, arguments and edits of the entries that have any.
#pragma once

#include <span>

#include "base/bytes.hpp"
#include "history/store/block.hpp"

namespace annals::history {

void write_calls(ByteWriter& out, std::span<const Entry> entries);
// Throws `damaged`.
void read_calls(ByteReader& in, std::span<Entry> entries);

}  // namespace annals::history
