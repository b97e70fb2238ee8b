// What the price of a model call depends on, besides its model. Usage is summed for each kind of
// rate, and priced only when it is read, so a new list of prices applies to the whole history.
#pragma once

#include "events/event.hpp"

namespace annals {

// What a log states of a call's terms.
struct Terms {
  std::int64_t cache_write_1h = 0;
  std::string_view tier;  // Empty for the standard one.
  bool is_us_only = false;
  std::string_view branch;
};

// For a reader, once the call has its tokens. The length of the context is marked too, and not
// derived later: a call must leave the sums under the same rate as it joined them.
void mark_terms(Event& call, const Terms& terms);

struct Rate {
  std::string model;
  std::string tier;
  std::int64_t context_over_k = 0;
  bool is_us_only = false;
  bool is_for_an_hour = false;  // Its cache writes are kept for an hour.
  // It sets no price, but is summed apart in the same way. Empty: the session's.
  std::string branch;

  // As in the column `usage.model`: the model, and for any but the plain rate a tab and words such
  // as "over=200 tier=fast us 1h branch=main".
  [[nodiscard]] std::string label() const;
  [[nodiscard]] static Rate of_label(std::string_view label);
};

struct BilledTokens {
  Rate rate;
  Tokens tokens;
};

// One or two parts, which add up to the call's tokens. One, if the log states its cost.
[[nodiscard]] std::vector<BilledTokens> billed_parts(const Event& call);

}  // namespace annals
