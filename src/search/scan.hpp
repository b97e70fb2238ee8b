// Finds a literal or a pattern in the stored text itself, on all cores.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "history/store/block_filter.hpp"
#include "search/plan.hpp"

namespace annals::search {

class Needle {
 public:
  [[nodiscard]] static Needle literal(std::string_view text, bool ignore_case);
  [[nodiscard]] static Needle regex(std::string_view expression, bool ignore_case);
  [[nodiscard]] static Needle anything() { return literal("", false); }

  [[nodiscard]] std::optional<TextRange> find(std::string_view text, std::size_t from = 0) const;
  // False only if no part of `text` can match.
  [[nodiscard]] bool may_be_in(std::string_view text) const;
  // Whether a block's filter can rule it out at all.
  [[nodiscard]] bool has_grams() const { return !grams_.empty(); }
  // False only if no text of the block can match.
  [[nodiscard]] bool may_be_in(const history::BlockFilter& filter) const;

 private:
  std::optional<RequiredLiterals> required_;  // Of a pattern.
  std::vector<history::Grams> grams_;         // Of each of those, or of the literal.
  std::string literal_;
  std::optional<Pattern> pattern_;
  bool is_literal_ = false;
};

// One hit an event: the newest session's first, and within a session in order.
[[nodiscard]] Findings scan(history::Store& store, const SearchPlan& plan, const Needle& needle);

}  // namespace annals::search
