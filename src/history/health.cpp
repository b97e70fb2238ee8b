#include "history/health.hpp"

#include "base/error.hpp"
#include "history/block_table.hpp"
#include "history/segments.hpp"

namespace annals::history {

std::vector<std::string> find_damage(Store& store) {
  std::vector<std::string> damage;
  try {
    const db::Transaction snapshot = store.db().snapshot();
    for (db::Rows rows = store.db().query("PRAGMA quick_check(10)"); rows.next();) {
      if (rows.bytes(0) != "ok")
        damage.push_back(rows.text(0) + ": restore history.db and its -wal from a backup");
    }
    std::vector<BlockId> ids;
    for (db::Rows rows = store.db().query("SELECT id FROM blocks"); rows.next();) {
      ids.push_back(rows.integer(0));
    }
    // Unpacking a block verifies its checksum.
    visit_blocks(store, ids, {},
                 [](std::size_t, const UnpackedBlock&, std::size_t) { return true; });
    verify_segments(store);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::damaged) throw;
    damage.push_back(error.hint().empty() ? error.what() : error.what() + (": " + error.hint()));
  }
  return damage;
}

std::int64_t size_on_disk(Store& store) {
  std::int64_t bytes = 0;
  for (const char* suffix : {"", "-wal"}) {
    bytes += stamp_of_file(store.db().path() + suffix).value_or(FileStamp{}).size;
  }
  return bytes;
}

}  // namespace annals::history
