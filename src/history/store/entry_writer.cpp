#include "history/store/entry_writer.hpp"

#include <utility>

#include "events/billing.hpp"
#include "history/index/vectors.hpp"
#include "history/store/block_filter.hpp"
#include "history/store/block_steps.hpp"

namespace annals::history {
namespace {

std::size_t text_bytes_of(const std::vector<Entry>& entries) {
  std::size_t bytes = 0;
  for (const Entry& entry : entries) bytes += entry.event.text.size();
  return bytes;
}

// An estimate from the metadata, to tell without unpacking it that a block is not small.
double words_of(const BlockHeader& block) {
  double words = 0;
  for (std::size_t slot = 0; slot < block.size(); ++slot) {
    words += EntryMeta::words_in(EntryMeta::at(block.meta, slot).length_class);
  }
  return words;
}

// Whether the word index would list both alike.
bool has_same_terms(const Entry& one, const Entry& other) {
  const auto indexed = [](const Entry& entry) {
    const Event& event = entry.event;
    return std::tie(entry.is_replay, entry.is_own, event.kind, event.time, event.text, event.failed,
                    event.tool, event.command, event.files_read, event.files_edited, event.edits,
                    event.unsearched_text);
  };
  return indexed(one) == indexed(other);
}

}  // namespace

void UsageChange::add(const Tokens& more, std::int64_t nano_usd, std::int64_t sign) {
  calls += sign;
  tokens +=
      {sign * more.input, sign * more.output, sign * more.cache_read, sign * more.cache_write};
  cost_nano_usd += sign * nano_usd;
}

Session& EntryWriter::session(SessionId id) {
  const auto [found, is_new] = sessions_.try_emplace(id);
  if (is_new) found->second = load_session(*store_, id);
  return found->second;
}

Session& EntryWriter::add_session(Session session) {
  save_session(*store_, session);
  return sessions_[session.id] = std::move(session);
}

void EntryWriter::tally(Session& session, const Entry& entry, std::int64_t sign) {
  const Event& event = entry.event;
  session.count(entry, sign);
  if (entry.is_replay || event.kind != EventKind::model_call) return;

  for (const auto& [rate, tokens] : billed_parts(event)) {
    UsageChange& usage = usage_changes_[{session.id, event.time / quarter_hour_ms, rate.label(),
                                         event.cost_nano_usd.has_value()}];
    usage.add(tokens, event.cost_nano_usd.value_or(0), sign);
  }
}

// Adds the entries to the session's last block if both are small, and returns whether it did. A
// live session arrives a few events at a time, and tiny blocks would compress badly.
bool EntryWriter::extend_last_block(Session& session, std::vector<Entry>& entries) {
  constexpr std::size_t small_bytes = block_text_bytes / 2;
  if (session.entries == 0 || text_bytes_of(entries) > small_bytes) return false;
  const Place last{session.id, session.entries - 1};
  if (words_of(block_holding(*store_, last.session, last.position)) > small_bytes / 4.0)
    return false;
  open(last);
  if (entries_.size() + entries.size() > block_slots || text_bytes_of(entries_) > small_bytes) {
    return false;
  }
  for (Entry& entry : entries) {
    words_.add(entry_id(block_.id, entries_.size()), entry);
    tally(session, entry, 1);
    entries_.push_back(std::move(entry));
    ++session.entries;
  }
  is_changed_ = true;
  close_block();
  return true;
}

void EntryWriter::append(Session& session, std::vector<Entry> entries,
                         std::vector<PackedBlock> blocks) {
  if (entries.empty() || extend_last_block(session, entries)) return;
  if (blocks.empty()) blocks = pack_blocks(entries);
  auto entry = entries.begin();
  for (const PackedBlock& block : blocks) {
    BlockHeader header{
        .session = session.id, .first_position = session.entries, .first_seq = session.events + 1};
    save(header, block);
    for (std::size_t slot = 0; slot < block.size(); ++slot, ++entry, ++session.entries) {
      words_.add(entry_id(header.id, slot), *entry);
      tally(session, *entry, 1);
    }
  }
}

Entry& EntryWriter::open(Place place) {
  if (!block_.holds(place.session, place.position)) {
    close_block();
    block_ = block_holding(*store_, place.session, place.position);
    entries_ = load_entries(*store_, block_.id);
  }
  return entries_.at(static_cast<std::size_t>(place.position - block_.first_position));
}

void EntryWriter::save(BlockHeader& header, const PackedBlock& packed) {
  save_block(*store_, header, packed);
  summaries_[header.id] = {.steps = packed.steps, .filter = packed.filter};
}

// Written in one go, each kind lies on neighbouring pages, which a query then reads much sooner.
void EntryWriter::flush_summaries() {
  for (const auto& [id, summary] : summaries_) save_steps(*store_, id, summary.steps);
  for (const auto& [id, summary] : summaries_) save_filter(*store_, id, summary.filter);
  summaries_.clear();
}

void EntryWriter::close_block() {
  if (std::exchange(is_changed_, false)) save(block_, pack_block(entries_));
}

void EntryWriter::replace(Place place, Entry entry) {
  Entry& stored = open(place);
  Session& owner = session(place.session);
  const EntryId id =
      entry_id(block_.id, static_cast<std::size_t>(place.position - block_.first_position));
  tally(owner, stored, -1);
  if (has_same_terms(stored, entry)) {
    entry.words = stored.words;
  } else {
    // Terms are not stored, so they are worked out again in order to remove them.
    counter_.analyse(stored);
    words_.remove(id, stored);
    delete_vectors_of(*store_, block_.id);
    counter_.analyse(entry);
    words_.add(id, entry);
  }
  stored = std::move(entry);
  tally(owner, stored, 1);
  is_changed_ = true;
}

void EntryWriter::rewrite(Session& session, std::vector<Entry> entries) {
  close_block();
  block_ = {};
  db::Database& db = store_->db();
  for (const BlockHeader& block : blocks_of(*store_, session.id)) {
    std::size_t slot = 0;
    for (Entry& stored : load_entries(*store_, block.id)) {
      tally(session, stored, -1);
      counter_.analyse(stored);
      words_.remove(entry_id(block.id, slot++), stored);
    }
    delete_vectors_of(*store_, block.id);
    summaries_.erase(block.id);
    db.execute("DELETE FROM blocks WHERE id = ?", block.id);
    db.execute("DELETE FROM block_bodies WHERE id = ?", block.id);
    db.execute("DELETE FROM block_steps WHERE id = ?", block.id);
    db.execute("DELETE FROM block_filters WHERE id = ?", block.id);
  }
  // Write the removals first: the new blocks may get the old ones' ids.
  words_.flush();

  std::int64_t position = 0;
  for (Entry& entry : entries) {
    counter_.analyse(entry);
    db.execute(entry.is_replay ? "UPDATE replays SET position = ? WHERE key = ? AND session = ?"
                               : "UPDATE originals SET position = ? WHERE key = ? AND session = ?",
               position++, entry.event.key, session.id);
  }
  session.entries = 0;
  append(session, std::move(entries), {});
}

void EntryWriter::flush() {
  words_.flush();
  close_block();
  flush_summaries();
  block_ = {};
  entries_.clear();
  for (auto& [id, session] : std::exchange(sessions_, {})) save_session(*store_, session);

  for (const auto& [key, usage] : std::exchange(usage_changes_, {})) {
    const auto& [session, quarter_hour, model, has_cost] = key;
    store_->db().execute(
        "INSERT INTO usage VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
        "calls = calls + excluded.calls, input = input + excluded.input, "
        "output = output + excluded.output, cache_read = cache_read + excluded.cache_read, "
        "cache_write = cache_write + excluded.cache_write, "
        "cost_nano_usd = cost_nano_usd + excluded.cost_nano_usd",
        session, quarter_hour, model, has_cost, usage.calls, usage.tokens.input,
        usage.tokens.output, usage.tokens.cache_read, usage.tokens.cache_write,
        usage.cost_nano_usd);
    // Drop the rows whose calls have all been taken back.
    if (usage.calls <= 0)
      store_->db().execute("DELETE FROM usage WHERE session = ? AND calls = 0", session);
  }
}

}  // namespace annals::history
