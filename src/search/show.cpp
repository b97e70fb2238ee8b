#include "search/show.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "history/store/transcript.hpp"

namespace annals::search {
namespace {

constexpr std::int64_t pairing_reach = 500;      // Events between a call and its result.
constexpr std::size_t heading_characters = 100;  // With the note of a cut.
constexpr std::size_t min_useful_characters = 160;

// Doubled, so that the target's own call or result ranks between it and its neighbours.
std::int64_t distance_from(std::int64_t target, const ShownEvent& shown) {
  return shown.partner == target ? 1 : 2 * std::abs(shown.seq - target);
}

class ShowFilter {
 public:
  explicit ShowFilter(const ShowRequest& request) : request_(&request) {
    if (!request.holding.empty()) text_.emplace(Pattern::quote(request.holding), true);
  }

  [[nodiscard]] bool admits(const Event& event) const {
    return (request_->kinds.empty() || std::ranges::count(request_->kinds, event.kind) > 0) &&
           (request_->subagent.empty() || event.subagent.starts_with(request_->subagent)) &&
           (!text_ || text_->is_in(event.text));
  }

 private:
  const ShowRequest* request_;
  std::optional<Pattern> text_;
};

std::size_t wanted_characters(const ShownEvent& shown) {
  const std::size_t length = count_characters(shown.event.text);
  return shown.max_characters != 0 ? std::min(length, shown.max_characters) : length;
}

// `by_priority` starts with the target, which stays whole if it fits and otherwise gets at least
// three quarters of the room. The others share the rest; the last ones are dropped if need be.
void fit_to_budget(std::vector<ShownEvent>& by_priority, std::size_t budget) {
  std::size_t others = 0;
  for (const ShownEvent& shown : std::span(by_priority).subspan(1)) {
    others += heading_characters + std::min(wanted_characters(shown), min_useful_characters);
  }
  const auto less = [](std::size_t from, std::size_t part) { return from - std::min(from, part); };
  std::size_t left = less(budget, heading_characters);
  ShownEvent& target = by_priority.front();
  const bool fits_whole = wanted_characters(target) <= left;
  if (!fits_whole || target.max_characters == 0)
    target.max_characters =
        std::max<std::size_t>(1, fits_whole ? left : left - std::min(left / 4, others));
  left = less(left, wanted_characters(target));

  std::size_t kept = 1;
  for (; kept < by_priority.size(); ++kept) {
    ShownEvent& shown = by_priority[kept];
    const std::size_t fair = less(left / (by_priority.size() - kept), heading_characters);
    const std::size_t given =
        std::min(wanted_characters(shown), std::max(fair, min_useful_characters));
    if (heading_characters + given > left) break;
    shown.max_characters = given;
    left -= heading_characters + given;
  }
  by_priority.resize(kept);
}

std::int64_t last_seq_wanted(history::Store& store, const history::Session& session,
                             const ShowRequest& request) {
  return request.compacted_only ? last_compacted_seq(store, session) : session.events;
}

}  // namespace

std::int64_t last_compacted_seq(history::Store& store, const history::Session& session) {
  std::int64_t last = 0;
  std::map<std::int64_t, std::int64_t> seq_by_ordinal;
  history::for_each_entry(store, session, [&](std::int64_t seq, const history::Entry& entry) {
    const Event& event = entry.event;
    if (event.kind == EventKind::compaction && !event.compacted_through) last = seq - 1;
    if (event.compacted_through) {
      const auto kept = seq_by_ordinal.upper_bound(*event.compacted_through);
      if (kept != seq_by_ordinal.begin()) last = std::max(last, std::prev(kept)->second);
    }
    if (event.ordinal && entry.is_numbered()) seq_by_ordinal[*event.ordinal] = seq;
    return true;
  });
  return last;
}

Selection::Selection(history::Store& store, const history::Session& session,
                     const ShowRequest& request)
    : store_(&store), session_(&session), request_(&request) {
  const std::int64_t end = last_seq_wanted(store, session, request);
  const std::int64_t target = request.around.value_or(1);
  if (request.around && (target < 1 || target > end)) {
    throw Error(ErrorCode::not_found, fmt::format("the session has no event {}", target),
                fmt::format("its events are numbered from 1 to {}", end));
  }
  context_ = request.around ? std::min(request.context, end) : end;
  first_ = target - context_;
  last_ = std::min(end, target + context_);
  find_partners(first_ - pairing_reach, std::min(end, last_ + pairing_reach));
  for (const auto& [seq, partner] : partners_) {
    if (partner.seq != target) continue;
    first_ = std::min(first_, seq);
    last_ = std::max(last_, seq);
  }
}

void Selection::find_partners(std::int64_t first, std::int64_t last) {
  std::unordered_map<std::string, std::int64_t> calls;
  const auto take = [&](std::int64_t seq, const history::Entry& entry) {
    const Event& event = entry.event;
    if (seq > last) return false;
    if (event.kind == EventKind::tool_call) calls[event.call_id] = seq;
    if (event.kind != EventKind::tool_result) return true;
    if (const auto call = calls.find(event.call_id); call != calls.end()) {
      partners_[seq] = {.seq = call->second};
      partners_[call->second] = {.seq = seq, .has_failed = event.failed};
    }
    return true;
  };
  history::for_each_entry(*store_, *session_, take, first);
}

void Selection::for_each(const ShownVisitor& visit) const {
  const ShowFilter filter(*request_);
  const auto take = [&](std::int64_t seq, history::Entry& entry) {
    if (!entry.is_numbered() || seq > last_) return seq <= last_;
    const bool is_target = seq == request_->around;
    const auto found = partners_.find(seq);
    const Partner partner = found != partners_.end() ? found->second : Partner();
    ShownEvent shown{.seq = seq,
                     .event = std::move(entry.event),
                     .partner = partner.seq,
                     .max_characters = is_target ? 0 : request_->max_event_characters,
                     .has_failed_result = partner.has_failed};
    const bool is_near = distance_from(request_->around.value_or(1), shown) <= 2 * context_ + 1;
    if (is_target || (is_near && filter.admits(shown.event))) visit(shown);
    return true;
  };
  history::for_each_entry(*store_, *session_, take, first_);
}

std::vector<std::int64_t> numbers_shown(history::Store& store, const history::Session& session,
                                        const ShowRequest& request) {
  std::vector<std::int64_t> numbers;
  if (request.around) {
    Selection(store, session, request).for_each([&](const ShownEvent& shown) {
      numbers.push_back(shown.seq);
    });
    return numbers;
  }
  // Without a target no pair matters, so one reading will do.
  const std::int64_t last = last_seq_wanted(store, session, request);
  const ShowFilter filter(request);
  history::for_each_entry(store, session, [&](std::int64_t seq, const history::Entry& entry) {
    if (seq <= last && entry.is_numbered() && filter.admits(entry.event)) numbers.push_back(seq);
    return seq <= last;
  });
  return numbers;
}

Excerpt show(history::Store& store, const history::Session& session, const ShowRequest& request) {
  std::vector<ShownEvent> events;
  Selection(store, session, request).for_each([&](ShownEvent& shown) {
    events.push_back(std::move(shown));
  });
  const std::int64_t selected = std::ssize(events);
  if (request.budget != 0 && !events.empty()) {
    std::ranges::stable_sort(events, {}, [&](const ShownEvent& shown) {
      return distance_from(request.around.value_or(1), shown);
    });
    fit_to_budget(events, request.budget);
    std::ranges::sort(events, {}, &ShownEvent::seq);
  }
  const std::int64_t omitted = selected - std::ssize(events);
  return {std::move(events), omitted};
}

}  // namespace annals::search
