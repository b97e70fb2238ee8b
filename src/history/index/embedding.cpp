#include "history/index/embedding.hpp"

#include "base/os/lock.hpp"
#include "base/os/parallel.hpp"
#include "base/text.hpp"
#include "events/requests.hpp"
#include "model/catalogue.hpp"
#include "model/client.hpp"

namespace annals::history {
namespace {

constexpr std::size_t shortest_prompt = 20;
constexpr std::size_t shortest_reply = 40;
// Below this, a reply that announces a step says nothing else.
constexpr std::size_t longest_announcement = 250;
constexpr std::size_t passage_bytes = 500;
constexpr std::size_t shortest_later_passage = 100;
constexpr std::size_t passages_an_entry = 2;
constexpr std::size_t tokens_a_passage = 128;
// About a second of work, which is all that an interruption loses.
constexpr std::size_t passages_a_step = 48;
constexpr std::size_t blocks_a_step = 128;

bool only_announces_a_step(std::string_view reply) {
  return reply.size() < longest_announcement &&
         (reply.ends_with(':') || contains(reply, "Let me ") || contains(reply, " let me ") ||
          starts_with_one_of(reply, {"Now ", "I'll "}));
}

struct DueBlock {
  BlockId id = 0;
  SessionId session = 0;
  std::size_t slots_done = 0;
};

std::vector<DueBlock> due_blocks(Store& store) {
  std::vector<DueBlock> due;
  for (db::Rows rows = store.db().query(
           "SELECT b.id, b.session, coalesce(v.slots, 0) FROM blocks b "
           "JOIN sessions s ON s.id = b.session LEFT JOIN vectors v ON v.block = b.id "
           "WHERE coalesce(v.slots, 0) < length(b.facts) / ? "
           "ORDER BY s.ended DESC, s.id, b.first_position",
           EntryMeta::stored_bytes);
       rows.next();)
    due.push_back({rows.integer(0), rows.integer(1), static_cast<std::size_t>(rows.integer(2))});
  return due;
}

// A few blocks, from reading their texts to saving their vectors.
class Step {
 public:
  explicit Step(Store& store) : store_(&store) {}

  [[nodiscard]] bool is_full() const {
    return texts_.size() >= passages_a_step || blocks_.size() >= blocks_a_step;
  }

  void add(const DueBlock& due) {
    Block block{due, body_now(due)};
    if (block.body.empty()) return;
    UnpackedBlock unpacked;
    unpacked.unpack(block.body);
    const std::vector<Entry> entries = unpacked.entries();
    block.slots = entries.size();
    for (std::size_t slot = due.slots_done; slot < entries.size(); ++slot) {
      for (const TextRange range : passages_of(entries[slot])) {
        block.passages.emplace_back(slot, range);
        texts_.emplace_back(range.in(entries[slot].event.text));
      }
    }
    blocks_.push_back(std::move(block));
  }

  std::int64_t finish(model::Client& model) {
    const std::vector<std::vector<float>> vectors =
        texts_.empty() ? std::vector<std::vector<float>>() : model.embed(texts_, tokens_a_passage);
    db::Transaction transaction = store_->db().write();
    auto vector = vectors.begin();
    for (const Block& block : blocks_) {
      std::string added;
      for (const auto& [slot, range] : block.passages) append_vector(added, slot, range, *vector++);
      save(block, added);
    }
    transaction.commit();
    return std::ssize(vectors);
  }

 private:
  struct Block {
    DueBlock due;
    std::string body;
    std::size_t slots = 0;
    std::vector<std::pair<std::size_t, TextRange>> passages;
  };

  // Empty if the block is gone.
  [[nodiscard]] std::string body_now(const DueBlock& due) const {
    db::Rows row = store_->db().query(
        "SELECT body FROM block_bodies JOIN blocks USING (id) WHERE id = ? AND session = ?", due.id,
        due.session);
    return row.next() ? row.text(0) : "";
  }

  // The text may have been redacted or forgotten while the model ran.
  void save(const Block& block, const std::string& added) {
    if (body_now(block.due) != block.body) return;
    std::string body;
    std::size_t slots = 0;
    if (db::Rows row =
            store_->db().query("SELECT slots, body FROM vectors WHERE block = ?", block.due.id);
        row.next()) {
      slots = static_cast<std::size_t>(row.integer(0));
      body = row.bytes(1);
    }
    if (slots != block.due.slots_done) return;
    body += added;
    store_->db().execute("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?)", block.due.id,
                         block.due.session, block.slots, db::Blob{body});
  }

  Store* store_;
  std::vector<Block> blocks_;
  std::vector<std::string> texts_;
};

void drop_outdated_vectors(Store& store) {
  if (vectors_are_current(store)) return;
  db::Transaction transaction = store.db().write();
  delete_all_vectors(store);
  store.set("vectors", vectors_version());
  transaction.commit();
}

}  // namespace

std::vector<TextRange> passages_of(const Entry& entry) {
  if (!entry.is_searchable()) return {};
  const std::string& whole = entry.event.text;
  std::string_view text = trim(whole);
  if (entry.event.kind == EventKind::prompt) {
    const std::string_view plan = pasted_plan(whole);
    text = trim(plan.empty() ? without_preamble(whole) : plan);
    if (text.size() < shortest_prompt || is_assent(text)) return {};
  } else if (entry.event.kind != EventKind::reply || text.size() < shortest_reply ||
             only_announces_a_step(text)) {
    return {};
  }
  std::vector<TextRange> passages;
  while (passages.size() < passages_an_entry &&
         (passages.empty() || text.size() >= shortest_later_passage)) {
    std::size_t size = character_start(text, passage_bytes);
    if (const std::size_t gap = text.find_last_of(" \n", size);
        size < text.size() && gap != std::string_view::npos && gap > size / 2)
      size = gap;
    const auto begin = static_cast<std::size_t>(text.data() - whole.data());
    passages.push_back({begin, begin + size});
    text.remove_prefix(size);
  }
  return passages;
}

std::optional<File> lock_for_embedding(const std::string& store_folder, const Stop& stop) {
  return take_lock(store_folder + "/embedding.lock", stop);
}

std::int64_t embed_what_is_due(Store& store, const EmbeddingRequest& request) {
  const std::optional<File> lock = lock_for_embedding(
      store.folder(), request.is_in_background ? request.stop.within(0) : request.stop);
  if (!lock) return 0;
  drop_outdated_vectors(store);
  const std::vector<DueBlock> due = due_blocks(store);
  if (due.empty()) return 0;
  const std::string models = model::models_folder(store.folder());
  model::Client model(models, request.is_in_background ? 1 : core_count());
  std::int64_t passages = 0;
  for (auto next = due.begin(); next != due.end() && !request.stop.requested();) {
    if (model::state_of_models(models) == model::ModelState::missing) break;  // It was removed.
    Step step(store);
    while (next != due.end() && !step.is_full()) step.add(*next++);
    passages += step.finish(model);
    if (request.on_progress) request.on_progress(next - due.begin(), std::ssize(due));
  }
  return passages;
}

}  // namespace annals::history
