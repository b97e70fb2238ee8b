#include "history/store/block_table.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "base/error.hpp"
#include "base/os/parallel.hpp"
#include "history/store/block_filter.hpp"
#include "history/store/block_steps.hpp"

namespace annals::history {
namespace {

// Fewer blocks than this are done before another thread has started.
constexpr std::size_t blocks_worth_a_thread = 3;
constexpr std::size_t bodies_a_trip = 64;

BlockHeader header_from(const db::Rows& row) {
  return {.id = row.integer(0),
          .session = row.integer(1),
          .first_position = row.integer(2),
          .first_seq = row.integer(3),
          .meta = row.text(4)};
}

Error missing_block() {
  return {ErrorCode::damaged, "a block of stored events is missing", db::salvage_hint};
}

// Reads the bodies of a list of blocks in order. From a server it fetches several at a time.
class BodyReader {
 public:
  BodyReader(Store& store, const std::vector<BlockId>& ids) : store_(&store), ids_(&ids) {}

  std::string read(std::size_t index) {
    const BlockId id = (*ids_)[index];
    if (store_->db().server() == nullptr) return load_body(*store_, id);
    if (!fetched_.contains(id)) {
      const std::span rest = std::span(*ids_).subspan(index);
      const std::span next = rest.first(std::min(rest.size(), bodies_a_trip));
      store_->db().for_each_with(
          "SELECT id, body FROM block_bodies WHERE id", {next.begin(), next.end()},
          [this](const db::Rows& row) { fetched_[row.integer(0)] = row.bytes(1); });
    }
    auto found = fetched_.extract(id);
    if (!found) throw missing_block();
    return std::move(found.mapped());
  }

 private:
  Store* store_;
  const std::vector<BlockId>* ids_;
  std::map<BlockId, std::string> fetched_;
};

}  // namespace

std::int64_t BlockHeader::seq_at(std::size_t slot) const {
  std::int64_t seq = first_seq;
  for (std::size_t before = 0; before < slot; ++before) {
    if (EntryMeta::at(meta, before).kind != EventKind::model_call) ++seq;
  }
  return seq;
}

std::vector<BlockHeader> find_blocks(Store& store, const std::vector<BlockId>& ids) {
  std::vector<BlockHeader> headers;
  store.db().for_each_with("SELECT * FROM blocks WHERE id", ids,
                           [&](const db::Rows& row) { headers.push_back(header_from(row)); });
  return headers;
}

BlockHeader block_holding(Store& store, SessionId session, std::int64_t position) {
  db::Rows row = store.db().query(
      "SELECT * FROM blocks WHERE session = ? AND first_position <= ? "
      "ORDER BY first_position DESC LIMIT 1",
      session, position);
  BlockHeader header = row.next() ? header_from(row) : BlockHeader();
  if (!header.holds(session, position)) throw missing_block();
  return header;
}

std::vector<BlockHeader> blocks_of(Store& store, SessionId session) {
  return std::move(blocks_of_each(store, {session})[session]);
}

std::map<SessionId, std::vector<BlockHeader>> blocks_of_each(
    Store& store, const std::vector<SessionId>& sessions) {
  std::map<SessionId, std::vector<BlockHeader>> found;
  store.db().for_each_with(
      "SELECT * FROM blocks WHERE session", sessions,
      [&](const db::Rows& row) { found[row.integer(1)].push_back(header_from(row)); });
  for (auto& [session, headers] : found)
    std::ranges::sort(headers, {}, &BlockHeader::first_position);
  return found;
}

std::string load_body(Store& store, BlockId id) {
  db::Rows row = store.db().query("SELECT body FROM block_bodies WHERE id = ?", id);
  if (!row.next()) throw missing_block();
  return row.text(0);
}

std::vector<Entry> load_entries(Store& store, BlockId id) {
  UnpackedBlock block;
  block.unpack(load_body(store, id));
  return block.entries();
}

void save_block(Store& store, BlockHeader& header, const PackedBlock& packed) {
  db::Database& db = store.db();
  header.meta = packed.meta;
  if (header.id != 0) {
    // The column `facts` holds the entries' EntryMeta.
    db.execute("UPDATE blocks SET facts = ? WHERE id = ?", db::Blob{packed.meta}, header.id);
    db.execute("UPDATE block_bodies SET body = ? WHERE id = ?", db::Blob{packed.body}, header.id);
  } else {
    header.id = db.integer("SELECT max(id) FROM blocks") + 1;
    db.execute("INSERT INTO blocks VALUES (?, ?, ?, ?, ?)", header.id, header.session,
               header.first_position, header.first_seq, db::Blob{packed.meta});
    db.execute("INSERT INTO block_bodies VALUES (?, ?)", header.id, db::Blob{packed.body});
  }
}

void save_summaries(Store& store, BlockId id, std::span<const Entry> entries) {
  std::string texts;
  for (const Entry& entry : entries) texts += entry.event.text;
  save_steps(store, id, pack_steps(entries));
  save_filter(store, id, pack_filter(texts));
}

std::size_t visit_blocks(Store& store, const std::vector<BlockId>& ids, const Stop& stop,
                         const BlockVisitor& visit) {
  std::mutex connection;  // The threads share one connection, and so one snapshot.
  BodyReader bodies(store, ids);
  std::size_t started = 0;
  std::atomic<bool> wants_more = true;

  run_on_threads(std::min(core_count(), ids.size() / blocks_worth_a_thread),
                 [&](std::size_t thread) {
                   UnpackedBlock block;
                   while (wants_more && !stop.requested()) {
                     std::unique_lock lock(connection);
                     if (started == ids.size()) return;
                     const std::size_t index = started++;
                     const std::string body = bodies.read(index);
                     lock.unlock();
                     block.unpack(body);
                     if (!visit(index, block, thread)) wants_more = false;
                   }
                 });
  return started;
}

}  // namespace annals::history
