#include "profile/growth.hpp"

#include <algorithm>

#include "profile/calls.hpp"

namespace annals::profile {
namespace {

constexpr std::size_t results_listed = 5;

struct Added {
  std::int64_t result_bytes = 0;
  std::int64_t prompt_bytes = 0;
  std::int64_t model_bytes = 0;
};

Added added_in(const Run& run, std::size_t begin, std::size_t end) {
  Added added;
  for (std::size_t at = begin; at < end; ++at) {
    const Event& event = run.events[at];
    if (event.kind == EventKind::tool_result) added.result_bytes += run.text_bytes(event);
    if (event.kind == EventKind::reply || event.kind == EventKind::tool_call)
      added.model_bytes += run.text_bytes(event);
    // A notice with marks is about the run, and was not sent.
    if (event.kind == EventKind::prompt || (event.kind == EventKind::notice && event.marks.empty()))
      added.prompt_bytes += run.text_bytes(event);
  }
  return added;
}

// Splits the prompt's growth between two turns. The model's own output comes first; the rest is
// shared between tool results and prompts by their bytes.
void attribute(const Run& run, const Turn& earlier, const Turn& turn, Growth& growth) {
  std::int64_t tokens = turn.prompt_tokens() - earlier.prompt_tokens();
  if (tokens <= 0) return;
  const std::int64_t said = std::min(tokens, earlier.output_tokens());
  growth.model_text += said;
  tokens -= said;
  const Added added = added_in(run, earlier.first, turn.first);
  const auto bytes = static_cast<double>(added.result_bytes + added.prompt_bytes);
  const double by_type = earlier.type == TurnType::prose_only ? 0 : 1;
  const auto of_results = static_cast<std::int64_t>(
      static_cast<double>(tokens) *
      (bytes > 0 ? static_cast<double>(added.result_bytes) / bytes : by_type));
  growth.tool_results += of_results;
  growth.prompts += tokens - of_results;
}

void add_results(const Run& run, const std::vector<Turn>& turns, const std::vector<Call>& calls,
                 Growth& growth) {
  // For each event, how many later turns send it again, up to the next compaction.
  std::vector<std::int64_t> later_turns(run.events.size() + 1);
  for (const Turn& turn : turns) later_turns[turn.first] = 1;
  for (std::size_t left = run.events.size(); left > 0; --left) {
    if (run.events[left - 1].kind != EventKind::compaction)
      later_turns[left - 1] += later_turns[left];
  }
  std::int64_t seq = run.events_before;
  for (std::size_t at = 0; at < run.events.size(); ++at) {
    const Event& event = run.events[at];
    seq += event.kind != EventKind::model_call ? 1 : 0;
    if (event.kind != EventKind::tool_result) continue;
    const std::int64_t bytes = run.text_bytes(event);
    const std::int64_t clipped = std::max<std::int64_t>(0, bytes - growth.clip_bytes);
    LargeResult result{.seq = seq,
                       .bytes = bytes,
                       .resent_tokens = bytes * later_turns[at] / bytes_a_token,
                       .saved_tokens = clipped * later_turns[at] / bytes_a_token};
    add_known(growth.resent_tokens, result.resent_tokens);
    add_known(growth.saved_tokens, result.saved_tokens);
    if (growth.largest.size() == results_listed && bytes <= growth.largest.back().bytes) continue;
    const auto call = std::ranges::lower_bound(calls, at, {}, &Call::result_at);
    if (call != calls.end() && call->result_at == at) result.call = label_of(*call->request);
    growth.largest.insert(
        std::ranges::upper_bound(growth.largest, bytes, std::greater(), &LargeResult::bytes),
        std::move(result));
    if (growth.largest.size() > results_listed) growth.largest.pop_back();
  }
}

}  // namespace

Growth growth_of(const Run& run, const std::vector<Turn>& turns, const std::vector<Call>& calls,
                 std::int64_t clip_bytes) {
  Growth growth{.clip_bytes = clip_bytes};
  for (std::size_t at = 0; at < turns.size(); ++at) {
    const Turn& turn = turns[at];
    if (turn.prompt_tokens() == 0) continue;
    if (!growth.is_from_usage) growth.first_prompt_tokens = turn.prompt_tokens();
    growth.is_from_usage = true;
    growth.largest_prompt_tokens = std::max(growth.largest_prompt_tokens, turn.prompt_tokens());
    if (const Turn* earlier = turn_before(turns, at)) attribute(run, *earlier, turn, growth);
  }
  if (!growth.is_from_usage) {
    const Added added = added_in(run, 0, run.events.size());
    growth.tool_results = added.result_bytes / bytes_a_token;
    growth.model_text = added.model_bytes / bytes_a_token;
    growth.prompts = added.prompt_bytes / bytes_a_token;
  }
  add_results(run, turns, calls, growth);
  return growth;
}

}  // namespace annals::profile
