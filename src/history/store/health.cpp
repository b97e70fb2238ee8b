#include "history/store/health.hpp"

#include <vector>

#include "history/index/segments.hpp"
#include "history/store/block_table.hpp"

namespace annals::history {

void verify_contents(Store& store) {
  const db::Transaction snapshot = store.db().snapshot();
  const std::vector<BlockId> ids = store.db().integers("SELECT id FROM blocks");
  // Unpacking a block verifies its checksum.
  visit_blocks(store, ids, {}, [](std::size_t, const UnpackedBlock&, std::size_t) { return true; });
  verify_segments(store);
}

std::int64_t size_on_disk(Store& store) {
  return size_of_file(store.db().path()) + size_of_file(store.db().path() + "-wal");
}

}  // namespace annals::history
