#include "profile/time.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "profile/calls.hpp"

namespace annals::profile {
namespace {

constexpr std::int64_t longest_silent_answer_ms = hour_ms;
constexpr std::int64_t timeline_slices = 120;

// What a stretch of time was spent on. Where stretches overlap, the earliest in this list counts.
enum class Use : std::uint8_t { waiting, tools, provider, idle };

struct Stretch {
  Time begin = 0;
  Time end = 0;
  Use use = Use::idle;
  Activity activity = Activity::other;
  std::size_t event = 0;
};

void add_tool_stretches(const Event& call, const Event& result, std::vector<Stretch>& stretches) {
  const Time waited_until = result.marks->waited_until.value_or(0);
  if (waited_until != 0)
    stretches.push_back({.begin = result.marks->waited_from.value_or(waited_until),
                         .end = waited_until,
                         .use = Use::waiting});
  if (const std::optional<Time> begin = start_of_work(call, result))
    stretches.push_back({.begin = *begin,
                         .end = result.time,
                         .use = Use::tools,
                         .activity = activity_of_call(call)});
}

std::vector<Stretch> stretches_of(const Run& run, const std::vector<Call>& calls) {
  std::vector<Stretch> stretches;
  std::vector<std::pair<Time, std::size_t>> timed;
  // Most have one stretch, and results two. What is reserved and not used takes no memory.
  stretches.reserve(2 * run.events.size());
  timed.reserve(run.events.size());
  for (const Call& call : calls) {
    if (call.request->time != 0 && call.result->time != 0)
      add_tool_stretches(*call.request, *call.result, stretches);
  }
  for (std::size_t at = 0; at < run.events.size(); ++at) {
    const Event& event = run.events[at];
    if (event.time == 0 || is_total(event)) continue;
    timed.emplace_back(event.time, at);
    if (event.kind == EventKind::model_call && event.duration_ms)
      stretches.push_back({.begin = event.time - *event.duration_ms,
                           .end = event.time,
                           .use = Use::provider,
                           .event = at});
  }
  // The gap between two events is the provider's if the model's output ends it, and otherwise idle.
  std::ranges::stable_sort(timed);
  for (std::size_t next = 1; next < timed.size(); ++next) {
    const Event& event = run.events[timed[next].second];
    const Event& before = run.events[timed[next - 1].second];
    const bool is_error =
        event.kind == EventKind::notice && event.failed && before.kind != EventKind::reply;
    const bool is_answer = is_model_output(event) || is_error ||
                           (event.kind == EventKind::model_call && !event.duration_ms);
    const bool is_providers = is_answer && event.time - before.time <= longest_silent_answer_ms;
    stretches.push_back({.begin = before.time,
                         .end = event.time,
                         .use = is_providers ? Use::provider : Use::idle,
                         .event = timed[next].second});
  }
  return stretches;
}

void add_to_turn(const std::vector<Turn>& turns, std::size_t event, std::int64_t ms,
                 TimeSplit& split) {
  const auto turn = std::ranges::lower_bound(turns, event, {}, &Turn::last);
  if (turn != turns.end())
    add_known(split.turn_ms[static_cast<std::size_t>(turn - turns.begin())], ms);
}

class Timeline {
 public:
  explicit Timeline(std::int64_t wall_ms) : slice_ms_(wall_ms / timeline_slices + 1) {}

  void add(Use use, std::int64_t ms) {
    for (std::int64_t taken = 0; ms > 0; ms -= taken, room_ms_ -= taken) {
      if (room_ms_ == 0) {
        slices.emplace_back();
        room_ms_ = slice_ms_;
      }
      taken = std::min(ms, room_ms_);
      std::int64_t& not_tools =
          use == Use::provider ? slices.back().provider_ms : slices.back().idle_ms;
      (use == Use::tools ? slices.back().tools_ms : not_tools) += taken;
    }
  }

  std::vector<Slice> slices;

 private:
  std::int64_t slice_ms_;
  std::int64_t room_ms_ = 0;  // In the last slice.
};

// Sweeps over the starts and ends of all stretches, so that each moment is counted exactly once.
void split_by_clock(const Run& run, const std::vector<Turn>& turns, const std::vector<Call>& calls,
                    TimeSplit& split) {
  const std::vector<Stretch> stretches = stretches_of(run, calls);
  std::vector<std::pair<Time, std::size_t>> changes;
  changes.reserve(2 * stretches.size());
  for (std::size_t at = 0; at < stretches.size(); ++at) {
    if (stretches[at].begin < stretches[at].end)
      changes.insert(changes.end(), {{stretches[at].begin, at}, {stretches[at].end, at}});
  }
  std::ranges::stable_sort(changes);  // Merging is faster on what is nearly in order.
  Timeline timeline(changes.empty() ? 0 : changes.back().first - changes.front().first);
  Work work;
  std::int64_t idle_ms = 0;
  std::set<std::tuple<Use, Activity, std::size_t>> open;
  for (std::size_t next = 0; next < changes.size(); ++next) {
    const std::int64_t ms = next > 0 ? changes[next].first - changes[next - 1].first : 0;
    const Stretch& first = open.empty() ? Stretch() : stretches[std::get<2>(*open.begin())];
    timeline.add(first.use, ms);
    if (first.use == Use::tools) {
      work.by_activity.at(static_cast<std::size_t>(first.activity)) += ms;
    } else if (first.use == Use::provider) {
      work.provider_ms += ms;
      add_to_turn(turns, first.event, ms, split);
    } else {
      idle_ms += ms;
    }
    const std::size_t at = changes[next].second;
    const std::tuple key{stretches[at].use, stretches[at].activity, at};
    if (open.erase(key) == 0) open.insert(key);  // A stretch comes up twice: it opens, then closes.
  }
  // Some logs give a time only to a session, or to its prompts.
  if (work.total_ms() == 0) return;
  split.work = work;
  split.idle_ms = idle_ms;
  split.timeline = std::move(timeline.slices);
  split.is_estimate = std::ranges::any_of(
      turns, [](const Turn& turn) { return turn.call == nullptr || !turn.call->duration_ms; });
  for (std::optional<std::int64_t>& ms : split.turn_ms) add_known(ms, 0);
}

// Adds a duration that the log states. An unknown activity counts as "other", the last.
void add_stated(const Event& event, Work& work) {
  const auto* name = std::ranges::find(activity_names, event.marks->activity);
  const std::size_t activity = std::min<std::size_t>(
      static_cast<std::size_t>(name - activity_names.begin()), work.by_activity.size() - 1);
  (event.kind == EventKind::model_call ? work.provider_ms : work.by_activity.at(activity)) +=
      std::max<std::int64_t>(0, event.duration_ms.value_or(0));
}

}  // namespace

std::int64_t Work::tools_ms() const {
  return std::accumulate(by_activity.begin(), by_activity.end(), std::int64_t{0});
}

TimeSplit split_time(const Run& run, const std::vector<Turn>& turns,
                     const std::vector<Call>& calls) {
  TimeSplit split{.turn_ms = std::vector<std::optional<std::int64_t>>(turns.size())};
  split_by_clock(run, turns, calls, split);
  std::optional<Work> stated;
  std::int64_t total_ns = 0;
  for (const Event& event : run.events) {
    if (event.marks.empty() && !event.duration_ms) continue;
    add_known(split.provider.prefill_ns, event.marks->prefill_ns);
    add_known(split.provider.generation_ns, event.marks->generation_ns);
    add_known(split.provider.load_ns, event.marks->load_ns);
    total_ns += event.marks->total_ns.value_or(0);
    if (!event.duration_ms) continue;
    if (stated || event.kind == EventKind::model_call || !event.marks->activity.empty())
      add_stated(event, stated ? *stated : stated.emplace());
    const std::string_view name = event.marks->phase;
    if (name.empty()) continue;
    auto phase = std::ranges::find(split.phases, name, &std::pair<std::string, Work>::first);
    if (phase == split.phases.end()) phase = split.phases.emplace(phase, name, Work());
    add_stated(event, phase->second);
  }
  // Stated durations are used only if the timestamps gave nothing.
  if (!split.work) split.work = stated;
  ProviderSplit& provider = split.provider;
  provider.whole_ns =
      std::max(total_ns, provider.prefill_ns.value_or(0) + provider.generation_ns.value_or(0) +
                             provider.load_ns.value_or(0));
  for (std::size_t at = 0; at < turns.size(); ++at) {
    if (turns[at].call != nullptr && turns[at].call->duration_ms)
      split.turn_ms[at] = turns[at].call->duration_ms;
  }
  return split;
}

}  // namespace annals::profile
