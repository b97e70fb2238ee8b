// A session as every operation finds and shows it.
#pragma once

#include <string>
#include <vector>

#include "history/cost/usage.hpp"
#include "ops/context/context.hpp"
#include "ops/output/json.hpp"
#include "ops/output/text.hpp"

namespace annals::ops {

struct SessionView {
  history::Session session;
  std::string short_id;
  history::Spending spending;
  std::string resume;  // The host's own command; may be empty.
};

// By its id, a unique prefix or "last", within the request's scope. Throws `not_found` or
// `ambiguous`, or `damaged` for one of which a salvaged history has nothing left.
[[nodiscard]] history::Session session_named(Context& context, const std::string& prefix);

// For a confined caller, it leaves out whatever depends on the sessions of other workspaces.
[[nodiscard]] SessionView view_of(Context& context, history::Session session);
// Of a session in any store. Only for operations that are on the command line alone.
[[nodiscard]] SessionView unconfined_view_of(history::Store& store, history::Session session);

[[nodiscard]] Json session_json(const SessionView& view);
// Empty if there is no session. A narrow terminal gets fewer columns, to leave room for the titles.
[[nodiscard]] std::string session_table(const std::vector<SessionView>& sessions,
                                        const Style& style);

// A line with the command that shows this event. `flags` begins with a space.
[[nodiscard]] std::string read_one_note(const SessionView& view, std::int64_t seq,
                                        const Style& style, std::string_view flags = "");

}  // namespace annals::ops
