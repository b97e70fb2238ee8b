#include "ops/answers/turns.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "ops/answers/sections.hpp"
#include "ops/output/layout.hpp"

namespace annals::ops {
namespace {

constexpr std::size_t prompt_characters = 2000;
constexpr std::size_t shown_reason_characters = 400;

std::string reason_line(std::string_view label, const std::string& text, const Style& style) {
  if (text.empty()) return {};
  return wrapped(fmt::format("    {}  ", style.dim(fmt::format("{:6}", label))),
                 safe_line(text, shown_reason_characters), style);
}

}  // namespace

TurnSessions sessions_of(Context& context, answers::EditLog& log,
                         const std::vector<answers::EditingTurn>& turns) {
  TurnSessions sessions;
  for (const answers::EditingTurn& turn : turns) {
    const history::Session& session = log.session(turn.session);
    if (!sessions.contains(session.id))
      sessions[session.id] = {view_of(context, session), !log.is_in_scope(session)};
  }
  return sessions;
}

Json turn_json(const answers::EditingTurn& turn) {
  const answers::Reasons& reasons = turn.reasons;
  return {{"seq", turn.seq},
          {"time", time_json(turn.time)},
          {"model", or_null(stored(turn.model))},
          {"prompt", stored(reasons.prompt, prompt_characters)},
          {"request", stored(reasons.request)},
          {"is_plan", reasons.is_plan},
          {"proposal", or_null(stored(reasons.proposal))},
          {"explanation", or_null(stored(reasons.explanation))}};
}

std::string turn_text(const answers::EditingTurn& turn, const TurnSessions& sessions,
                      const std::string& detail, const Style& style) {
  const answers::Reasons& reasons = turn.reasons;
  const std::string model = turn.model.empty() ? "" : safe_line(turn.model, 60) + "  ";
  const std::string place =
      "  " + place_line(sessions.at(turn.session).view, turn.seq, turn.time, style);
  const std::string about = style.dim(model + detail);
  const std::string line = place + "  " + about;
  const bool fits = !style.wraps || display_width(line) <= style.columns;
  return (fits ? line + "\n" : place + "\n" + wrapped("    ", about, style)) +
         reason_line(reasons.is_plan ? "plan" : "asked",
                     reasons.request.empty() ? "(no prompt is in its log)" : reasons.request,
                     style) +
         reason_line("agreed", reasons.proposal, style) +
         reason_line("agent", reasons.explanation, style);
}

std::string read_one_note(const answers::EditingTurn& turn, const TurnSessions& sessions,
                          const Style& style) {
  const TurnSession& session = sessions.at(turn.session);
  return read_one_note(session.view, turn.seq, style,
                       session.is_elsewhere ? " --all-workspaces" : "");
}

}  // namespace annals::ops
