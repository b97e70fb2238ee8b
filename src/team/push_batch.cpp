#include "team/push_batch.hpp"

#include <algorithm>

#include "base/os/parallel.hpp"
#include "history/import/deduplicator.hpp"
#include "history/index/word_index.hpp"
#include "history/store/transcript.hpp"
#include "team/merge.hpp"
#include "team/removal.hpp"

namespace annals::team {
namespace {

using db::Argument;

constexpr std::size_t blocks_analysed_at_once = 64;

Argument number(std::integral auto value) {
  return Argument::integer(static_cast<std::int64_t>(value));
}

// One session to send.
struct Upload {
  const Manifest* manifest = nullptr;
  history::SessionId id = 0;                // On the server; zero while it has none.
  std::vector<const ListedBlock*> missing;  // The blocks that the server lacks.
};

struct Changes {
  std::vector<Upload> uploads;  // New sessions, and those that replace the server's copy.
  std::vector<history::SessionId> outdated_sessions;
  std::vector<history::BlockId> outdated_blocks;
  std::vector<std::pair<Upload, std::unique_ptr<Merge>>> joins;
  std::vector<Upload> contained;  // The server's copy already holds all of ours.
};

// Whoever forgot a session could not name the subagents that it started on another machine.
void drop_subagents_of_forgotten(db::Database& server, std::map<Hash, Upload>& wanted) {
  std::multimap<Hash, Hash> by_parent;
  std::vector<std::int64_t> parents;
  for (const auto& [key, upload] : wanted) {
    const SessionInfo& info = upload.manifest->session.info;
    if (!info.is_subagent) continue;
    const Hash parent = history::parent_key_of(info);
    by_parent.emplace(parent, key);
    parents.push_back(static_cast<std::int64_t>(parent));
  }
  if (parents.empty()) return;
  server.for_each_with(
      "SELECT key, until FROM forgotten WHERE key", parents, [&](const db::Rows& row) {
        if (row.integer(1) != history::forever) return;
        for (auto [child, end] = by_parent.equal_range(row.hash(0)); child != end; ++child)
          wanted.erase(child->second);
      });
}

std::vector<history::Entry> inherited_by(history::Store& local, const history::Session& session) {
  std::vector<history::Entry> entries;
  history::for_each_entry(local, session, [&](std::int64_t /*seq*/, history::Entry& entry) {
    if (entry.is_inherited) entries.push_back(std::move(entry));
    return true;
  });
  return entries;
}

// The local sessions that replay another's events.
class Forks {
 public:
  explicit Forks(history::Store& local) : local_(&local) {}

  [[nodiscard]] std::vector<history::Entry> inherited(const history::Session& session) {
    if (!ids_) ids_ = local_->db().integers("SELECT DISTINCT session FROM replays ORDER BY 1");
    if (!std::ranges::binary_search(*ids_, session.id)) return {};
    return inherited_by(*local_, session);
  }

 private:
  history::Store* local_;
  std::optional<std::vector<history::SessionId>> ids_;
};

// Leaves out the sessions that the server has unchanged, or has been told to forget.
std::vector<Upload> uploads_for(db::Database& server, const std::vector<Manifest>& manifests) {
  std::map<Hash, Upload> wanted;
  std::vector<std::int64_t> keys;
  for (const Manifest& manifest : manifests) {
    wanted[manifest.session.key].manifest = &manifest;
    keys.push_back(static_cast<std::int64_t>(manifest.session.key));
  }
  server.for_each_with(
      "SELECT key, id, digest FROM annals_data.sessions WHERE workspace = "
      "current_setting('annals.workspace')::bigint AND key",
      keys, [&](const db::Rows& row) {
        Upload& upload = wanted.at(row.hash(0));
        upload.id = row.integer(1);
        if (row.hash(2) == upload.manifest->digest) wanted.erase(row.hash(0));
      });
  server.for_each_with(
      "SELECT key, until FROM forgotten WHERE key", keys, [&](const db::Rows& row) {
        const auto found = wanted.find(row.hash(0));
        if (found != wanted.end() && found->second.manifest->session.ended <= row.integer(1))
          wanted.erase(found);
      });
  drop_subagents_of_forgotten(server, wanted);
  std::vector<Upload> uploads;
  for (const Manifest& manifest : manifests) {
    if (auto found = wanted.extract(manifest.session.key))
      uploads.push_back(std::move(found.mapped()));
  }
  return uploads;
}

Changes changes_for(history::Store& local, history::Store& store,
                    const std::vector<Manifest>& manifests) {
  db::Database& server = store.db();
  Changes changes;
  Forks forks(local);
  for (const Upload& upload : uploads_for(server, manifests)) {
    if (upload.id == 0) {
      changes.uploads.push_back(upload);
      continue;
    }
    auto merge = std::make_unique<Merge>(local, store, *upload.manifest, upload.id,
                                         forks.inherited(upload.manifest->session));
    switch (merge->outcome()) {
      case Merge::Outcome::nothing:
        changes.contained.push_back(upload);
        break;
      case Merge::Outcome::replace:
        changes.uploads.push_back(upload);
        changes.outdated_sessions.push_back(upload.id);
        break;
      case Merge::Outcome::join:
        changes.joins.emplace_back(upload, std::move(merge));
        break;
    }
  }
  // Of a replaced session, blocks with the same digest stay. The server's others are deleted.
  std::map<std::pair<history::SessionId, Hash>, history::BlockId> there;
  server.for_each_with(
      "SELECT session, digest, id FROM blocks WHERE session", changes.outdated_sessions,
      [&](const db::Rows& row) { there[{row.integer(0), row.hash(1)}] = row.integer(2); });
  for (Upload& upload : changes.uploads) {
    for (const ListedBlock& block : upload.manifest->blocks) {
      if (there.erase({upload.id, block.digest}) == 0) upload.missing.push_back(&block);
    }
  }
  for (const auto& [place, id] : there) changes.outdated_blocks.push_back(id);
  return changes;
}

// Writes sessions, blocks and their words to the server, within the caller's transaction.
class Loader {
 public:
  Loader(history::Store& local, db::Database& server, Hash workspace)
      : local_(&local),
        server_(&server),
        workspace_(workspace),
        buffer_(*server.server(), workspace) {}

  void load(std::vector<Upload>& uploads) {
    std::vector<std::int64_t> ids =
        new_ids("session_ids", std::ranges::count(uploads, 0, &Upload::id));
    auto next_id = ids.begin();
    for (Upload& upload : uploads) {
      if (upload.id == 0) upload.id = *next_id++;
      add_session(upload);
      for (const ListedBlock* block : upload.missing) {
        waiting_.emplace_back(upload.id, block);
        if (waiting_.size() == blocks_analysed_at_once) add_waiting_blocks();
      }
    }
    add_waiting_blocks();
    buffer_.flush();
  }

  void join(const Upload& upload, const Merge& merge) {
    std::vector<history::BlockId> replaced;
    for (const MergedBlock& block : merge.blocks()) replaced.push_back(block.header.id);
    delete_blocks(*server_, replaced);
    delete_inherited(*server_, {upload.id});
    for (MergedBlock block : merge.blocks()) {
      const history::PackedBlock packed = history::pack_block(block.entries);
      block.header.id = new_ids("block_ids", 1).front();
      block.header.meta = packed.meta;
      add_block(block.header, packed.body,
                block_digest(block.header, packed.body, upload.manifest->tokenizer));
      for (const Cells& row : word_rows(block.header.id, block.entries, counters_.front()))
        buffer_.add("words", row);
    }
    add_inherited(upload.id, merge.inherited());
    merge.save_totals();
  }

 private:
  std::vector<std::int64_t> new_ids(std::string_view sequence, std::integral auto count) {
    return server_->integers("SELECT nextval(?::regclass) FROM generate_series(1, ?) ORDER BY 1",
                             sequence, count);
  }

  void add_session(const Upload& upload) {
    const Manifest& manifest = *upload.manifest;
    const auto after_id = [&](Cells cells) {
      cells.insert(cells.begin(), number(upload.id));
      return cells;
    };
    Cells row = after_id(manifest.row);
    row.insert(row.end(), {Argument::text(manifest.session.root), number(manifest.digest)});
    buffer_.add("sessions", row);
    for (const Cells& usage : manifest.usage) buffer_.add("usage", after_id(usage));
    add_inherited(upload.id, forks_.inherited(manifest.session));
  }

  // A fork gets its own copy of the events that it replays, under its negated id, because their
  // session may be in another workspace, or be forgotten later.
  void add_inherited(history::SessionId fork, const std::vector<history::Entry>& entries) {
    for (std::size_t at = 0; at < entries.size(); ++at)
      buffer_.add("originals", {number(entries[at].event.key), number(-fork), number(at)});
    std::int64_t position = 0;
    for (const history::PackedBlock& packed : history::pack_blocks(entries)) {
      const history::BlockHeader header{.id = new_ids("block_ids", 1).front(),
                                        .session = -fork,
                                        .first_position = position,
                                        .meta = packed.meta};
      add_block(header, packed.body, /*digest=*/0);
      position += static_cast<std::int64_t>(packed.size());
    }
  }

  void add_block(const history::BlockHeader& header, std::string_view body, Hash digest) {
    buffer_.add("blocks", {number(header.id), number(header.session), number(header.first_position),
                           number(header.first_seq), Argument::blob(header.meta), number(digest)});
    buffer_.add("block_bodies", {number(header.id), Argument::blob(body)});
  }

  // Each key is workspace XOR (term << 3 | frequency), as the server's postings() looks them up.
  // That function has these two constants built in.
  static_assert(history::block_slots == 128 && history::frequency_bits == 3);
  [[nodiscard]] Argument terms_of(const history::Entry& entry) const {
    std::vector<std::int64_t> keys;
    keys.reserve(entry.terms.size());
    for (const std::uint64_t counted : entry.terms) {
      const history::Term term = counted >> (64 - history::term_bits);
      keys.push_back(static_cast<std::int64_t>(
          workspace_ ^ (term << history::frequency_bits | (counted & history::frequency_mask))));
    }
    return Argument::integers(keys);
  }

  [[nodiscard]] std::vector<Cells> word_rows(history::BlockId block,
                                             std::vector<history::Entry>& entries,
                                             history::TermCounter& counter) const {
    std::vector<Cells> rows;
    for (std::size_t slot = 0; slot < entries.size(); ++slot) {
      counter.analyse(entries[slot]);
      if (!entries[slot].terms.empty())
        rows.push_back({number(block), number(slot), terms_of(entries[slot])});
    }
    return rows;
  }

  void add_waiting_blocks() {
    if (waiting_.empty()) return;
    const std::vector<history::BlockId> ids = new_ids("block_ids", waiting_.size());
    std::vector<history::BlockId> local_ids;
    local_ids.reserve(waiting_.size());
    for (const auto& [session, block] : waiting_) local_ids.push_back(block->header.id);
    std::vector<std::vector<Cells>> words(ids.size());
    history::visit_blocks(
        *local_, local_ids, {},
        [&](std::size_t index, const history::UnpackedBlock& block, std::size_t thread) {
          std::vector<history::Entry> entries = block.entries();
          words[index] = word_rows(ids[index], entries, counters_[thread]);
          return true;
        });
    for (std::size_t index = 0; index < ids.size(); ++index) {
      const auto& [session, block] = waiting_[index];
      history::BlockHeader header = block->header;
      header.id = ids[index];
      header.session = session;
      add_block(header, history::load_body(*local_, local_ids[index]), block->digest);
      for (const Cells& row : words[index]) buffer_.add("words", row);
    }
    waiting_.clear();
  }

  history::Store* local_;
  db::Database* server_;
  Hash workspace_;
  CopyBuffer buffer_;
  Forks forks_{*local_};
  std::vector<history::TermCounter> counters_{core_count()};
  std::vector<std::pair<history::SessionId, const ListedBlock*>> waiting_;
};

// Records our digest on the server, which holds all of our copy, so that the next push of the same
// copy skips the comparison.
void note_contained(db::Database& server, const Upload& upload) {
  server.execute(
      "UPDATE annals_data.sessions SET digest = ? WHERE workspace = "
      "current_setting('annals.workspace')::bigint AND id = ?",
      upload.manifest->digest, upload.id);
}

Sent size_of(const Changes& changes) {
  Sent sent{.sessions = std::ssize(changes.uploads) + std::ssize(changes.joins)};
  for (const Upload& upload : changes.uploads) {
    for (const ListedBlock* block : upload.missing) sent += {.blocks = 1, .bytes = block->bytes};
  }
  for (const auto& [upload, merge] : changes.joins) {
    for (const MergedBlock& block : merge->blocks())
      sent += {.blocks = 1, .bytes = std::ssize(history::pack_block(block.entries).body)};
  }
  return sent;
}

}  // namespace

Sent& Sent::operator+=(const Sent& other) {
  sessions += other.sessions;
  blocks += other.blocks;
  bytes += other.bytes;
  return *this;
}

Sent push_batch(history::Store& local, history::Store& server, const Workspace& workspace,
                const std::vector<Manifest>& manifests, bool is_dry_run) {
  db::Database& db = server.db();
  db::Transaction transaction = is_dry_run ? db.snapshot() : db.write();
  Changes changes = changes_for(local, server, manifests);
  const Sent sent = size_of(changes);
  if (is_dry_run || (sent.sessions == 0 && changes.contained.empty())) return sent;
  db.execute(
      "INSERT INTO annals_data.workspaces(name, remote) VALUES (?, ?) ON CONFLICT DO NOTHING",
      workspace.name, workspace.remote);
  delete_blocks(db, changes.outdated_blocks);
  delete_session_rows(db, changes.outdated_sessions);
  Loader loader(local, db, workspace.id());
  for (const auto& [upload, merge] : changes.joins) {
    loader.join(upload, *merge);
    note_contained(db, upload);
  }
  for (const Upload& upload : changes.contained) note_contained(db, upload);
  loader.load(changes.uploads);
  transaction.commit();
  return sent;
}

}  // namespace annals::team
