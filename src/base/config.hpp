// Settings from the user's config.toml and from a repository's annals.toml.
// A missing file gives the defaults. An unknown key or a wrong value is an error that names it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/environment.hpp"
#include "base/time.hpp"

namespace annals {

struct RedactionRule {
  std::string kind;     // As in [redacted:KIND].
  std::string pattern;  // Its first group, or else the whole match, is the secret.
};

struct RedactionSettings {
  std::vector<RedactionRule> rules;
  std::vector<std::string> exceptions;  // Patterns. A finding that one matches whole is kept.
};

// In US dollars for a million tokens.
struct Price {
  std::string model;  // May hold shell wildcards.
  std::optional<double> input;
  std::optional<double> output;
  std::optional<double> cache_read;
  std::optional<double> cache_write;
};

enum class Sensitivity : std::uint8_t { conservative, balanced, aggressive };

struct HookSettings {
  bool guard = true;
  bool context = true;
  bool outline = true;
  bool imports = true;
  std::int64_t max_tokens = 2000;  // Added to one session between compactions.
  Sensitivity sensitivity = Sensitivity::balanced;
  bool blocks = false;
};

struct Config {
  HookSettings hooks;
  std::vector<Price> prices;
  RedactionSettings redaction;
  std::vector<std::string> excluded_folders;     // Absolute; may hold shell wildcards.
  std::int64_t stale_after_ms = 30 * minute_ms;  // Without a sign of a claim's owner.
  std::int64_t cache_mb = 0;                     // Zero in these three: sized to the job.
  std::int64_t mmap_mb = 0;
  std::int64_t checkpoint_mb = 0;
};

// Empty when there is no home folder.
[[nodiscard]] std::string user_config_path(const Environment& environment);
[[nodiscard]] Config load_user_config(const Environment& environment);

// A repository is untrusted: it may add redaction rules for its own sessions, and nothing else.
[[nodiscard]] std::vector<RedactionRule> load_workspace_rules(const std::string& workspace);

}  // namespace annals
