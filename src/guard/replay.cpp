#include "guard/replay.hpp"

#include <map>

#include "base/text.hpp"
#include "history/store/transcript.hpp"

namespace annals::guard {

std::vector<Occasion> replay(history::Store& store, const history::Session& session,
                             const Limits& limits) {
  std::vector<Occasion> occasions;
  LoopDetector watch;
  std::map<std::string, std::string> open_calls;
  Occasion latest;
  // Like a live hook, stays quiet for a few steps after each finding.
  const auto consider = [&](const std::optional<Finding>& finding) {
    if (!finding || (!occasions.empty() && (finding->step < occasions.back().finding.step ||
                                            finding->is_hushed_by(occasions.back().finding.step))))
      return;
    latest.finding = *finding;
    occasions.push_back(latest);
  };
  history::for_each_entry(store, session, [&](std::int64_t seq, const history::Entry& entry) {
    const Event& event = entry.event;
    if (event.kind == EventKind::tool_call)
      open_calls[event.call_id] = one_line(event.command.empty() ? event.text : event.command, 120);
    const std::optional<std::size_t> answered = watch.add(event);
    consider(watch.stall(limits));
    if (entry.is_numbered()) latest = {.seq = seq, .time = event.time};
    if (!answered) return true;
    latest.call = std::move(open_calls[event.call_id]);
    open_calls.erase(event.call_id);
    consider(watch.loop_at(*answered, limits));
    return true;
  });
  watch.end_step();
  consider(watch.stall(limits));
  return occasions;
}

}  // namespace annals::guard
