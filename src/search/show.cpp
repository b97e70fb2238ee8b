#include "search/show.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "history/store/transcript.hpp"

namespace annals::search {
namespace {

constexpr std::int64_t pairing_reach = 500;      // Events between a call and its result.
constexpr std::size_t heading_characters = 100;  // With the note of a cut.
constexpr std::size_t min_useful_characters = 160;

std::vector<ShownEvent> read_paired(history::Store& store, const history::Session& session,
                                    std::int64_t first, std::int64_t last) {
  std::vector<ShownEvent> events;
  std::map<std::string, std::size_t> open_calls;
  const auto take = [&](std::int64_t seq, history::Entry& entry) {
    if (!entry.is_numbered() || seq > last) return seq <= last;
    ShownEvent& shown = events.emplace_back(ShownEvent{seq, std::move(entry.event)});
    if (shown.event.kind == EventKind::tool_call)
      open_calls[shown.event.call_id] = events.size() - 1;
    const auto call = open_calls.find(shown.event.call_id);
    if (shown.event.kind == EventKind::tool_result && call != open_calls.end()) {
      shown.partner = events[call->second].seq;
      events[call->second].partner = seq;
      events[call->second].has_failed_result = shown.event.failed;
    }
    return true;
  };
  history::for_each_entry(store, session, take, first);
  return events;
}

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

Excerpt show(history::Store& store, const history::Session& session, const ShowRequest& request) {
  const std::int64_t end =
      request.compacted_only ? last_compacted_seq(store, session) : session.events;
  const std::int64_t target = request.around.value_or(1);
  if (request.around && (target < 1 || target > end)) {
    throw Error(ErrorCode::not_found, fmt::format("the session has no event {}", target),
                fmt::format("its events are numbered from 1 to {}", end));
  }
  const std::int64_t context = request.around ? std::min(request.context, end) : end;
  std::vector<ShownEvent> events = read_paired(store, session, target - context - pairing_reach,
                                               std::min(end, target + context + pairing_reach));

  // Doubled, so that the target's own call or result ranks between it and its neighbours.
  const auto distance = [target](const ShownEvent& shown) {
    return shown.partner == target ? 1 : 2 * std::abs(shown.seq - target);
  };
  std::erase_if(events, [&](const ShownEvent& shown) { return distance(shown) > 2 * context + 1; });
  std::erase_if(events, [&](const ShownEvent& shown) {
    return !request.kinds.empty() && shown.seq != request.around &&
           std::ranges::count(request.kinds, shown.event.kind) == 0;
  });
  for (ShownEvent& shown : events) {
    if (shown.seq != request.around) shown.max_characters = request.max_event_characters;
  }
  const std::int64_t selected = std::ssize(events);
  if (request.budget != 0 && !events.empty()) {
    std::ranges::stable_sort(events, {}, distance);
    fit_to_budget(events, request.budget);
    std::ranges::sort(events, {}, &ShownEvent::seq);
  }
  const std::int64_t omitted = selected - std::ssize(events);
  return {std::move(events), omitted};
}

}  // namespace annals::search
