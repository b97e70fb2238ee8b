#include "search/outline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "base/local_time.hpp"
#include "base/text.hpp"
#include "history/store/transcript.hpp"
#include "search/show.hpp"

namespace annals::search {
namespace {

constexpr std::size_t line_text_characters = 100;
constexpr std::size_t min_line_characters = 45;

struct Turn {
  std::string line;
  std::vector<std::pair<std::string, int>> tools;  // In the order of first use.
};

struct Skeleton {
  std::string lines;  // Abandoned once it is past the budget.
  std::size_t characters = 0;
  std::vector<Turn> turns;
};

std::string line_for(std::int64_t seq, const Event& event) {
  const std::string& text =
      event.kind == EventKind::tool_call && !event.command.empty() ? event.command : event.text;
  return fmt::format("{} {} {}{}{}{}: {}\n", seq, short_time(event.time), name_of(event.kind),
                     event.tool.empty() ? "" : " ", one_line(event.tool, 40),
                     event.failed ? " (failed)" : "", one_line(text, line_text_characters));
}

void count_tool(Turn& turn, const std::string& tool) {
  auto known = std::ranges::find(turn.tools, tool, &std::pair<std::string, int>::first);
  if (known == turn.tools.end()) known = turn.tools.emplace(known, tool, 0);
  ++known->second;
}

Skeleton read_skeleton(history::Store& store, const history::Session& session, std::size_t budget,
                       std::int64_t last_seq) {
  Skeleton skeleton;
  history::for_each_entry(store, session, [&](std::int64_t seq, const history::Entry& entry) {
    if (!entry.is_numbered() || seq > last_seq) return seq <= last_seq;
    const Event& event = entry.event;
    // A session that is driven by a goal has no prompt; its first event stands in.
    const bool is_prompt = event.kind == EventKind::prompt;
    if (is_prompt || (skeleton.turns.empty() && session.prompts == 0)) {
      skeleton.turns.push_back({line_for(seq, event)});
    }
    if (event.kind == EventKind::tool_call && !skeleton.turns.empty()) {
      count_tool(skeleton.turns.back(), event.tool);
    }
    if (skeleton.characters <= budget) {
      const std::string line = line_for(seq, event);
      skeleton.lines += line;
      skeleton.characters += count_characters(line);
    }
    return true;
  });
  return skeleton;
}

std::string prompts_with_tools(const std::vector<Turn>& turns) {
  std::string text = "(prompts, with the tools that followed each)\n";
  for (const Turn& turn : turns) {
    std::vector<std::string> tools;
    tools.reserve(turn.tools.size());
    for (const auto& [tool, count] : turn.tools)
      tools.push_back(fmt::format("{} ×{}", one_line(tool, 40), count));
    text += turn.line + (tools.empty() ? "" : "  " + join(tools, ", ") + "\n");
  }
  return text;
}

std::string every_nth_prompt(const std::vector<Turn>& turns, std::size_t every, std::size_t width) {
  std::string text = every == 1
                         ? "(prompts only)\n"
                         : fmt::format("(1 in every {} of {} prompts)\n", every, turns.size());
  const auto add = [&](const Turn& turn) { text += one_line(turn.line, width) + "\n"; };
  for (std::size_t i = 0; i + 1 < turns.size(); i += every) add(turns[i]);
  if (!turns.empty()) add(turns.back());
  return text;
}

}  // namespace

Outline outline(history::Store& store, const history::Session& session, std::size_t budget,
                bool compacted_only) {
  if (budget == 0) budget = SIZE_MAX;
  Skeleton skeleton = read_skeleton(
      store, session, budget, compacted_only ? last_compacted_seq(store, session) : session.events);
  if (skeleton.characters <= budget) return {std::move(skeleton.lines)};

  const auto fits = [budget](const Outline& folded) {
    return count_characters(folded.text) <= budget;
  };
  const std::vector<Turn>& turns = skeleton.turns;
  // Fold further until it fits. When only the first and last prompts are left, they are shortened.
  Outline folded{prompts_with_tools(turns), Fold::prompts_with_tools};
  for (std::size_t every = 1; !fits(folded); ++every) {
    const bool is_only_the_ends = every + 1 >= turns.size();
    const std::size_t width =
        is_only_the_ends ? std::max(budget / 2, min_line_characters + 20) - 20 : SIZE_MAX;
    folded = {every_nth_prompt(turns, every, width),
              every == 1 ? Fold::prompts : Fold::every_nth_prompt, every};
    if (is_only_the_ends) break;
  }
  return folded;
}

}  // namespace annals::search
