// `annals profile --since`: where the money and time of many sessions went, and what recurs in
// them.
#pragma once

#include <map>

#include "ops/output/coverage.hpp"
#include "ops/sessions/filter.hpp"
#include "ops/sessions/session_view.hpp"
#include "profile/period.hpp"

namespace annals::ops {

struct PeriodAnswer {
  profile::PeriodProfile period;
  std::map<history::SessionId, SessionView> sessions;  // Each that the profile names.
  Coverage coverage;
  bool is_brief = false;
  bool wants_markdown = false;

  static constexpr bool stays_whole = true;

  // "89a489d2 #12"
  [[nodiscard]] std::string place_of(const profile::Evidence& evidence) const;
};

[[nodiscard]] PeriodAnswer profile_of_period(Context& context,
                                             const SessionFilterArguments& arguments);

// "test", "type check"
[[nodiscard]] std::string_view check_kind_text(Check::Kind kind);
// The median of its passes; nothing if none was timed.
[[nodiscard]] std::optional<std::int64_t> usual_ms_of(const profile::Habit& command);

[[nodiscard]] Json to_json(const PeriodAnswer& answer);
[[nodiscard]] TextOutput to_text(const PeriodAnswer& answer, const Style& style);
// For AGENTS.md. Stored text appears only in code spans.
[[nodiscard]] std::string notes_for_agents(const PeriodAnswer& answer, const Style& style);

}  // namespace annals::ops
