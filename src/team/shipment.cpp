#include "team/shipment.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "history/transcript.hpp"
#include "history/word_index.hpp"
#include "team/removal.hpp"

namespace annals::team {
namespace {

using db::Argument;

constexpr std::size_t blocks_analysed_at_once = 64;

Argument number(std::integral auto value) {
  return Argument::integer(static_cast<std::int64_t>(value));
}

struct Parcel {
  const Manifest* manifest = nullptr;
  history::SessionId id = 0;  // On the server; zero while it has none.
  std::vector<const ListedBlock*> missing;
};

struct Changes {
  std::vector<Parcel> parcels;
  std::vector<history::SessionId> outdated_sessions;
  std::vector<history::BlockId> outdated_blocks;
  std::vector<std::string> under_other_rules;
};

std::vector<Parcel> parcels_for(db::Database& server, const std::vector<Manifest>& manifests,
                                std::vector<std::string>& under_other_rules) {
  std::map<Hash, Parcel> wanted;
  std::vector<std::int64_t> keys;
  for (const Manifest& manifest : manifests) {
    wanted[manifest.session.key].manifest = &manifest;
    keys.push_back(static_cast<std::int64_t>(manifest.session.key));
  }
  server.for_each_with(
      "SELECT key, id, digest, ended, entries, rules FROM annals_data.sessions WHERE workspace = "
      "current_setting('annals.workspace')::bigint AND key",
      keys, [&](const db::Rows& row) {
        Parcel& parcel = wanted.at(row.hash(0));
        parcel.id = row.integer(1);
        const history::Session& ours = parcel.manifest->session;
        const bool is_later =
            std::pair(row.integer(3), row.integer(4)) > std::pair(ours.ended, ours.entries);
        if (is_later && row.hash(5) != ours.rules) under_other_rules.push_back(ours.info.id);
        if (is_later || row.hash(2) == parcel.manifest->digest) wanted.erase(row.hash(0));
      });
  server.for_each_with(
      "SELECT key, until FROM forgotten WHERE key", keys, [&](const db::Rows& row) {
        const auto found = wanted.find(row.hash(0));
        if (found != wanted.end() && found->second.manifest->session.ended <= row.integer(1))
          wanted.erase(found);
      });
  std::vector<Parcel> parcels;
  for (const Manifest& manifest : manifests) {
    if (auto found = wanted.extract(manifest.session.key))
      parcels.push_back(std::move(found.mapped()));
  }
  return parcels;
}

Changes changes_for(db::Database& server, const std::vector<Manifest>& manifests) {
  Changes changes;
  changes.parcels = parcels_for(server, manifests, changes.under_other_rules);
  for (const Parcel& parcel : changes.parcels) {
    if (parcel.id != 0) changes.outdated_sessions.push_back(parcel.id);
  }
  std::map<std::pair<history::SessionId, Hash>, history::BlockId> there;
  server.for_each_with(
      "SELECT session, digest, id FROM blocks WHERE session", changes.outdated_sessions,
      [&](const db::Rows& row) { there[{row.integer(0), row.hash(1)}] = row.integer(2); });
  for (Parcel& parcel : changes.parcels) {
    for (const ListedBlock& block : parcel.manifest->blocks) {
      if (there.erase({parcel.id, block.digest}) == 0) parcel.missing.push_back(&block);
    }
  }
  for (const auto& [place, id] : there) changes.outdated_blocks.push_back(id);
  return changes;
}

class Loader {
 public:
  Loader(history::Store& local, db::Database& server, Hash workspace)
      : local_(&local),
        server_(&server),
        workspace_(workspace),
        cargo_(*server.server(), workspace) {}

  void load(std::vector<Parcel>& parcels) {
    std::vector<std::int64_t> ids =
        new_ids("session_ids", std::ranges::count(parcels, 0, &Parcel::id));
    auto next_id = ids.begin();
    for (Parcel& parcel : parcels) {
      if (parcel.id == 0) parcel.id = *next_id++;
      add_session(parcel);
      for (const ListedBlock* block : parcel.missing) {
        waiting_.emplace_back(parcel.id, block);
        if (waiting_.size() == blocks_analysed_at_once) add_waiting_blocks();
      }
    }
    add_waiting_blocks();
    cargo_.flush();
  }

 private:
  std::vector<std::int64_t> new_ids(std::string_view sequence, std::integral auto count) {
    return server_->integers("SELECT nextval(?::regclass) FROM generate_series(1, ?) ORDER BY 1",
                             sequence, count);
  }

  void add_session(const Parcel& parcel) {
    const Manifest& manifest = *parcel.manifest;
    const auto after_id = [&](Cells cells) {
      cells.insert(cells.begin(), number(parcel.id));
      return cells;
    };
    Cells row = after_id(manifest.row);
    row.insert(row.end(), {Argument::text(manifest.session.root), number(manifest.digest)});
    cargo_.add("sessions", row);
    for (const Cells& usage : manifest.usage) cargo_.add("usage", after_id(usage));
    if (std::ranges::binary_search(forks_, manifest.session.id)) add_inherited(parcel);
  }

  // The session that a fork replays may be in another workspace, or be forgotten later.
  void add_inherited(const Parcel& parcel) {
    std::vector<history::Entry> entries;
    std::int64_t position = 0;
    const auto add_entries = [&] {
      for (const history::PackedBlock& packed : history::pack_blocks(entries)) {
        add_block({new_ids("block_ids", 1).front(), -parcel.id, position, 0, packed.facts},
                  packed.body, 0);
        position += static_cast<std::int64_t>(packed.size());
      }
      entries.clear();
    };
    history::for_each_entry(*local_, parcel.manifest->session,
                            [&](std::int64_t /*seq*/, history::Entry& entry) {
                              if (!entry.is_inherited) return true;
                              cargo_.add("originals", {number(entry.event.key), number(-parcel.id),
                                                       number(position + std::ssize(entries))});
                              entries.push_back(std::move(entry));
                              if (entries.size() == history::block_slots) add_entries();
                              return true;
                            });
    if (!entries.empty()) add_entries();
  }

  void add_block(const history::BlockHeader& header, std::string_view body, Hash digest) {
    cargo_.add("blocks", {number(header.id), number(header.session), number(header.first_position),
                          number(header.first_seq), Argument::blob(header.facts), number(digest)});
    cargo_.add("block_bodies", {number(header.id), Argument::blob(body)});
  }

  // As the server's postings() looks them up.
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
          for (std::size_t slot = 0; slot < entries.size(); ++slot) {
            counters_[thread].analyse(entries[slot]);
            if (!entries[slot].terms.empty())
              words[index].push_back({number(ids[index]), number(slot), terms_of(entries[slot])});
          }
          return true;
        });
    for (std::size_t index = 0; index < ids.size(); ++index) {
      const auto& [session, block] = waiting_[index];
      history::BlockHeader header = block->header;
      header.id = ids[index];
      header.session = session;
      add_block(header, history::load_body(*local_, local_ids[index]), block->digest);
      for (const Cells& row : words[index]) cargo_.add("words", row);
    }
    waiting_.clear();
  }

  history::Store* local_;
  db::Database* server_;
  Hash workspace_;
  Cargo cargo_;
  std::vector<history::SessionId> forks_ =
      local_->db().integers("SELECT DISTINCT session FROM replays ORDER BY 1");
  std::vector<history::TermCounter> counters_{core_count()};
  std::vector<std::pair<history::SessionId, const ListedBlock*>> waiting_;
};

}  // namespace

Sent& Sent::operator+=(const Sent& other) {
  sessions += other.sessions;
  blocks += other.blocks;
  bytes += other.bytes;
  under_other_rules.insert(under_other_rules.end(), other.under_other_rules.begin(),
                           other.under_other_rules.end());
  return *this;
}

Sent ship(history::Store& local, history::Store& server, const Workspace& workspace,
          const std::vector<Manifest>& manifests, bool is_dry_run) {
  db::Database& db = server.db();
  db::Transaction transaction = is_dry_run ? db.snapshot() : db.write();
  Changes changes = changes_for(db, manifests);
  Sent sent{.sessions = std::ssize(changes.parcels),
            .under_other_rules = changes.under_other_rules};
  for (const Parcel& parcel : changes.parcels) {
    for (const ListedBlock* block : parcel.missing) sent += {0, 1, block->bytes};
  }
  if (is_dry_run || sent.sessions == 0) return sent;
  db.execute(
      "INSERT INTO annals_data.workspaces(name, remote) VALUES (?, ?) ON CONFLICT DO NOTHING",
      workspace.name, workspace.remote);
  delete_blocks(db, changes.outdated_blocks);
  delete_session_rows(db, changes.outdated_sessions);
  Loader(local, db, workspace.id()).load(changes.parcels);
  transaction.commit();
  return sent;
}

}  // namespace annals::team
