// What only some logs measure or state about an event. Profiles are made of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/time.hpp"

namespace annals {

// Empty, false and nothing all mean that the log does not say.
struct Marks {
  // Of a model call.
  std::string scope;  // Who made it, where an agent has several parts: "planner".
  std::optional<std::int64_t> prefill_ns;
  std::optional<std::int64_t> generation_ns;
  std::optional<std::int64_t> load_ns;
  std::optional<std::int64_t> total_ns;
  std::optional<std::int64_t> calls;  // Tool calls in its reply.
  std::string failure;                // "cut_off", "interrupted"; also on a notice.
  bool reports_cache = false;         // So no cached tokens means a miss.
  bool is_whole = false;              // Its reply came to a proper end.
  bool is_total = false;              // It sums up many calls.
  // What its price depends on; events/billing.hpp reads these.
  std::optional<std::int64_t> cache_write_1h;  // Its cache writes that are kept for an hour.
  std::optional<std::int64_t> context_over_k;  // The highest price threshold that its input passed.
  std::string tier;                            // "priority", "flex", "batch" or "fast".
  bool is_us_only = false;
  std::string branch;  // Where the log names it for each call: a session may switch.

  // Of a tool call: the size of the text that it writes.
  std::optional<std::int64_t> bytes;
  // Of a result: when the call waited for a person's permission.
  std::optional<Time> waited_from;
  std::optional<Time> waited_until;

  // Of any event of a run that has phases, or states how it ended.
  std::string phase;
  std::string phase_done;
  std::string activity;  // One of activity_names.
  std::string ending;    // "completed", or how it failed.
  std::string reason;
  std::string stall;
  std::vector<std::pair<std::string, std::string>> settings;

  // Of a recorded prompt, which holds only the lines that differ from an earlier request's.
  std::optional<std::int64_t> request;
  std::optional<std::int64_t> base;  // That earlier request.
  std::optional<std::int64_t> lines_kept;
  bool is_repeat = false;  // No line differs.

  // Marks that this release cannot read, kept as they were listed.
  std::vector<std::string> unknown;

  bool operator==(const Marks&) const = default;
};

// Blocks and Annals' own format hold them as a list of "name=value".
[[nodiscard]] std::vector<std::string> list_of(const Marks& marks);
[[nodiscard]] Marks marks_in(const std::vector<std::string>& list);

}  // namespace annals
