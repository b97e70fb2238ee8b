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

// Keys, by their form.
std::size_t find_provider_token(Scan& scan, Trigger trigger);
std::size_t find_jwt(Scan& scan, Trigger trigger);
std::size_t find_azure_secret(Scan& scan, Trigger trigger);
std::size_t find_old_vault_token(Scan& scan, Trigger trigger);
std::size_t find_private_key(Scan& scan, Trigger trigger);
std::size_t find_end_of_private_key(Scan& scan, Trigger trigger);
std::size_t find_putty_key(Scan& scan, Trigger trigger);

// HTTP.
std::size_t find_url_password(Scan& scan, Trigger trigger);
std::size_t find_url_signature(Scan& scan, Trigger trigger);
std::size_t find_authorization(Scan& scan, Trigger trigger);
std::size_t find_cookies(Scan& scan, Trigger trigger);
std::size_t find_session_id(Scan& scan, Trigger trigger);
std::size_t find_bearer(Scan& scan, Trigger trigger);
std::size_t find_basic(Scan& scan, Trigger trigger);
std::size_t find_encoded_login(Scan& scan, Trigger trigger);

// By their position.
std::size_t find_command_secret(Scan& scan, Trigger trigger);
std::size_t find_introduced_password(Scan& scan, Trigger trigger);
std::size_t find_pgpass_entry(Scan& scan, Trigger trigger);
std::size_t find_netrc_password(Scan& scan, Trigger trigger);
std::size_t find_password_hash(Scan& scan, Trigger trigger);
std::size_t find_dsn_password(Scan& scan, Trigger trigger);
std::size_t find_oracle_password(Scan& scan, Trigger trigger);
std::size_t find_call_secret(Scan& scan, Trigger trigger);
std::size_t find_secret_column(Scan& scan, Trigger trigger);
std::size_t find_inserted_password(Scan& scan, Trigger trigger);
std::size_t find_kubernetes_secret(Scan& scan, Trigger trigger);

// By a name or a sentence.
std::size_t find_assignment(Scan& scan, Trigger trigger);
std::size_t find_chinese_phrase(Scan& scan, Trigger trigger);
std::size_t find_spoken_secret(Scan& scan, Trigger trigger);
std::size_t find_spoken_login(Scan& scan, Trigger trigger);
std::size_t find_seed_phrase(Scan& scan, Trigger trigger);

// Short codes.
std::size_t find_recovery_codes(Scan& scan, Trigger trigger);
std::size_t find_card_code(Scan& scan, Trigger trigger);
std::size_t find_one_time_code(Scan& scan, Trigger trigger);
std::size_t find_announced_code(Scan& scan, Trigger trigger);

// These note where a certificate or an image is, for the rule on random runs to pass over.
std::size_t find_public_block(Scan& scan, Trigger trigger);
std::size_t find_media_url(Scan& scan, Trigger trigger);

// Among the long runs of letters and digits.
void find_random_runs(Scan& scan);
void find_unprefixed_key(Scan& scan, TextRange run);

// Findings come in no order, and may overlap.
void apply_built_in_rules(Scan& scan);

}  // namespace annals::redact
