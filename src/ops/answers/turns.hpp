// A turn's reasons, as `blame` and `why` show them.
#pragma once

#include <map>

#include "answers/blame/turns.hpp"
#include "ops/sessions/session_view.hpp"

namespace annals::ops {

inline constexpr std::string_view undated_lines_note =
    "Time ran out, so an old line may be given to a later edit of the same text.\n";

struct TurnSession {
  SessionView view;
  bool is_elsewhere = false;  // It belongs to another workspace.
};

using TurnSessions = std::map<history::SessionId, TurnSession>;

[[nodiscard]] TurnSessions sessions_of(Context& context, answers::EditLog& log,
                                       const std::vector<answers::EditingTurn>& turns);

[[nodiscard]] Json turn_json(const answers::EditingTurn& turn);
// A line that places the turn and ends with `detail`, and its reasons below it.
[[nodiscard]] std::string turn_text(const answers::EditingTurn& turn, const TurnSessions& sessions,
                                    const std::string& detail, const Style& style);
// The note that gives the command with which to read it.
[[nodiscard]] std::string read_one_note(const answers::EditingTurn& turn,
                                        const TurnSessions& sessions, const Style& style);

}  // namespace annals::ops
