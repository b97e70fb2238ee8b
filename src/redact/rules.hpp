// The built-in rules. All but the one for random runs wake only at a literal, their trigger.
#pragma once

#include <cstddef>

#include "redact/scan.hpp"

namespace annals::redact {

// Where a trigger stands in the text, and which row of its rule's table it came from.
struct Trigger {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t row = 0;
};

// Returns the offset before which its trigger is not to wake it again. A rule that read further
// than the lookaround must return how far, or repeated triggers would cost quadratic time.
using Rule = std::size_t (*)(Scan& scan, Trigger trigger);

std::size_t find_provider_token(Scan& scan, Trigger trigger);
std::size_t find_jwt(Scan& scan, Trigger trigger);
std::size_t find_private_key(Scan& scan, Trigger trigger);
std::size_t find_putty_key(Scan& scan, Trigger trigger);
std::size_t find_url_password(Scan& scan, Trigger trigger);
std::size_t find_authorization(Scan& scan, Trigger trigger);
std::size_t find_cookies(Scan& scan, Trigger trigger);
std::size_t find_bearer(Scan& scan, Trigger trigger);
std::size_t find_basic(Scan& scan, Trigger trigger);
std::size_t find_command_password(Scan& scan, Trigger trigger);
std::size_t find_introduced_password(Scan& scan, Trigger trigger);
std::size_t find_assignment(Scan& scan, Trigger trigger);
std::size_t find_chinese_phrase(Scan& scan, Trigger trigger);
void find_random_runs(Scan& scan);

// Allocates nothing unless it finds something. Findings come in no order, and may overlap.
void apply_built_in_rules(Scan& scan);

}  // namespace annals::redact
