#include "profile/calls.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/text.hpp"
#include "events/checks.hpp"
#include "hosts/common/content.hpp"

namespace annals::profile {
namespace {

constexpr std::size_t label_characters = 80;
// A call that took this much longer than its tool says it ran has waited for permission.
constexpr std::int64_t least_wait_ms = 5 * second_ms;
// No file takes this long to read or write, so such a call has waited for permission too.
constexpr std::int64_t longest_file_access_ms = 30 * second_ms;

bool only_accesses_files(ToolKind kind) {
  using enum ToolKind;
  return kind == read || kind == write || kind == edit || kind == remove || kind == patch;
}

bool waits_for_person(const Event& request, const Event& result) {
  const std::int64_t ms = result.time - request.time;
  if (request.tool_kind == ToolKind::question || hosts::was_declined(result)) return true;
  if (only_accesses_files(request.tool_kind) && !result.duration_ms && !result.marks->waited_until)
    return ms > longest_file_access_ms;
  return result.failed && ms > hour_ms &&
         contains(to_lower(result.text.substr(0, 200)), "interrupted");
}

}  // namespace

std::vector<Call> calls_of(const Run& run) {
  std::vector<Call> calls;
  std::unordered_map<std::string_view, Call> requested;
  std::int64_t seq = run.events_before;
  for (std::size_t at = 0; at < run.events.size(); ++at) {
    const Event& event = run.events[at];
    seq += event.kind != EventKind::model_call ? 1 : 0;
    if (event.kind == EventKind::tool_call)
      requested[event.call_id] = {.request = &event, .request_at = at, .request_seq = seq};
    if (event.kind != EventKind::tool_result) continue;
    const auto found = requested.find(event.call_id);
    if (found == requested.end()) continue;
    Call& call = calls.emplace_back(found->second);
    call.result = &event;
    call.result_at = at;
    call.result_seq = seq;
  }
  return calls;
}

std::optional<Time> start_of_work(const Event& request, const Event& result) {
  if (waits_for_person(request, result)) return std::nullopt;
  const std::int64_t stated_ms = result.duration_ms.value_or(-1);
  const bool has_waited = stated_ms >= 0 && result.marks->waited_until.value_or(0) == 0 &&
                          result.time - request.time - stated_ms > least_wait_ms;
  return has_waited ? result.time - stated_ms : request.time;
}

std::optional<std::int64_t> working_ms(const Call& call) {
  const Event& result = *call.result;
  if (call.request->time == 0 || result.time <= call.request->time) return result.duration_ms;
  const std::optional<Time> start = start_of_work(*call.request, result);
  if (!start) return std::nullopt;
  const Time waited_until = result.marks->waited_until.value_or(0);
  const std::int64_t waited_ms = waited_until - result.marks->waited_from.value_or(waited_until);
  return std::max<std::int64_t>(0, result.time - *start - waited_ms);
}

Activity activity_of_call(const Event& request) {
  if (request.command.empty()) return Activity::other;
  const Activity activity = activity_of(request.command);
  if (activity == Activity::test || activity == Activity::probe) return activity;
  const bool checks_all =
      std::ranges::count(checks_in(request.command), Check::Kind::all, &Check::kind) > 0;
  return checks_all ? Activity::test : activity;
}

std::string label_of(const Event& request) {
  return one_line(request.tool + " " + (request.command.empty() ? request.text : request.command),
                  label_characters);
}

std::vector<SlowCall> slowest_calls(const std::vector<Call>& all) {
  const auto ms_of = [](const Call& call) { return working_ms(call).value_or(0); };
  std::vector<Call> calls;
  std::ranges::copy_if(all, std::back_inserter(calls),
                       [&](const Call& call) { return ms_of(call) >= second_ms; });
  std::ranges::stable_sort(calls, std::greater(), ms_of);
  calls.resize(std::min(calls.size(), slow_calls_listed));
  std::vector<SlowCall> slowest;
  slowest.reserve(calls.size());
  for (const Call& call : calls)
    slowest.push_back({.seq = call.request_seq,
                       .call = label_of(*call.request),
                       .ms = ms_of(call),
                       .activity = activity_of_call(*call.request)});
  return slowest;
}

}  // namespace annals::profile
