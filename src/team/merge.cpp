#include "team/merge.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/text.hpp"
#include "events/billing.hpp"
#include "events/titles.hpp"
#include "history/import/rereading.hpp"
#include "history/redaction.hpp"
#include "history/store/entry_writer.hpp"

namespace annals::team {
namespace {

using history::Entry;

// A host writes some events again as they grow.
bool is_later_revision(const Event& one, const Event& other) {
  return one.revisable && std::pair(one.tokens.total(), one.text.size()) >
                              std::pair(other.tokens.total(), other.text.size());
}

}  // namespace

// Our entries, each of which is taken out when the server turns out to have it.
class Merge::Entries {
 public:
  explicit Entries(std::vector<Entry> entries)
      : entries_(std::move(entries)), is_taken_(entries_.size()) {
    for (std::size_t at = 0; at < entries_.size(); ++at)
      places_.emplace(entries_[at].event.key, at);
  }

  // Null if we lack it.
  const Entry* take(Hash key) {
    const auto place = places_.extract(key);
    if (!place) return nullptr;
    is_taken_[place.mapped()] = true;
    return &entries_[place.mapped()];
  }

  std::vector<Entry> take_rest() {
    std::vector<Entry> rest;
    for (std::size_t at = 0; at < entries_.size(); ++at) {
      if (!is_taken_[at]) rest.push_back(std::move(entries_[at]));
    }
    return rest;
  }

 private:
  std::vector<Entry> entries_;
  std::vector<bool> is_taken_;
  std::unordered_multimap<Hash, std::size_t> places_;
};

Merge::Merge(history::Store& local, history::Store& server, const Manifest& ours,
             history::SessionId id_there, std::vector<Entry> inherited)
    : local_(&local),
      server_(&server),
      ours_(&ours),
      session_(history::load_session(server, id_there)),
      redactor_(history::WorkspaceRules(local).of(ours.session.workspace)) {
  merge_blocks(local);
  merge_inherited(std::move(inherited));
  merge_details();
  if (outcome() == Outcome::join) retitle();
}

Merge::Outcome Merge::outcome() const {
  if (server_has_more_) return is_changed_ ? Outcome::join : Outcome::nothing;
  // A difference in form alone replaces the server's copy only if that came from the same folder.
  // Otherwise two machines would replace each other's copy for ever.
  const bool is_our_copy = ours_->session.root == session_.root;
  return is_changed_ || (is_outdated_ && is_our_copy) ? Outcome::replace : Outcome::nothing;
}

void Merge::merge_blocks(history::Store& local) {
  std::map<Hash, history::BlockId> only_there;
  for (db::Rows rows =
           server_->db().query("SELECT digest, id FROM blocks WHERE session = ?", session_.id);
       rows.next();)
    only_there[rows.hash(0)] = rows.integer(1);
  std::vector<Entry> entries;
  for (const ListedBlock& block : ours_->blocks) {
    if (only_there.erase(block.digest) == 0)
      std::ranges::move(history::load_entries(local, block.header.id), std::back_inserter(entries));
  }
  Entries ours(std::move(entries));
  for (const auto& [digest, id] : only_there) {
    history::BlockHeader header = history::find_blocks(*server_, {id}).at(0);
    // If the digest differs with our tokenizer, another one indexed it. One block is checked for
    // all.
    if (digest == only_there.begin()->first)
      is_outdated_ =
          block_digest(header, history::load_body(*server_, id), ours_->tokenizer) != digest;
    merge_block(std::move(header), ours);
  }
  append(ours.take_rest());
}

void Merge::merge_block(history::BlockHeader header, Entries& ours) {
  std::vector<Entry> entries = history::load_entries(*server_, header.id);
  bool is_rewritten = false;
  for (Entry& entry : entries) {
    Entry before = entry;
    if (!merge_entry(entry, ours.take(entry.event.key))) continue;
    is_rewritten = true;
    tally(before, -1);
    tally(entry, 1);
  }
  if (is_rewritten) blocks_.push_back({std::move(header), std::move(entries)});
}

// The more redacted version wins, so no push brings back what another machine's rules replaced.
bool Merge::merge_entry(Entry& theirs, const Entry* ours) {
  if (ours != nullptr && ours->event == theirs.event && ours->is_own == theirs.is_own) return false;
  const Event before = theirs.event;
  history::redact_fields(redactor_, theirs.event);
  if (ours == nullptr && history::is_withdrawn(*local_, ours_->session.id, theirs.event.key)) {
    is_changed_ = true;  // An older reader pushed it, and our repaired copy takes its place.
  } else if (ours == nullptr) {
    server_has_more_ = true;
  } else if (ours->is_replay || theirs.is_replay) {
    // Which of two sessions owns a shared event depends on what each machine has.
    is_outdated_ = is_outdated_ || ours->is_replay != theirs.is_replay;
  } else {
    const std::size_t our_redactions = history::markers_in(ours->event);
    const std::size_t their_redactions = history::markers_in(theirs.event);
    if (their_redactions > our_redactions) {
      server_has_more_ = true;
    } else if (our_redactions > their_redactions ||
               (their_redactions == 0 && is_later_revision(ours->event, theirs.event))) {
      theirs.event = ours->event;
    } else {
      is_outdated_ = is_outdated_ || ours->event != theirs.event || ours->is_own != theirs.is_own;
    }
  }
  const bool has_changed = theirs.event != before;
  is_changed_ = is_changed_ || has_changed;
  return has_changed;
}

void Merge::append(std::vector<Entry> entries) {
  is_changed_ = is_changed_ || !entries.empty();
  auto next = entries.begin();
  for (const history::PackedBlock& packed : history::pack_blocks(entries)) {
    MergedBlock& block = blocks_.emplace_back();
    block.header = {.session = session_.id,
                    .first_position = session_.entries,
                    .first_seq = session_.events + 1};
    for (std::size_t slot = 0; slot < packed.size(); ++slot, ++next) {
      tally(*next, 1);
      block.entries.push_back(std::move(*next));
    }
  }
}

void Merge::merge_inherited(std::vector<Entry> ours) {
  Entries own(std::move(ours));
  // A fork's inherited events are stored under its negated id.
  for (const history::BlockHeader& block : history::blocks_of(*server_, -session_.id)) {
    for (Entry& entry : history::load_entries(*server_, block.id)) {
      const Entry* ours_too = own.take(entry.event.key);
      // Lacking it here proves nothing: either we hold the event whole, or merge_blocks() has
      // already found that we lack it.
      const bool had_more = server_has_more_;
      merge_entry(entry, ours_too);
      if (ours_too == nullptr) server_has_more_ = had_more;
      inherited_.push_back(std::move(entry));
    }
  }
  std::ranges::move(own.take_rest(), std::back_inserter(inherited_));
}

void Merge::merge_details() {
  const history::Session& ours = ours_->session;
  const SessionInfo before = session_.info;
  history::redact_fields(redactor_, session_.info);
  is_changed_ = is_changed_ || session_.info != before;
  is_outdated_ =
      is_outdated_ || ours.info != before || ours.derived_title != session_.derived_title;
  // A title comes, or changes, at the end of a log, so the copy that ends last has the right one.
  if (redact::count_markers(before.title) > 0 && redact::count_markers(ours.info.title) == 0) {
    server_has_more_ = true;
  } else if (!ours.info.title.empty() && ours.ended >= session_.ended) {
    session_.info.title = ours.info.title;
    is_changed_ = is_changed_ || before.title.empty();
  }
  session_.ended = std::max(session_.ended, ours.ended);
}

// From the events as they will be: the old title may end inside a secret, or have a better heir.
void Merge::retitle() {
  std::unordered_map<Hash, const Event*> merged;
  for (const Entry& entry : inherited_) merged[entry.event.key] = &entry.event;
  for (const MergedBlock& block : blocks_) {
    for (const Entry& entry : block.entries) {
      if (!entry.is_replay) merged[entry.event.key] = &entry.event;
    }
  }
  std::string title;
  const auto take = [&](std::int64_t /*seq*/, const Entry& entry) {
    const auto newer = merged.find(entry.event.key);
    Event event = newer != merged.end() ? *newer->second : entry.event;
    redactor_.apply(event.text);
    improve_title(title, event);
    return !is_final_title(title);
  };
  history::for_each_entry(*server_, session_, take);
  for (const MergedBlock& block : blocks_) {
    const bool is_appended = block.header.id == 0;
    for (const Entry& entry : block.entries) {
      if (is_appended && !is_final_title(title)) take(0, entry);
    }
  }
  session_.derived_title = std::move(title);
}

void Merge::tally(Entry& entry, std::int64_t sign) {
  const Event& event = entry.event;
  session_.entries += sign;
  if (!entry.is_replay) counter_.analyse(entry);
  session_.count(entry, sign);
  if (entry.is_replay || event.kind != EventKind::model_call) return;
  for (const auto& [rate, tokens] : billed_parts(event))
    usage_[{event.time / history::quarter_hour_ms, rate.label(), event.cost_nano_usd.has_value()}]
        .add(tokens, event.cost_nano_usd.value_or(0), sign);
}

void Merge::save_totals() const {
  db::Database& db = server_->db();
  const SessionInfo& info = session_.info;
  db.execute(
      "UPDATE annals_data.sessions SET (ended, entries, events, searchable, words, prompts, "
      "tool_calls, agent_type, cwd, remote, branch, title, first_prompt) = "
      "(?,?,?,?,?,?,?,?,?,?,?,?,?) WHERE workspace = current_setting('annals.workspace')::bigint "
      "AND id = ?",
      session_.ended, session_.entries, session_.events, session_.searchable, session_.words,
      session_.prompts, session_.tool_calls, info.agent_type, info.cwd, info.remote, info.branch,
      info.title, session_.derived_title, session_.id);
  for (const auto& [key, usage] : usage_) {
    const auto& [quarter_hour, model, has_cost] = key;
    db.execute(
        "INSERT INTO annals_data.usage AS u VALUES (DEFAULT, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
        "ON CONFLICT (workspace, session, quarter_hour, model, has_cost) DO UPDATE SET "
        "calls = u.calls + excluded.calls, input = u.input + excluded.input, "
        "output = u.output + excluded.output, cache_read = u.cache_read + excluded.cache_read, "
        "cache_write = u.cache_write + excluded.cache_write, "
        "cost_nano_usd = u.cost_nano_usd + excluded.cost_nano_usd",
        session_.id, quarter_hour, model, has_cost, usage.calls, usage.tokens.input,
        usage.tokens.output, usage.tokens.cache_read, usage.tokens.cache_write,
        usage.cost_nano_usd);
  }
  db.execute("DELETE FROM usage WHERE session = ? AND calls = 0", session_.id);
}

}  // namespace annals::team
