// What hooks leave for `usage` and `doctor`, in the store's folder.
#pragma once

#include <string>
#include <vector>

#include "base/time.hpp"

namespace annals::agent {

struct AddedTokens {
  std::int64_t in_all = 0;
  std::int64_t of_recall = 0;
};

struct HookMessage {
  std::string host;
  std::string workspace;
  std::string text;
  AddedTokens tokens;
};

// Counts its tokens. The text of the last one is kept in the cache, which `forget` empties.
void record_message(const std::string& store, const HookMessage& message);
// "TIME HOST", and then its lines. Empty if there is none.
[[nodiscard]] std::string last_message(const std::string& store, const std::string& workspace);

struct AddedTokensFilter {
  std::string workspace;  // These two are empty for any.
  std::string host;
  Time since = 0;
  Time until = 0;
};
[[nodiscard]] AddedTokens added_tokens(const std::string& store, const AddedTokensFilter& filter);

// The log is bounded. If it cannot be written either, the problem is dropped.
void record_hook_problem(const std::string& store, std::string_view host,
                         std::string_view problem) noexcept;
// The newest first.
[[nodiscard]] std::vector<std::string> latest_hook_problems(const std::string& store);

// Of sessions that no hook has seen for a month.
void drop_old_hook_state(const std::string& store);

}  // namespace annals::agent
