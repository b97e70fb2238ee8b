#include "search/scan.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <span>
#include <unordered_map>

namespace annals::search {
namespace {

constexpr std::size_t highlight_reach_bytes = 300;
constexpr std::size_t sessions_a_step = 256;

struct ScanList {
  std::vector<history::BlockHeader> blocks;
  std::vector<history::BlockId> ids;
  std::vector<std::size_t> session_ends;  // In `blocks`.
};

// Leaves out the blocks whose filter or metadata shows that no entry can match.
ScanList blocks_to_scan(history::Store& store, std::span<const history::SessionSize> sessions,
                        const EventFilter& events, const Needle& needle) {
  std::vector<history::SessionId> ids;
  for (const history::SessionSize& session : sessions) ids.push_back(session.id);
  const auto admits = [&](const history::BlockFilter& filter) { return needle.may_be_in(filter); };
  auto blocks = needle.has_grams() ? history::admitted_blocks_of_each(store, ids, admits)
                                   : history::blocks_of_each(store, ids);
  ScanList list;
  for (const history::SessionId id : ids) {
    for (history::BlockHeader& block : blocks[id]) {
      std::size_t slot = 0;
      while (slot < block.size() && !events.admits(history::EntryMeta::at(block.meta, slot)))
        ++slot;
      if (slot == block.size()) continue;
      list.ids.push_back(block.id);
      list.blocks.push_back(std::move(block));
    }
    list.session_ends.push_back(list.blocks.size());
  }
  return list;
}

Snippet snippet_of_matches(std::string_view text, TextRange first, const Needle& needle) {
  const std::string_view near = text.substr(0, first.end + highlight_reach_bytes);
  std::vector<TextRange> matches{first};
  for (auto next = needle.find(near, first.end); next && next->end > next->begin;
       next = needle.find(near, next->end)) {
    matches.push_back(*next);
  }
  return make_snippet(text, first, matches);
}

std::vector<Hit> hits_in_block(const history::BlockHeader& header,
                               const history::UnpackedBlock& block, const SearchPlan& plan,
                               const Needle& needle) {
  const std::vector<std::string_view>& texts = block.texts();
  std::vector<Hit> hits;
  // The texts are contiguous, so one search can rule out the whole block.
  if (!needle.may_be_in({texts.front().begin(), texts.back().end()})) return hits;

  std::vector<history::Entry> details;
  for (std::size_t slot = 0; slot < texts.size() && hits.size() < plan.per_session; ++slot) {
    if (!plan.filter.admits(history::EntryMeta::at(header.meta, slot))) continue;
    const std::optional<TextRange> match = needle.find(texts[slot]);
    if (!match) continue;
    if (details.empty()) details = block.details();
    if (!plan.filter.admits(details[slot].event)) continue;
    hits.push_back(make_hit(header, slot, details[slot].event,
                            snippet_of_matches(texts[slot], *match, needle)));
  }
  return hits;
}

void scan_list(history::Store& store, const ScanList& list, const SearchPlan& plan,
               const Needle& needle, Findings& findings) {
  std::vector<std::vector<Hit>> hits_by_block(list.blocks.size());
  std::mutex mutex;
  std::unordered_map<history::SessionId, std::size_t> counts;
  std::size_t usable = findings.hits.size();
  const auto fits_session = [&](const Hit& hit) {
    return ++counts[hit.session] <= plan.per_session;
  };

  // Blocks are started in order, so once enough hits are in, the first ones are among them.
  const std::size_t visited = history::visit_blocks(
      store, list.ids, plan.stop,
      [&](std::size_t index, const history::UnpackedBlock& block, std::size_t /*thread*/) {
        hits_by_block[index] = hits_in_block(list.blocks[index], block, plan, needle);
        const std::scoped_lock lock(mutex);
        for (const Hit& hit : hits_by_block[index]) usable += fits_session(hit) ? 1 : 0;
        return usable < plan.wanted;
      });

  findings.sessions_checked +=
      std::ranges::upper_bound(list.session_ends, visited) - list.session_ends.begin();
  findings.blocks_read += static_cast<std::int64_t>(visited);
  // Threads finished in any order, so the cap on each session is applied again, in order.
  counts.clear();
  for (std::vector<Hit>& hits : hits_by_block) {
    for (Hit& hit : hits) {
      if (fits_session(hit)) findings.hits.push_back(std::move(hit));
    }
  }
}

}  // namespace

Needle Needle::literal(std::string_view text, bool ignore_case) {
  Needle needle = ignore_case ? regex(Pattern::quote(text), true) : Needle();
  if (!ignore_case && text.size() >= history::gram_bytes)
    needle.grams_ = {history::grams_of(text, /*only_ascii=*/false)};
  needle.literal_ = text;
  needle.is_literal_ = true;
  return needle;
}

Needle Needle::regex(std::string_view expression, bool ignore_case) {
  Needle needle;
  needle.pattern_.emplace(expression, ignore_case);
  needle.required_.emplace(expression, ignore_case, history::gram_bytes);
  for (const std::string& literal : needle.required_->literals())
    needle.grams_.push_back(history::grams_of(literal, /*only_ascii=*/true));
  return needle;
}

std::optional<TextRange> Needle::find(std::string_view text, std::size_t from) const {
  if (pattern_) return pattern_->find(text, from);
  const void* found =
      memmem(text.data() + from, text.size() - from, literal_.data(), literal_.size());
  if (found == nullptr) return std::nullopt;
  const auto begin = static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
  return TextRange{begin, begin + literal_.size()};
}

// A regular expression may be anchored to an event's start or end, so only a literal is ruled out.
bool Needle::may_be_in(std::string_view text) const {
  if (!is_literal_) return true;
  return pattern_ ? pattern_->is_in(text) : find(text).has_value();
}

bool Needle::may_be_in(const history::BlockFilter& filter) const {
  if (!required_) return filter.may_hold(grams_.front());
  std::vector<int> held;
  for (std::size_t at = 0; at < grams_.size(); ++at) {
    if (filter.may_hold(grams_[at])) held.push_back(static_cast<int>(at));
  }
  return !held.empty() && required_->suffice(held);
}

// Some sessions at a time, so that a search which finds enough early reads few filters.
Findings scan(history::Store& store, const SearchPlan& plan, const Needle& needle) {
  store.tune_for(history::Job::scan);
  Findings findings;
  std::span<const history::SessionSize> left = plan.sessions;
  while (!left.empty() && findings.hits.size() < plan.wanted && !plan.stop.requested()) {
    const std::span next = left.first(std::min(left.size(), sessions_a_step));
    left = left.subspan(next.size());
    scan_list(store, blocks_to_scan(store, next, plan.filter, needle), plan, needle, findings);
  }
  if (findings.hits.size() < plan.wanted && findings.sessions_checked < std::ssize(plan.sessions))
    findings.stopped = plan.stop.reason();
  return findings;
}

}  // namespace annals::search
