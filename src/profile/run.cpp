#include "profile/run.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"

namespace annals::profile {
namespace {

void add_hunk(const Event& call, const FileEdit& edit, Turn& turn) {
  const bool is_new_file = edit.kind == FileEdit::Kind::write;
  turn.type = std::min(turn.type, is_new_file ? TurnType::write : TurnType::edit);
  for (const std::string_view line : split(edit.after.in(call.ranged_text()), '\n')) {
    if (line.starts_with('+'))
      (is_new_file ? turn.bytes_written : turn.bytes_edited) += std::ssize(line);
  }
}

void add_call(const Event& call, Turn& turn) {
  turn.type = std::min(turn.type, TurnType::tool_call);
  if (call.tool_kind == ToolKind::write) {
    turn.type = TurnType::write;
    turn.bytes_written += call.marks->bytes.value_or(0);
  } else if (call.tool_kind == ToolKind::edit || !call.files_edited.empty()) {
    turn.type = std::min(turn.type, TurnType::edit);
    turn.bytes_edited += call.marks->bytes.value_or(0);
  }
  for (const FileEdit& edit : call.edits) {
    if (edit.is_hunk) add_hunk(call, edit, turn);
  }
}

bool is_call(const Event& event) { return event.kind == EventKind::model_call && !is_total(event); }

// Some hosts log a model call's usage before its output, and others after. Whichever comes first
// after each prompt casts a vote.
bool does_usage_lead(const Run& run) {
  int votes = 0;
  int weight = 1;  // The start of a log counts for less than a prompt.
  for (const Event& event : run.events) {
    if (event.kind == EventKind::prompt) weight = 2;
    if (event.kind == EventKind::compaction) weight = 0;
    if (is_call(event) || is_model_output(event))
      votes += (is_call(event) ? 1 : -1) * std::exchange(weight, 0);
  }
  return votes >= 0;
}

void describe(const Run& run, Turn& turn) {
  bool compacts = false;
  bool answers = false;
  for (std::size_t at = turn.first; at <= turn.last; ++at) {
    const Event& event = run.events[at];
    if (event.kind == EventKind::tool_call) add_call(event, turn);
    compacts = compacts || event.kind == EventKind::compaction;
    answers = answers || event.kind == EventKind::reply || event.kind == EventKind::tool_call;
  }
  if (turn.call != nullptr && turn.call->marks->calls > 0)
    turn.type = std::min(turn.type, TurnType::tool_call);
  turn.scope = turn.call != nullptr ? turn.call->marks->scope : std::string();
  if (!turn.scope.empty()) return;
  const std::string& type = run.session.agent_type;
  turn.scope = run.session.is_subagent ? "subagent" + (type.empty() ? "" : ":" + type) : "main";
  if (compacts && !answers) turn.scope = "compaction";
}

}  // namespace

std::string_view name_of(TurnType type) {
  constexpr std::array names{"write", "edit", "tool-call", "prose-only"};
  return names.at(static_cast<std::size_t>(type));
}

bool is_model_output(const Event& event) {
  return event.kind == EventKind::reply || event.kind == EventKind::reasoning ||
         event.kind == EventKind::tool_call || event.kind == EventKind::compaction;
}

bool is_total(const Event& event) { return event.marks->is_total; }

std::vector<Turn> turns_of(const Run& run) {
  const bool has_usage = std::ranges::any_of(run.events, is_call);
  const bool usage_leads = has_usage && does_usage_lead(run);
  std::vector<Turn> turns;
  bool is_open = false;  // Whether the next event can still belong to the last turn.
  for (std::size_t at = 0; at < run.events.size(); ++at) {
    const Event& event = run.events[at];
    if (event.kind == EventKind::prompt || (event.kind == EventKind::tool_result && !has_usage))
      is_open = false;
    if (!is_call(event) && !is_model_output(event)) continue;
    const bool has_output = is_open && is_model_output(run.events[turns.back().last]);
    if (!is_open || (is_call(event) && usage_leads) ||
        (event.kind == EventKind::compaction && has_output))
      turns.push_back({.first = at});
    turns.back().last = at;
    if (is_call(event)) turns.back().call = &event;
    const bool awaits_usage =
        !usage_leads && at + 1 < run.events.size() && is_call(run.events[at + 1]);
    // Usage that comes last ends its turn. So does a compaction, unless its usage follows.
    is_open =
        (usage_leads || !is_call(event)) && (event.kind != EventKind::compaction || awaits_usage);
  }
  for (Turn& turn : turns) describe(run, turn);
  return turns;
}

const Turn* turn_before(const std::vector<Turn>& turns, std::size_t place) {
  constexpr std::size_t turns_tried = 8;
  const Turn& turn = turns[place];
  const Turn* best = nullptr;
  std::pair<bool, bool> best_fit;
  for (std::size_t back = 1;
       back <= std::min(place, turns_tried) && turns[place - back].scope != "compaction"; ++back) {
    const Turn& other = turns[place - back];
    if (other.prompt_tokens() == 0 || other.prompt_tokens() > 2 * turn.prompt_tokens() ||
        other.call->model != turn.call->model)
      continue;
    // Prefer a prompt that is at least half this one's size, then the same scope, then the latest.
    const std::pair fit(2 * other.prompt_tokens() >= turn.prompt_tokens(),
                        other.scope == turn.scope);
    if (best == nullptr || fit > best_fit) std::tie(best, best_fit) = std::pair(&other, fit);
  }
  return best;
}

void add_known(std::optional<std::int64_t>& sum, std::optional<std::int64_t> more) {
  if (more) sum = sum.value_or(0) + *more;
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace annals::profile
