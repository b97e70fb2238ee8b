// What `annals usage` found, and its JSON, table and CSV.
#pragma once

#include "agent/hook_records.hpp"
#include "history/cost/usage.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/coverage.hpp"

namespace annals::ops {

struct UsageReport {
  // Of a row's session, or else of its task.
  struct Subject {
    std::string short_id;
    std::string title;
    std::string status;
  };

  history::Usage usage;
  std::vector<Subject> subjects;  // By row; none unless it is by session or by task.
  std::int64_t rows_left_out = 0;
  std::optional<history::CurrentBlock> block;  // Only by block.
  bool wants_csv = false;
  agent::AddedTokens hook_tokens;  // An estimate of what Annals itself added.
  Coverage coverage;

  static constexpr bool stays_whole = true;
};

[[nodiscard]] Json to_json(const UsageReport& report);
[[nodiscard]] TextOutput to_text(const UsageReport& report, const Style& style);

}  // namespace annals::ops
