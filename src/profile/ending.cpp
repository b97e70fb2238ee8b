#include "profile/ending.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <span>
#include <utility>

#include "base/os/files.hpp"
#include "base/text.hpp"

namespace annals::profile {
namespace {

constexpr std::size_t turns_that_show_a_habit = 3;

std::string_view last_marked(const Run& run, std::string Marks::* mark) {
  for (const Event& event : run.events | std::views::reverse) {
    if (const std::string& value = (*event.marks).*mark; !value.empty()) return value;
  }
  return {};
}

bool is_interruption(const Event& event) {
  return event.kind == EventKind::notice &&
         starts_with_one_of(event.text, {"[Request interrupted", "Turn aborted",
                                         "Turn ended: ", "Aborted", "Request cancelled"});
}

bool names_path_outside(const Run& run, const Turn& turn) {
  for (std::size_t at = turn.first; at <= turn.last && run.session.cwd.starts_with('/'); ++at) {
    for (const std::string& path : run.events[at].files_edited) {
      if (path.starts_with("../") || (path.starts_with('/') && !is_within(path, run.session.cwd)))
        return true;
    }
  }
  return false;
}

// A planner is not meant to call tools.
bool ends_in_talk(const std::vector<Turn>& turns) {
  const auto only_talks = [](const Turn& turn) {
    return turn.type == TurnType::prose_only && turn.scope != "planner";
  };
  return turns.size() >= turns_that_show_a_habit &&
         std::ranges::all_of(std::span(turns).last(turns_that_show_a_habit), only_talks);
}

bool ends_in_repair_without_edit(const std::vector<Turn>& turns) {
  std::size_t repairs = 0;
  for (const Turn& turn : turns | std::views::reverse) {
    if (!turn.scope.ends_with("repair")) break;
    if (turn.type <= TurnType::edit) return false;
    ++repairs;
  }
  return repairs > 0;
}

// Names the failure from the events, where the log gives no reason. The first test that fits wins.
std::string derived_failure(const Run& run, const std::vector<Turn>& turns, const Event* last) {
  if (last != nullptr && is_interruption(*last)) return "interrupted";
  if (turns.empty())
    return last != nullptr && last->failed && last->marks.empty() ? "provider_error" : "unknown";
  const Turn& final = turns.back();
  if (final.call != nullptr && !final.call->marks->failure.empty())
    return final.call->marks->failure;
  if ((final.call != nullptr && final.call->failed) ||
      (last != nullptr && last->kind == EventKind::notice && last->failed && last->marks.empty()))
    return "provider_error";
  if (run.has_loop && run.has_loop(run)) return "loop";
  if (last_marked(run, &Marks::failure) == "path_outside_workspace" ||
      names_path_outside(run, final))
    return "path_outside_workspace";
  if (ends_in_talk(turns)) return "no_tool_call";
  return ends_in_repair_without_edit(turns) ? "repair_without_edit" : "unknown";
}

}  // namespace

std::string_view name_of(Status status) {
  constexpr std::array names{"completed", "failed", "no ending"};
  return names.at(static_cast<std::size_t>(status));
}

Ending ending_of(const Run& run, const std::vector<Turn>& turns) {
  // The last event that can show how the run ended.
  const Event* last = nullptr;
  for (const Event& event : run.events) {
    const bool is_aside =
        event.kind == EventKind::model_call || event.kind == EventKind::todo ||
        event.kind == EventKind::compaction ||
        (event.kind == EventKind::notice && !event.failed && !is_interruption(event));
    if (!is_aside) last = &event;
  }
  const std::string_view stated = last_marked(run, &Marks::ending);
  if (const Event* call = turns.empty() ? nullptr : turns.back().call;
      stated.empty() && call != nullptr && call->marks->failure == "cut_off")
    return {Status::failed, "cut_off"};
  if (stated == "completed" ||
      (stated.empty() && last != nullptr && last->kind == EventKind::reply))
    return {Status::completed};
  const Status status = !stated.empty() || (last != nullptr && last->kind == EventKind::notice)
                            ? Status::failed
                            : Status::unended;
  for (const std::string_view reason :
       {last_marked(run, &Marks::reason), stated == "failed" ? "" : stated,
        last_marked(run, &Marks::stall)}) {
    if (!reason.empty()) return {status, one_line(reason, 80)};
  }
  return {status, derived_failure(run, turns, last)};
}

std::map<std::string, std::string> settings_of(const Run& run, const std::vector<Turn>& turns) {
  std::map<std::string, std::string> settings{{"agent", run.session.host}};
  std::set<std::string_view> phases;
  std::set<std::string_view> phases_done;
  for (const Event& event : run.events) {
    settings.insert(event.marks->settings.begin(), event.marks->settings.end());
    if (!event.marks->phase.empty() && event.marks->phase != "unscoped")
      phases.insert(event.marks->phase);
    if (!event.marks->phase_done.empty()) phases_done.insert(event.marks->phase_done);
  }
  if (!phases.empty())
    settings.emplace("phases_done",
                     std::to_string((phases_done.empty() ? phases : phases_done).size()));
  std::set<std::string> models;
  for (const Turn& turn : turns) {
    if (turn.call != nullptr && !turn.call->model.empty() && turn.scope != "planner")
      models.insert(turn.call->model);
  }
  if (!models.empty()) settings.emplace("model", join({models.begin(), models.end()}, ", "));
  const auto prompt = std::ranges::find(run.events, EventKind::prompt, &Event::kind);
  if (prompt != run.events.end()) settings.emplace("scenario", prompt->text);
  return settings;
}

}  // namespace annals::profile
