#include "history/store/health.hpp"

#include <vector>

#include "history/index/segments.hpp"
#include "history/store/block_table.hpp"

namespace annals::history {

void verify_contents(Store& store) {
  const db::Transaction snapshot = store.db().snapshot();
  std::vector<BlockId> ids;
  for (db::Rows rows = store.db().query("SELECT id FROM blocks"); rows.next();) {
    ids.push_back(rows.integer(0));
  }
  // Unpacking a block verifies its checksum.
  visit_blocks(store, ids, {}, [](std::size_t, const UnpackedBlock&, std::size_t) { return true; });
  verify_segments(store);
}

std::int64_t size_on_disk(Store& store) {
  std::int64_t bytes = 0;
  for (const char* suffix : {"", "-wal"}) {
    bytes += stamp_of_file(store.db().path() + suffix).value_or(FileStamp{}).size;
  }
  return bytes;
}

}  // namespace annals::history
