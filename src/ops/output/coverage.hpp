// What an answer did not look at. Saying so keeps "nothing found" from passing for "nothing there".
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "history/salvage.hpp"
#include "ops/context/context.hpp"
#include "ops/output/json.hpp"

namespace annals::ops {

struct Coverage {
  std::int64_t logs_left = 0;                    // Changed, and not yet imported.
  std::optional<std::int64_t> other_workspaces;  // Counted where their absence could mislead.
  std::vector<history::Loss> damaged;            // Sessions of which events were skipped.
  bool suggests_other_workspaces = false;

  [[nodiscard]] bool is_complete() const { return logs_left == 0 && damaged.empty(); }
};

// Other workspaces are counted only with `found_nothing`, and never for a confined caller. They are
// suggested if this one has no history, or if `finds_elsewhere`, which repeats the request on all
// of them until its `stop`.
[[nodiscard]] Coverage coverage_of(
    Context& context, bool found_nothing,
    const std::function<bool(const Stop& stop)>& finds_elsewhere = {});

// Adds the fields to `json`, but leaves a "complete" that is already there.
[[nodiscard]] Json with_coverage(Json json, const Coverage& coverage);
[[nodiscard]] Json loss_json(const history::Loss& loss);
// Whole lines; empty if the answer looked at everything.
[[nodiscard]] std::string coverage_notes(const Coverage& coverage);

}  // namespace annals::ops
